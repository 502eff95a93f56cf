"""Every reader, preset and profile, and the commands that read a large file."""

import json
import os
import subprocess
import time
from contextlib import closing
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from typing import Any
from unittest import mock
from urllib.parse import urlsplit

from benchmarks.exports.files import FORMATS, REPOSITORY_ID, job_for
from benchmarks.exports.works import works
from benchmarks.measure import CROSSWALK, HERE, TIMING_COLUMNS, Bench, Table, Timing, cells, crosswalk, in_turn, run_job
from benchmarks.metering import Meter, metered
from cerif_crosswalk.report.summary import Summary

SMALL = 10
PREVIEWED = ("CSV", "XLSX", "Scopus", "Web of Science, text", "RIS", "BibTeX", "Crossref, list", "OpenAlex", "EPrints")
ENDPOINT = {"profiles": "openaire-1.2", "repository_id": REPOSITORY_ID, "endpoint": {"admin_email": "a@example.org"}}
LIST_RECORDS = "verb=ListRecords&metadataPrefix=oai_cerif_openaire_v1_2&set=openaire_cris_publications"
_PAGES = 20


def readers(bench: Bench) -> Table:
    return _compared(bench, "Input", {name: (name, {}) for name in FORMATS})


def profiles(bench: Bench) -> Table:
    outputs = {
        name: {"profiles": name, "repository_id": REPOSITORY_ID} for name in ("cerif-1.6", "openaire-1.2", "table")
    }
    return _compared(bench, "Profile", {f"`{name}`": ("CSV", {"output": output}) for name, output in outputs.items()})


def _compared(bench: Bench, title: str, cases: dict[str, tuple[str, dict[str, Any]]]) -> Table:
    """What a small run costs is taken from a large one, which leaves the cost of the records."""
    # Too few for a pool of workers, whose start would count as the records' cost and so flatter the ratios.
    count = SMALL + bench.size(2_890)
    table: Table = [
        (title, "Bytes a work", "Entities a work", f"{SMALL} works: wall, s", f"{count:,}: wall, s", "Peak, MB",
         "Command: µs a work", "Against the first", "Handlers: µs a work", "Against the first", "moto: µs a work")
    ]  # fmt: skip
    first: list[float] = []
    for number, (label, (name, settings)) in enumerate(cases.items()):
        jobs = [job_for(name, works(size), bench.scratch / f"{number}-{size}", **settings) for size in (SMALL, count)]
        small, large = in_turn(bench.repeats, *(partial(_timed_run, job) for job in jobs))
        summary = Summary.model_validate_json((jobs[1].parent / "out" / "summary.json").read_bytes())
        _check_read(name, summary, count)
        metered(jobs[0])  # The first run of a format pays for its imports.
        few, many = (_on_moto(job, bench.repeats) for job in jobs)
        command, handlers, moto = (
            (high - low) * 1e6 / (count - SMALL)
            for low, high in zip((small.cpu, *few), (large.cpu, *many), strict=True)
        )
        first = first or [command, handlers]
        size = (jobs[1].parent / FORMATS[name].file).stat().st_size
        table.append(
            (label, f"{size / count:,.0f}", f"{sum(summary.entities.values()) / count:.1f}", f"{small.wall:.2f}",
             f"{large.wall:.2f}", f"{large.peak_mb:.0f}", f"{command:,.0f}", f"{command / first[0]:.1f}",
             f"{handlers:,.0f}", f"{handlers / first[1]:.1f}", f"{moto:,.0f}")
        )  # fmt: skip
    return table


def _timed_run(job: Path) -> Timing:
    return run_job(job, job.parent)[0]


def _on_moto(job: Path, repeats: int) -> tuple[float, float]:
    """The CPU time of the handlers, and that of moto."""
    runs = [metered(job).tasks for _ in range(repeats)]
    handlers = median(sum(task.cpu for task in tasks) for tasks in runs)
    return handlers, median(sum(task.moto_cpu for task in tasks) for tasks in runs)


def _check_read(name: str, summary: Summary, count: int) -> None:
    """A fast run that lost records, or used another preset, would be no result."""
    preset, mapping = FORMATS[name].preset, summary.inputs[0].mapping
    if summary.records.accepted < count or summary.records.rejected or preset not in mapping:
        raise RuntimeError(f"{name} was read with '{mapping}', and {count} works gave {summary.records}.")


def preview(bench: Bench) -> Table:
    table: Table = [("`crosswalk preview --step serialise`", "File, MB", *TIMING_COLUMNS)]
    sample = list(works(200))
    for name in PREVIEWED:
        # A workbook is compressed, so it gets the rows that make a CSV file of that size.
        like = "CSV" if name == "XLSX" else name
        size = (job_for(like, sample, bench.scratch).parent / FORMATS[like].file).stat().st_size
        job = job_for(name, works(bench.size(round(100e6 / size * len(sample)))), bench.scratch)
        file = job.parent / FORMATS[name].file
        [timing] = in_turn(bench.repeats, partial(crosswalk, "preview", job, "--step", "serialise"))
        table.append((name, f"{file.stat().st_size / 1e6:.0f}", *cells(timing)))
    return table


def validate(bench: Bench) -> Table:
    table: Table = [("`crosswalk validate`", "Works", "File, MB", *TIMING_COLUMNS)]
    for name in ("CERIF 1.6", "OpenAIRE"):
        for count in (SMALL, bench.size(10_000)):
            file = job_for(name, works(count), bench.scratch).parent / FORMATS[name].file
            table.append((name, f"{count:,}", f"{file.stat().st_size / 1e6:.1f}", *cells(crosswalk("validate", file))))
    return table


def oai(bench: Bench) -> Table:
    table: Table = [("Works published", "`crosswalk serve`: wall, ms", "Handler: CPU, ms", "S3 requests")]
    for count in (bench.size(200), bench.size(10_000)):
        job = job_for("CSV", works(count), bench.scratch, output=ENDPOINT)
        run_job(job, job.parent)
        pages = metered(job, afterwards=_ask_handler).tasks[-_PAGES:]
        cpu = median(page.cpu for page in pages)
        table.append((f"{count:,}", f"{_served(job) * 1000:.1f}", f"{cpu * 1000:.1f}", pages[-1].reads))
    return table


def list_records_event() -> dict[str, Any]:
    event: dict[str, Any] = json.loads((HERE.parent / "events" / "oai.json").read_bytes())
    return {**event, "rawQueryString": LIST_RECORDS}


def _ask_handler(meter: Meter) -> None:
    from cerif_crosswalk_functions import oai as function

    function.logger.setLevel("ERROR")
    function._endpoint.cache_clear()
    with mock.patch.dict(os.environ, CROSSWALK_JOB="benchmark"):
        for _ in range(_PAGES):
            if (status := meter.invoke("oai", list_records_event())["statusCode"]) != 200:
                raise RuntimeError(f"The OAI-PMH handler answered {status}.")


def _served(job: Path) -> float:
    command = [str(part) for part in (CROSSWALK, "serve", job, "--state", job.parent / "state", "--port", 0)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            url = urlsplit(next(iter(server.stdout or ())).split()[-1])
            return median(_page_seconds(url.netloc, url.path) for _ in range(_PAGES))
        finally:
            server.terminate()


def _page_seconds(host: str, path: str) -> float:
    started = time.perf_counter()
    with closing(HTTPConnection(host, timeout=30)) as connection:
        connection.request("GET", f"{path}?{LIST_RECORDS}")
        if b"<Publication" not in connection.getresponse().read():
            raise RuntimeError("The OAI-PMH page lists no publication.")
    return time.perf_counter() - started
