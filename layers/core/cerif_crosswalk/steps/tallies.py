"""Each stage's tally, and the orders that a planning stage leaves for the tasks after it."""

from typing import Any

from cerif_crosswalk.findings import Note
from cerif_crosswalk.history.index import Part
from cerif_crosswalk.report.summary import Changes, DocumentSummary, GroupResult, InputSummary, Outputs, Records, Status
from cerif_crosswalk.steps.request import InputFile, Stored
from cerif_crosswalk.steps.run import Run, Tally, TaskFile
from cerif_crosswalk.store.base import Blob

Sections = dict[int, Blob]
"""One task's output, cut up by partition or by span of the records."""


class Reporting(Tally):
    findings: Sections = {}


class ExtractOrder(TaskFile):
    area, name = "extract", "extract-order"
    source: str
    files: list[InputFile]
    ranges: dict[int, list[int]] = {}
    """For each file that was cut up, the tasks that read its ranges."""


class SplitOrder(TaskFile):
    area, name = "extract", "split-order"
    source: str
    file: InputFile
    head: int
    head_rows: int
    start: int
    end: int


class PrepareTally(Tally):
    area, name = "extract", "prepare"


class Table(InputSummary):
    """A file, sheet or query as extract found it, with all that was settled for the whole of it."""

    columns: list[str] | None
    choice: str
    conventions: dict[str, Any]


class Chunk(Stored):
    """Raw records: lines of `[table, row, data]`, where the data of an unreadable record is the reason."""

    blob: Blob
    records: int
    first_position: int = 0
    first_table: int = 0
    """What to add to the numbers of its tables, which extract counts within one source."""
    row_shift: int = 0
    """What to add to the numbers of its rows."""


class Scan(Stored):
    """What was found in a file, or in a range of one, before anything is settled."""

    file: str
    format: str
    columns: list[str] | None
    choice: str
    rows: int = 0
    evidence: dict[str, Any] = {}
    notes: list[tuple[int, Note]] = []


class SplitTally(Tally):
    area, name = "extract", "split"
    found: Scan | None = None
    """None if the range did not prove to be whole rows of UTF-8."""
    chunks: list[Chunk] = []
    first_row: int = 0
    last_row: int = 0
    """The range holds the rows after the first and up to the last, as they are numbered behind the file's head."""


class ExtractTally(Tally):
    area, name = "extract", "extract"
    files_done: int = 0
    corrected: set[str] = set()
    """The keys of the rows that corrections replaced."""
    tables: list[Table] = []
    chunks: list[Chunk] = []
    notes: list[tuple[int, int, Note]] = []
    """By table and row."""
    watermarks: dict[str, str] = {}
    """By source: how far an incremental one was read. A delivery makes it the next run's start."""


class Tables(TaskFile):
    area, name = "map", "tables"
    tables: list[Table]
    chunks: list[Chunk]


class MapOrder(TaskFile):
    area, name = "map", "map-order"
    parts: list[list[Chunk]]
    """The task holds the results of one part at a time."""
    tables: dict[int, Table]


class PlanTally(Reporting):
    area, name = "map", "plan"
    rows: int
    partitions: int
    key_slices: int


class ClaimFiles(Stored):
    hashes: Sections
    records: Blob
    copies: Blob
    unique_values: Sections


class MappedPart(Stored):
    rows: int
    records: Records
    """Here `accepted` means passed on to the check."""
    documents: Sections
    claims: ClaimFiles
    deleted: Sections
    """The ids of records that their source withdrew."""
    findings: Sections


class MapTally(Tally):
    area, name = "map", "map"
    parts: list[MappedPart]


def mapped_parts(run: Run) -> list[MappedPart]:
    return [part for tally in run.read_all(MapTally, run.read(PlanTally)) for part in tally.parts]


class CheckOrder(TaskFile):
    area, name = "map", "check-order"
    documents: list[Blob] = []
    new_ids: dict[int, str] = {}
    """By rank: the canonical id of each record here that was mapped under another."""
    arrivals: list[int] = []
    """The partitions whose refiled records belong here."""
    notes: dict[int, list[Note]] = {}
    linked_to: set[str] = set()
    """The records here that others link to."""


class ResolveTally(Tally):
    area, name = "map", "resolve"
    partitions: int
    aliases: Blob
    duplicates: Blob


class RefileTally(Tally):
    area, name = "map", "refile"
    documents: Sections


class Accepted(Stored):
    documents: list[Blob]
    heads: Blob
    """A line for each document, with its id and its place."""


class CheckTally(Reporting):
    area, name = "check", "check"
    records: Records
    accepted: Accepted
    copies: Sections
    gone: dict[str, str]
    """The outcome of each record that others link to and that was not accepted."""
    shown: list[Blob]
    """The accepted records that others link to, where a table shows them."""
    rule_rows: Sections
    rule_results: Sections
    rule_totals: dict[str, int]
    rule_groups: list[GroupResult]
    outputs: Outputs


class SerialiseOrder(TaskFile):
    area, name = "check", "serialise-order"
    accepted: Accepted
    copies: list[Blob]
    spent: list[str]
    """The keys of files that only the check needed."""


class LinkTally(Tally):
    area, name = "check", "link"
    partitions: int
    gone: dict[str, str]
    shown: list[Blob]


class Tracked(Stored):
    """What one partition has changed since the last delivery."""

    basis: str
    counts: dict[str, int]
    listed: Blob
    """The rows of `changes.csv`, as JSON."""
    contents: Blob
    """With `changes_only`, for each entity in the fragments: its id, whether it is news, its links and its sizes."""
    index: list[Part]
    snapshot: list[Part]


class SerialiseTally(Reporting):
    area, name = "serialise", "serialise"
    records: int
    accepted: list[Blob]
    """The lines of `cdm.jsonl`: the accepted records, without their links to any that were not."""
    entities: dict[str, int]
    fragments: dict[str, list[Blob]]
    """By profile."""
    adjustments: dict[str, int]
    tracked: Tracked | None = None


class AssembleTally(Tally):
    area, name = "deliver", "assemble"
    files: list[str]
    document: DocumentSummary | None = None
    changes: Changes | None = None
    lines: int | None = None
    """In `cdm.jsonl`."""
    causes: list[tuple[str, str, int]] = []


class DeliverTally(Tally):
    area, name = "deliver", "deliver"
    status: Status
