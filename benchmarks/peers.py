"""Side by side with the alternatives: a script written for the one job, JaRE and commonmeta-py."""

import json
import os
import sys

from benchmarks.exports.files import FORMATS, job_for
from benchmarks.exports.works import works
from benchmarks.measure import (
    HERE,
    TIMING_COLUMNS,
    Bench,
    Table,
    UnavailableError,
    cells,
    crosswalk,
    in_turn,
    timed,
)
from benchmarks.reference import generated, pipeline_run, reference

JARE_TO_SCRIPT = 2.09
"""JaRE's time on 200,000 rows over the script's on 20,000, as the reference material gives it."""


def pipeline(bench: Bench) -> Table:
    rows = bench.size(100_000)
    data = generated(bench, "make_outputs.py", rows)
    script, ours = in_turn(
        bench.repeats,
        lambda: timed(sys.executable, reference("plain_script.py"), data, bench.scratch / "plain.xml"),
        lambda: pipeline_run(bench, data),
    )
    records = json.loads((bench.scratch / "out" / "summary.json").read_bytes())["records"]
    outcome = "accepted {accepted}, rejected {rejected}".format(**records)
    if outcome != script.output.strip():
        raise RuntimeError(f"The two did different work. The script {script.output.strip()}; crosswalk {outcome}.")
    return [
        (f"{rows:,} rows: {outcome}", *TIMING_COLUMNS, "Wall time, against the script"),
        ("`plain_script.py`", *cells(script), "1.00"),
        ("`crosswalk run benchmarks/job.yaml`", *cells(ours), f"{ours.wall / script.wall:.2f}"),
    ]


def rules(bench: Bench) -> Table:
    rows, out = bench.size(200_000), bench.scratch / "out"
    data, outputs = generated(bench, "make_rule_rows.py", rows), generated(bench, "make_outputs.py", rows // 10)
    script, ours = in_turn(
        bench.repeats,
        lambda: timed(sys.executable, reference("plain_script.py"), outputs, bench.scratch / "plain.xml"),
        lambda: crosswalk("check", data, "--rules", HERE / "twenty-rules.yaml", "--out", out),
    )
    totals = json.loads((out / "summary.json").read_bytes())
    outcome = "{rules_failed:,} rules and {groups_failed:,} groups failed, {actions:,} actions".format(**totals)
    return [
        (f"{rows:,} rows: {outcome}", *TIMING_COLUMNS, "Wall time, against the script"),
        (f"`plain_script.py` on {rows // 10:,} rows", *cells(script), "1.00"),
        ("`crosswalk check`", *cells(ours), f"{ours.wall / script.wall:.2f}"),
        ("JaRE, quoted and not run here", "", "", "", JARE_TO_SCRIPT),
    ]


def commonmeta(bench: Bench) -> Table:
    if not (python := os.environ.get("COMMONMETA_PYTHON")):
        raise UnavailableError("set COMMONMETA_PYTHON to a Python that has commonmeta-py")
    count = bench.size(5_000)
    job_for("Crossref, lines", works(count), bench.scratch)
    data, out = bench.scratch / FORMATS["Crossref, lines"].file, bench.scratch / "out"
    theirs, ours = in_turn(
        bench.repeats,
        lambda: timed(python, "-I", HERE / "commonmeta_csl.py", data, bench.scratch / "csl.jsonl"),
        lambda: crosswalk("convert", data, "--out", out),
    )
    version, converted = theirs.output.split()
    accepted = json.loads((out / "summary.json").read_bytes())["records"]["accepted"]
    their_rate, our_rate = int(converted) / theirs.wall, accepted / ours.wall
    return [
        (f"{count:,} Crossref works", *TIMING_COLUMNS, "Records a second", "Rate, against commonmeta-py"),
        (f"commonmeta-py {version}, to CSL", *cells(theirs), f"{their_rate:,.0f}", "1.00"),
        ("`crosswalk convert`, to CERIF", *cells(ours), f"{our_rate:,.0f}", f"{our_rate / their_rate:.2f}"),
    ]
