"""The benchmarks still run and still measure real work. Nothing here asserts a time."""

import json
import re
import subprocess
import sys

import pytest

from benchmarks import __main__ as suite
from benchmarks import estimate, scale
from benchmarks.exports.files import FORMATS, job_for
from benchmarks.exports.works import works
from benchmarks.measure import HERE, Bench
from cerif_crosswalk.runners.local import run_locally
from cerif_crosswalk.runners.requests import load_for_run, new_request

COUNT = 12


def run(job_file):
    job, folder = load_for_run(job_file, {}), job_file.parent
    return run_locally(job, new_request(job, folder), folder / "out", folder / "state")


@pytest.mark.parametrize("name", FORMATS)
def test_each_export_gives_its_works_by_its_own_preset_with_no_finding(name, tmp_path):
    summary = run(job_for(name, works(COUNT), tmp_path))

    records = map(json.loads, (tmp_path / "out" / "cdm.jsonl").read_bytes().splitlines())
    titles = [record.get("title") for record in records]
    assert [titles.count(work.title) for work in works(COUNT)] == [1] * COUNT
    assert summary.records.accepted == summary.records.read
    assert FORMATS[name].preset in summary.inputs[0].mapping
    assert summary.findings == []


def test_every_preset_that_recognises_files_is_timed():
    presets = (HERE.parent / "layers/core/cerif_crosswalk/mapping/presets").glob("*.yaml")
    recognising = {path.stem for path in presets if "\nrecognise:" in path.read_text(encoding="utf-8")}
    assert recognising == {each.preset for each in FORMATS.values()} - {""}


@pytest.mark.parametrize("label", scale.SKEWS)
def test_each_skew_merges_only_what_it_means_to(label, tmp_path):
    records = run(scale.SKEWS[label](40, tmp_path)).records

    assert records.read == records.accepted + records.merged == 40
    assert bool(records.merged) == (label in ("One row for each author", "Two sources that all merge by DOI"))


def test_the_estimate_foretells_a_run_that_it_has_not_seen(tmp_path):
    bench = Bench(tmp_path)
    sample = estimate.sample_of(bench, 600, chunk_size=300, workers=2)
    unseen = estimate.sample_of(bench, 1200, chunk_size=150, workers=8).meter.tasks

    loads = estimate.loads(sample, estimate.models_of(bench), estimate.Shape(1200, 0, 8, 8, 1))

    assert sum(load.tasks for load in loads) == len(unseen)
    for name in ("reads", "writes", "overlapped", "moved"):
        foretold = sum(getattr(load.use, name) for load in loads)
        assert foretold == pytest.approx(sum(getattr(task, name) for task in unseen), rel=0.2)


def test_the_estimate_cuts_a_run_as_the_plan_does(tmp_path):
    sample = estimate.sample_of(Bench(tmp_path), 2_600)

    shape, stages = estimate.shape_of(sample.rows, sample.row_bytes), [task.stage for task in sample.meter.tasks]
    assert (shape.ranges, shape.map_tasks, shape.partitions) == tuple(map(stages.count, ("split", "map", "check")))


def test_the_command_prints_a_table_for_each_part(reference):
    parts = ["pipeline", "rules", "oai", "growth"]
    command = [sys.executable, "-m", "benchmarks", *parts, "--scale", "0.001", "--repeats", "1"]

    output = subprocess.run(command, cwd=HERE.parent, capture_output=True, encoding="utf-8", check=True).stdout

    assert re.findall(r"^## (\w+)\n\n\|.*\n\| ---.*\n\|.*\d", output, re.MULTILINE) == parts


def test_the_page_has_one_place_for_each_part():
    page = suite.PAGE.read_text(encoding="utf-8")
    for part in suite.PARTS:
        assert suite.with_figures(page, part, "NEW").count("NEW\n<!-- end measured -->") == 1
