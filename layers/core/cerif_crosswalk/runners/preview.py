"""Runs the real steps on a job's first records, in memory, and shows what one of them made."""

import csv
import io
from collections.abc import Callable
from operator import itemgetter
from pathlib import Path
from typing import Any

import orjson

from cerif_crosswalk import workflow
from cerif_crosswalk.cdm.entities import Document
from cerif_crosswalk.job.load import LoadedJob
from cerif_crosswalk.runners.local import walk
from cerif_crosswalk.runners.requests import new_request
from cerif_crosswalk.steps import tallies as t
from cerif_crosswalk.steps.accepted import read_accepted
from cerif_crosswalk.steps.chunks import read_chunk
from cerif_crosswalk.steps.findings_files import findings_in
from cerif_crosswalk.steps.launch import launch
from cerif_crosswalk.steps.run import Run
from cerif_crosswalk.steps.shuffle import place_in, read_lines
from cerif_crosswalk.store.keys import RunKeys
from cerif_crosswalk.store.memory import MemoryStore

Preview = dict[str, Any]
"""`records` (or, after serialise, `documents`) and `findings`; after check, also `rows` and `results`."""


def preview(job: LoadedJob, base: Path, step: str, limit: int, *, all_results: bool = False) -> Preview:
    request = new_request(job, base, sample=limit, dry_run=True, all_results=all_results)
    run = Run(MemoryStore(), RunKeys(request.job, request.run_id))
    launch(run.store, job, request)
    stop_before, show = _STEPS[step]
    for stage in walk(run, workflow.STAGES):
        if stage.name == stop_before:
            break
    return show(run)


def _extracted(run: Run) -> Preview:
    read = run.read(t.Tables)
    records = []
    for chunk in read.chunks:
        for _, number, row, data in read_chunk(chunk, run.store.get_blob(chunk.blob)):
            table = read.tables[number]
            record = dict(zip(table.columns or (), data, strict=False)) if isinstance(data, list) else data
            records.append({"source": table.file, "row": row, "record": record})
    return {"records": records, "findings": _findings(run, [run.read(t.PlanTally)])}


def _mapped(run: Run) -> Preview:
    plan = run.read(t.PlanTally)
    mapped = t.mapped_parts(run)
    lines = read_lines(run.store, [blob for part in mapped for blob in part.documents.values()])
    records = [(head, orjson.loads(text)) for head, text in (line.split(b"\t") for line in lines)]
    return {"records": _records(run, records), "findings": _findings(run, [plan, *mapped])}


def _checked(run: Run) -> Preview:
    plan = run.read(t.PlanTally)
    checked = run.read_all(t.CheckTally, run.read(t.ResolveTally))
    return {
        "records": _records(run, [each for tally in checked for each in read_accepted(run.store, tally.accepted)]),
        "rows": _csv(run, "rows.csv"),
        "results": _csv(run, "results.csv"),
        "findings": _findings(run, [plan, *t.mapped_parts(run), *checked]),
    }


def _serialised(run: Run) -> Preview:
    serialised = run.read_all(t.SerialiseTally, run.read(t.LinkTally))
    documents = {
        profile.filename: b"".join(
            run.store.get_blobs([blob for tally in serialised for blob in tally.fragments[profile.name]])
        ).decode()
        for profile in run.profiles
    }
    return {"documents": documents, "findings": _checked(run)["findings"] + _findings(run, [*serialised])}


_STEPS: dict[str, tuple[str, Callable[[Run], Preview]]] = {
    "extract": ("map", _extracted),
    "map": ("resolve", _mapped),
    "check": ("deliver", _checked),
    "serialise": ("deliver", _serialised),
}


def _records(run: Run, records: list[tuple[bytes, Document]]) -> list[dict[str, Any]]:
    """Each comes after the head of its line."""
    tables = run.read(t.Tables).tables
    placed = sorted(((place_in(head), record) for head, record in records), key=itemgetter(0))
    return [{"source": tables[table].file, "row": row, "record": record} for (_, table, row, _), record in placed]


def _findings(run: Run, tallies: list[t.Reporting | t.MappedPart]) -> list[dict[str, Any]]:
    shown = ("severity", "row", "field", "value", "rule", "message")
    return [
        {"source": finding.file, **{name: getattr(finding, name) for name in shown}}
        for finding in findings_in(run, run.read(t.Tables), tallies)
    ]


def _csv(run: Run, name: str) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO((run.store.find(run.keys.result(name)) or b"").decode(), newline="")))
