"""Assemble: joins what the partitions wrote into the files of the run, one task a file."""

import hashlib
from collections.abc import Iterable, Iterator
from itertools import islice
from tempfile import TemporaryFile

import orjson

from cerif_crosswalk.cerif.profile import Profile
from cerif_crosswalk.report.summary import DocumentSummary
from cerif_crosswalk.rules import RESULT_COLUMNS, STATISTICS
from cerif_crosswalk.steps.findings_files import list_findings, write_workbooks
from cerif_crosswalk.steps.link import SIDE_FILES
from cerif_crosswalk.steps.listing import join_csv, write_csv
from cerif_crosswalk.steps.run import Run
from cerif_crosswalk.steps.tallies import (
    AssembleTally,
    CheckTally,
    LinkTally,
    ResolveTally,
    SerialiseTally,
)
from cerif_crosswalk.store.base import Blob
from cerif_crosswalk.values.cells import as_text

_Piece = tuple[bytes, Blob | None]


def assemble(run: Run, task: int) -> AssembleTally:
    serialised = run.read_all(SerialiseTally, run.read(LinkTally))
    profiles = len(run.job.spec.output.profiles)
    if task < profiles:
        return _document(run, run.profiles[task], serialised)
    makers = {
        "workbooks": write_workbooks,
        "findings": list_findings,
        "records": _records,
        "rules": _rules,
        "changes": _changes,
    }
    return makers[SIDE_FILES[task - profiles]](run, serialised)


def _document(run: Run, profile: Profile, serialised: list[SerialiseTally]) -> AssembleTally:
    digest, size = hashlib.sha256(), 0

    def measured(pieces: Iterable[_Piece]) -> Iterator[_Piece]:
        nonlocal size
        for content, origin in pieces:
            digest.update(content)
            size += len(content)
            yield content, origin

    run.store.join(run.keys.result(profile.filename), measured(_pieces(run, profile, serialised)))
    document = DocumentSummary(profile=profile.name, file=profile.filename, size=size, sha256=digest.hexdigest())
    return AssembleTally(files=[profile.filename], document=document)


def _pieces(run: Run, profile: Profile, serialised: list[SerialiseTally]) -> Iterator[_Piece]:
    fragments: Iterator[_Piece]
    if run.job.spec.keeps_history and run.job.spec.delivery.changes_only:
        from cerif_crosswalk.steps.selection import changes_in

        fragments = ((content, None) for content in changes_in(run, profile, serialised))
    else:
        fragments = _spending(run, [blob for tally in serialised for blob in tally.fragments[profile.name]])
    if profile.joins_as_bytes:
        first = list(islice(fragments, 1))
        head, tail = profile.frame(empty=not first)
        yield head, None
        while first:
            yield first.pop()
        yield from fragments
        yield tail, None
        return
    with TemporaryFile() as file:
        profile.assemble((content for content, _ in fragments), file)
        file.seek(0)
        while content := file.read(2**23):
            yield content, None


def _spending(run: Run, blobs: list[Blob]) -> Iterator[_Piece]:
    last_of_its_file = {blob.key: blob for blob in blobs}
    for content, blob in zip(run.store.get_blobs(blobs), blobs, strict=True):
        yield content, blob
        if blob is last_of_its_file[blob.key]:
            run.store.discard(blob.key)


def _records(run: Run, serialised: list[SerialiseTally]) -> AssembleTally:
    count = 0

    def counted(blobs: list[Blob]) -> Iterator[_Piece]:
        nonlocal count
        for content, blob in _spending(run, blobs):
            count += content.count(b"\n")
            yield content, blob

    run.store.join(run.keys.result("cdm.jsonl"), counted([blob for tally in serialised for blob in tally.accepted]))
    return AssembleTally(files=["cdm.jsonl"], lines=count)


def _rules(run: Run, serialised: list[SerialiseTally]) -> AssembleTally:
    if not run.job.spec.rules:
        return AssembleTally(files=[])
    checked, start = run.read_all(CheckTally, run.read(ResolveTally)), ("source", "row", "record")
    rows, results = [tally.rule_rows for tally in checked], [tally.rule_results for tally in checked]
    join_csv(run.store, run.keys.result("rows.csv"), (*start, "outcome", *STATISTICS), rows)
    join_csv(run.store, run.keys.result("results.csv"), (*start, *RESULT_COLUMNS), results)
    return AssembleTally(files=["rows.csv", "results.csv"])


def _changes(run: Run, serialised: list[SerialiseTally]) -> AssembleTally:
    from cerif_crosswalk.steps.changes import record_changes

    tracked = [tally.tracked for tally in serialised if tally.tracked]
    sections = run.store.get_blobs([each.listed for each in tracked])
    rows = (list(map(as_text, row)) for section in sections for row in orjson.loads(section))
    write_csv(run.store, run.keys.result("changes.csv"), ("change", "kind", "record", "name", "id"), rows)
    return AssembleTally(files=["changes.csv"], changes=record_changes(run, tracked))
