"""Map: turns raw records into CDM documents, gives them provisional ids, and lists their keys."""

import gc
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, islice
from operator import itemgetter

import orjson
from pydantic import ValidationError

from cerif_crosswalk.cdm.entities import MODELS, Document
from cerif_crosswalk.cdm.identity import Keys, id_for, identify_links, label_of, record_keys
from cerif_crosswalk.cdm.validation import document_validator, own_fields_validator
from cerif_crosswalk.errors import InputError
from cerif_crosswalk.findings import Note
from cerif_crosswalk.mapping.plan import Excluded, Mapper
from cerif_crosswalk.readers.stream import RawData
from cerif_crosswalk.report.summary import Records
from cerif_crosswalk.steps.chunks import read_chunk
from cerif_crosswalk.steps.claims import Claims
from cerif_crosswalk.steps.gaps import GapFiller
from cerif_crosswalk.steps.listing import Listing
from cerif_crosswalk.steps.run import Run
from cerif_crosswalk.steps.shuffle import RECORDS_A_ROW, BlobFile, Place, blob_file, line_of, partition_of
from cerif_crosswalk.steps.tallies import MapOrder, MappedPart, MapTally, PlanTally, Table

_NOTHING_TO_GO_BY = Note("error", "unidentifiable", "The record has no title, name, identifier or URL.", "title")
# Each pass goes over a batch, so that its code and its data stay in the processor's cache.
_BATCH_ROWS = 32

_Row = tuple[int, int, int, RawData | str]
_Record = tuple[Document, int, int, int, list[Note]]
"""With its rank, table, row and notes."""


def map_chunks(run: Run, task: int) -> MapTally:
    order, plan = run.read(MapOrder, task), run.read(PlanTally)
    mappers, parts = _Mappers(run), []
    with (
        blob_file(run.store, run.keys.work("map", f"documents-{task}")) as documents,
        blob_file(run.store, run.keys.work("map", f"mapped-{task}")) as file,
    ):
        for chunks in order.parts:
            part = _Part(run, plan)
            for chunk, content in zip(chunks, run.store.get_blobs([each.blob for each in chunks]), strict=True):
                filler = None
                for number, rows in groupby(read_chunk(chunk, content), itemgetter(1)):
                    table = order.tables[number]
                    if not filler and run.job.sources[table.source].crossref:
                        filler = GapFiller(run, table.source, chunk)
                    part.map_rows(table, rows, mappers.for_table(table), filler)
            parts.append(part.write(documents, file))
    return MapTally(parts=parts)


class _Mappers:
    """Files of one shape share a mapper, and with it what it has cached."""

    def __init__(self, run: Run) -> None:
        self._mappings = run.job.mappings
        self._last: tuple[object, Mapper] | None = None

    def for_table(self, table: Table) -> Mapper:
        shape = table.source, table.choice, table.columns, table.conventions
        if self._last and self._last[0] != shape:
            # A mapper's closures refer to each other, and a task otherwise collects seldom or never.
            self._last = None
            gc.collect(0)
        if not self._last:
            plan = self._mappings[table.source].bind(table.choice, table.file, table.columns)
            self._last = shape, plan.mapper(table.conventions)
        return self._last[1]


class _Part:
    def __init__(self, run: Run, plan: PlanTally) -> None:
        self._partitions = plan.partitions
        self._validators = {kind: own_fields_validator(kind).validate_python for kind in MODELS}
        self._unique_values = run.job.rules.unique_values if run.job.rules.has_uniqueness else None
        self._rows = 0
        self._outcomes = {"accepted": 0, "excluded": 0, "rejected": 0}
        self._documents: list[bytes] = []
        self._claims = Claims(plan.key_slices)
        self._deleted: defaultdict[int, list[str]] = defaultdict(list)
        self._findings = Listing()

    def write(self, documents: BlobFile, file: BlobFile) -> MappedPart:
        return MappedPart(
            rows=self._rows,
            records=Records(**self._outcomes, read=sum(self._outcomes.values())),
            documents=documents.add_partitioned(self._documents, self._partitions),
            claims=self._claims.write(file),
            deleted=file.add_sections((number, orjson.dumps(ids)) for number, ids in sorted(self._deleted.items())),
            findings=file.add_sections(self._findings.sections()),
        )

    def map_rows(self, table: Table, rows: Iterator[_Row], map_row: Mapper, filler: GapFiller | None) -> None:
        while batch := list(islice(rows, _BATCH_ROWS)):
            self._rows += len(batch)
            records = self._mapped(batch, table, map_row, filler)
            self._pass_on(self._identified(self._valid(records, table.source), table.source))

    def _mapped(self, rows: list[_Row], table: Table, map_row: Mapper, filler: GapFiller | None) -> list[_Record]:
        records: list[_Record] = []
        for position, number, row, data in rows:
            rank = position * RECORDS_A_ROW
            notes: list[Note] = []
            if isinstance(data, str):
                reason, _, excerpt = data.partition("\n")
                self._drop((rank, number, row, ""), "rejected", Note("error", "unreadable", reason, "", excerpt))
                continue
            try:
                result = map_row(data, notes)
            except InputError as error:
                raise InputError(f"{table.file}, row {row}: {error}") from None
            if isinstance(result, Excluded):
                self._exclude((rank, number, row, ""), result, table.source)
                continue
            if len(result) > RECORDS_A_ROW:
                raise InputError(f"{table.file}, row {row}: one row may give {RECORDS_A_ROW:,} records.")
            for record in [filler.filled(each, notes) for each in result] if filler else result:
                records.append((record, rank, number, row, notes))
                rank, notes = rank + 1, []
        return records

    def _valid(self, records: list[_Record], source: str) -> list[_Record]:
        valid = []
        for each in records:
            record = each[0]
            if "source_id" in record:
                record.setdefault("source", source)
            try:
                self._validators.get(record["kind"], _any_kind)(record)
            except ValidationError as error:
                self._reject(each, _invalid(error))
            else:
                valid.append(each)
        return valid

    def _identified(self, records: list[_Record], source: str) -> list[tuple[_Record, Keys]]:
        identified = []
        for each, keys in [(each, record_keys(each[0])) for each in records]:
            if not keys:
                self._reject(each, _NOTHING_TO_GO_BY)
                continue
            record = each[0]
            record["id"] = id_for(record["kind"], keys[0])
            try:
                identify_links(record, source, self._validators, self._claims.add_copy)
            except ValidationError as error:
                self._reject(each, _invalid(error))
            else:
                identified.append((each, keys))
        return identified

    def _pass_on(self, records: list[tuple[_Record, Keys]]) -> None:
        self._outcomes["accepted"] += len(records)
        for (record, rank, table, row, notes), keys in records:
            place = (rank, table, row, label_of(record))
            self._claims.add_record(place, record, keys)
            if self._unique_values:
                self._claims.add_unique_values(place, self._unique_values(record))
            self._documents.append(line_of(record["id"], place, record))
            if notes:
                self._findings.note(place, notes)

    def _reject(self, record: _Record, reason: Note) -> None:
        _, rank, table, row, notes = record
        self._drop(place := (rank, table, row, ""), "rejected", reason)
        self._findings.note(place, notes)

    def _exclude(self, place: Place, excluded: Excluded, source: str) -> None:
        if excluded.withdrawn and (keys := record_keys({"source": source, **excluded.withdrawn})):
            place = (*place[:3], label_of(excluded.withdrawn))
            # A deleted record no longer says which kind of output it was.
            for kind in ("publication", "product") if keys[0].startswith("output|") else [excluded.withdrawn["kind"]]:
                id_ = id_for(kind, keys[0])
                self._deleted[partition_of(id_, self._partitions)].append(id_)
        self._drop(place, "excluded", Note("info", "excluded", excluded.reason))

    def _drop(self, place: Place, outcome: str, note: Note) -> None:
        self._outcomes[outcome] += 1
        self._findings.add(place, note)


def _any_kind(record: Document) -> None:
    document_validator().validate_python(record)


def _invalid(error: ValidationError) -> Note:
    problem = error.errors()[0]
    field = ".".join(part for part in problem["loc"] if isinstance(part, str))
    return Note("error", "invalid-record", f"{problem['msg']}.", field, str(problem["input"])[:200])
