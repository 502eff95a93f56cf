"""Ten times the rows, and data that lean on one key, one record or one step."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from benchmarks.exports.files import FORMATS, job_for, write_job
from benchmarks.exports.works import Grant, Work, works
from benchmarks.measure import TIMING_COLUMNS, Bench, Table, cells, in_turn, run_job
from benchmarks.reference import generated, pipeline_run

_AUTHORS, _FILES = 10_000, 5_000

_Maker = Callable[[int, Path], Path]
"""Writes about so many rows into a folder, and gives the job that reads them."""


def growth(bench: Bench) -> Table:
    sizes = bench.size(100_000), bench.size(100_000) * 10
    files = [generated(bench, "make_outputs.py", rows) for rows in sizes]
    timings = in_turn(bench.repeats, *(partial(pipeline_run, bench, file) for file in files))
    return [
        ("`benchmarks/job.yaml`, rows", *TIMING_COLUMNS, "Wall time, against the first"),
        *(
            (f"{rows:,}", *cells(timing), f"{timing.wall / timings[0].wall:.1f}")
            for rows, timing in zip(sizes, timings, strict=True)
        ),
    ]


def skew(bench: Bench) -> Table:
    rows = bench.size(1_000_000)
    table: Table = [("Shape", "Rows", "Accepted", *TIMING_COLUMNS, "Wall time, against a tenth of the rows")]
    for label, make in SKEWS.items():
        with TemporaryDirectory(dir=bench.scratch) as few, TemporaryDirectory(dir=bench.scratch) as many:
            small, large = make(rows // 10, Path(few)), make(rows, Path(many))
            # Before and after the large run, since a shared machine's speed drifts.
            runs = [run_job(job, job.parent) for job in (small, large, small)]
        (before, _), (timing, summary), (after, _) = runs
        counts = (f"{summary.records.read:,}", f"{summary.records.accepted:,}")
        table.append((label, *counts, *cells(timing), f"{timing.wall / mean((before.wall, after.wall)):.1f}"))
    return table


def _csv(change: Callable[[int], Iterable[Work]]) -> _Maker:
    return lambda rows, folder: job_for("CSV", change(rows), folder)


def _one_grant(rows: int) -> Iterator[Work]:
    return (work._replace(grants=[Grant("Slate Trust", "ST/1")]) for work in works(rows))


def _many_authors(rows: int) -> Iterator[Work]:
    authors = dict.fromkeys(author for work in islice(works(rows), _AUTHORS) for author in work.authors)
    each = works(rows)
    return chain([next(each)._replace(authors=list(authors)[:_AUTHORS])], each)


def _row_an_author(rows: int) -> Iterator[Work]:
    each = (work._replace(authors=[author]) for work in works(rows) for author in work.authors)
    return islice(each, rows)


def _small_files(rows: int, folder: Path) -> Path:
    (folder / "files").mkdir()
    each = works(rows)
    while few := list(islice(each, max(10, rows // _FILES))):
        FORMATS["CSV"].write(folder / "files" / f"{few[0].number:07}.csv", few)
    return write_job(folder, {"outputs": {"path": "files/*.csv"}})


def _two_sources(rows: int, folder: Path) -> Path:
    for name in ("CSV", "PubMed"):
        FORMATS[name].write(folder / FORMATS[name].file, works(max(1, rows // 2)))
    return write_job(folder, {name.lower(): {"path": FORMATS[name].file} for name in ("CSV", "PubMed")})


SKEWS: dict[str, _Maker] = {
    "One grant on every record": _csv(_one_grant),
    f"One record with {_AUTHORS:,} authors": _csv(_many_authors),
    f"{_FILES:,} files": _small_files,
    "One row for each author": _csv(_row_an_author),
    "Two sources that all merge by DOI": _two_sources,
}
