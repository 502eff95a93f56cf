"""The files that tell of a run's findings: the full list, the report's examples, and the workbooks to fix rows in."""

import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import Any

import orjson

from cerif_crosswalk.findings import Finding
from cerif_crosswalk.report.examples import Examples
from cerif_crosswalk.steps import tallies as t
from cerif_crosswalk.steps.chunks import read_chunk
from cerif_crosswalk.steps.listing import read_listing, write_csv
from cerif_crosswalk.steps.publish import EXAMPLES
from cerif_crosswalk.steps.run import Run
from cerif_crosswalk.steps.shuffle import RECORDS_A_ROW
from cerif_crosswalk.values.cells import as_text

COLUMNS = ("severity", "source", "row", "record", "field", "value", "rule", "message", "column", "source_name")
# More than anyone corrects by hand. findings.csv has them all.
MOST_ROWS = {"error": 50_000, "warning": 10_000}
MOST_WORKBOOKS = 20


def list_findings(run: Run, serialised: list[t.SerialiseTally]) -> t.AssembleTally:
    examples = Examples()

    def rows() -> Iterator[Sequence[Any]]:
        for each in _findings(run, run.read(t.Tables), serialised):
            examples.add(each)
            texts = map(as_text, (each.record, each.field, each.value, each.rule, each.message, each.column))
            yield each.severity, as_text(each.file), each.row, *texts, each.source

    write_csv(run.store, run.keys.result("findings.csv"), COLUMNS, rows())
    run.store.put(run.keys.result(EXAMPLES), orjson.dumps(examples.chosen(), default=list))
    causes = [(*cause, count) for cause, count in examples.causes()]
    return t.AssembleTally(files=["findings.csv"], causes=causes)


def write_workbooks(run: Run, serialised: list[t.SerialiseTally]) -> t.AssembleTally:
    """One for each source and layout of columns. Records that are not a table's rows have no cells to correct."""
    read = run.read(t.Tables)
    wanted = _rows_to_correct(_findings(run, read, serialised))
    if not wanted:
        return t.AssembleTally(files=[])
    from cerif_crosswalk.report.workbook import FixWorkbook

    books: dict[tuple[str, ...], tuple[FixWorkbook, Any]] = {}
    names = []
    with ExitStack() as files:
        for number, cells, findings in _with_cells(run, read.chunks, wanted):
            table = read.tables[number]
            layout = (table.source, *(table.columns or ()))
            if layout not in books and len(books) < MOST_WORKBOOKS:
                file = files.enter_context(TemporaryFile())
                books[layout] = FixWorkbook(file, layout[1:], table.mapped, run.request.run_date), file
            if layout in books:
                books[layout][0].add(cells, findings)
        for count, (book, file) in enumerate(books.values(), 1):
            book.close()
            file.seek(0)
            names.append("fix.xlsx" if count == 1 else f"fix-{count}.xlsx")
            with run.store.writer(run.keys.result(names[-1])) as target:
                shutil.copyfileobj(file, target)
    return t.AssembleTally(files=names)


def _findings(run: Run, read: t.Tables, serialised: list[t.SerialiseTally]) -> Iterator[Finding]:
    plan = run.read(t.PlanTally)
    checked = run.read_all(t.CheckTally, run.read(t.ResolveTally))
    return findings_in(run, read, [plan, *t.mapped_parts(run), *checked, *serialised])


def findings_in(run: Run, read: t.Tables, tallies: list[t.Reporting | t.MappedPart]) -> Iterator[Finding]:
    for table, row, rank, *rest in read_listing(run.store, (tally.findings for tally in tallies)):
        yield Finding(rank // RECORDS_A_ROW, read.tables[table].source, read.tables[table].file, row, *rest)


def _rows_to_correct(findings: Iterator[Finding]) -> dict[int, list[Finding]]:
    wanted: defaultdict[int, list[Finding]] = defaultdict(list)
    room = dict(MOST_ROWS)
    for finding in findings:
        if finding.severity in room and (finding.position in wanted or room[finding.severity]):
            room[finding.severity] -= finding.position not in wanted
            wanted[finding.position].append(finding)
    return wanted


def _with_cells(
    run: Run, chunks: list[t.Chunk], wanted: dict[int, list[Finding]]
) -> Iterator[tuple[int, list[str], list[Finding]]]:
    for chunk in chunks:
        if wanted.keys().isdisjoint(range(chunk.first_position, chunk.first_position + chunk.records)):
            continue
        for position, table, row, data in read_chunk(chunk, run.store.get_blob(chunk.blob), only=wanted):
            # A remark on the file as a whole has the position of its first record, but a row of its own.
            findings = [finding for finding in wanted[position] if finding.row == row]
            if findings and isinstance(data, list):
                yield table, data, findings
