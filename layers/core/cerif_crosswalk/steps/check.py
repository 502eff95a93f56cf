"""Check: merges the records of one identity, runs the rules, and files what the accepted ones link to."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

import orjson

from cerif_crosswalk.cdm.entities import Document
from cerif_crosswalk.cdm.fields import linked
from cerif_crosswalk.cdm.identity import relink
from cerif_crosswalk.cdm.merge import Conflict, Copy, has_positions, in_author_order, merge
from cerif_crosswalk.findings import Note, Severity
from cerif_crosswalk.report.outputs import OutputCounter
from cerif_crosswalk.report.summary import GroupResult, Records
from cerif_crosswalk.rules import STATISTICS
from cerif_crosswalk.steps.accepted import AcceptedWriter
from cerif_crosswalk.steps.claims import hash_of
from cerif_crosswalk.steps.listing import Listing
from cerif_crosswalk.steps.run import Run
from cerif_crosswalk.steps.shuffle import (
    AFTER_ID,
    ID,
    Place,
    blob_file,
    by_id,
    document_in,
    line_of,
    partition_of,
    place_in,
    rank_in,
    read_lines,
)
from cerif_crosswalk.steps.tallies import CheckOrder, CheckTally, RefileTally, ResolveTally, Tables

# Enough for the rules to work by column, and few enough to stay in the processor's cache.
_BATCH = 128
_NOT_FILED = b"\xff"


def check(run: Run, task: int) -> CheckTally:
    order, resolved = run.read(CheckOrder, task), run.read(ResolveTally)
    received = sorted(_received(run, task, order, resolved.partitions))
    identities = ([*lines] for _, lines in by_id(received))
    checker = _Checker(run, order, resolved)
    with blob_file(run.store, run.keys.work("check", f"checked-{task}")) as file:
        accepted = AcceptedWriter(file)
        while batch := list(islice(identities, _BATCH)):
            checker.check_batch(batch, accepted)
        return CheckTally(
            records=Records(**checker.outcomes, read=len(received)),
            accepted=accepted.finish(),
            copies=file.add_partitioned(checker.copies(), resolved.partitions),
            gone=checker.gone,
            shown=[file.add(orjson.dumps(checker.shown))] if checker.shown else [],
            findings=file.add_sections(checker.findings.sections()),
            rule_rows=file.add_sections(checker.rule_rows.sections()),
            rule_results=file.add_sections(checker.rule_results.sections()),
            rule_totals=dict(checker.rule_totals),
            rule_groups=[
                GroupResult(name=name, passed=passed, failed=failed, skipped=skipped)
                for name, (passed, failed, skipped) in checker.engine.group_totals().items()
            ],
            outputs=checker.outputs.result(),
        )


def _received(run: Run, task: int, order: CheckOrder, partitions: int) -> Iterator[bytes]:
    arrivals = [run.read(RefileTally, origin).documents[task] for origin in order.arrivals]
    for line in read_lines(run.store, [*order.documents, *arrivals]):
        if not (id_ := order.new_ids and order.new_ids.get(rank_in(line))):
            yield line
        elif partition_of(id_, partitions) == task:
            yield id_.encode() + line[AFTER_ID]


_Record = tuple[Document, list[Place], bytes]
"""With the places of its rows, and its line."""


class _Duplicates:
    def __init__(self, hashes: list[int]) -> None:
        self._hashes = frozenset(hashes)

    def __contains__(self, value: object) -> bool:
        return hash_of(str(value)) in self._hashes


class _Checker:
    def __init__(self, run: Run, order: CheckOrder, resolved: ResolveTally) -> None:
        self._run = run
        self._order = order
        self._aliases: dict[str, dict[str, str]] = orjson.loads(run.store.get_blob(resolved.aliases))
        self._has_rules = bool(run.job.spec.rules)
        self._files: list[str] = []
        self._copies: dict[bytes, bytes] = {}
        duplicates = _Duplicates(orjson.loads(run.store.get_blob(resolved.duplicates)))
        all_results = run.request.all_results or run.job.spec.rule_results == "all"
        self.engine = run.job.rules.engine(run.request.run_date, duplicates, all_results)
        self.outcomes = {"accepted": 0, "merged": 0, "excluded": 0, "rejected": 0}
        self.gone: dict[str, str] = {}
        self.shown: list[Document] = []
        output = run.job.spec.output
        self._shown_kinds = output.table.linked_kinds if "table" in output.profiles else None
        self.findings, self.rule_rows, self.rule_results = Listing(), Listing(), Listing()
        self.rule_totals: Counter[str] = Counter()
        self.outputs = OutputCounter()

    def check_batch(self, identities: list[list[bytes]], accepted: AcceptedWriter) -> None:
        records = list(map(self._merged, identities))
        verdicts = self.engine.run_batch([document for document, _, _ in records])
        for (_, places, line), (outcome, record, changed, notes, counts, results) in zip(
            records, verdicts, strict=True
        ):
            place, id_ = places[0], record["id"]
            if notes:
                self.findings.note(place, notes)
            if self._has_rules:
                self.rule_rows.add(place, (outcome, *counts))
                for result in results:
                    self.rule_results.add(place, result)
            self.outcomes[outcome] += 1
            if len(places) > 1:
                self._account_for_merged(places, outcome)
            if outcome == "accepted":
                head, _, text = (line_of(id_, place, record) if changed else line).partition(b"\t")
                accepted.add(head, text)
                self.outputs.add(record)
                self._file_links(record, head[AFTER_ID])
                if self._shown_kinds and id_ in self._order.linked_to and record["kind"] in self._shown_kinds:
                    self.shown.append(record)
            elif id_ in self._order.linked_to:
                self.gone[id_] = outcome
        totals = map(sum, zip(*(verdict.counts for verdict in verdicts), strict=True))
        self.rule_totals.update(dict(zip(STATISTICS, totals, strict=True)))

    def copies(self) -> list[bytes]:
        return [b"%b%b\t%b\n" % (copy[ID], place, copy[AFTER_ID]) for copy, place in self._copies.items()]

    def _merged(self, lines: list[bytes]) -> _Record:
        id_, changed = lines[0][ID].decode(), len(lines) > 1
        documents, places = [], []
        for line in lines:
            documents.append(document := orjson.loads(document_in(line)))
            places.append(place := place_in(line))
            if document["id"] != id_ or self._aliases:
                changed |= document["id"] != id_
                document["id"] = id_
                changed |= relink(document, self._alias_of)
            if place[0] in self._order.notes:
                self.findings.note(place, self._order.notes[place[0]])
        if len(lines) > 1:
            conflicts: list[Conflict] = []
            copies = [Copy(each, number, places[number][1]) for number, each in enumerate(documents)]
            document = orjson.loads(orjson.dumps(merge(copies, conflicts)))  # Namesakes may share one copy.
            relink(document, lambda entity: None)
            for number, note in conflicts:
                self.findings.add(places[number], note)
        if has_positions(document):
            document, changed = in_author_order(document), True
        return document, places, line_of(id_, places[0], document) if changed else line

    def _alias_of(self, entity: Document) -> str | None:
        by_title = self._aliases.get(entity["id"])
        return by_title.get(entity.get("title", "")) or by_title.get("") if by_title else None

    def _account_for_merged(self, places: list[Place], outcome: str) -> None:
        """The rows of a record that is not accepted share its fate, so that none of them looks delivered."""
        self._files = self._files or [table.file for table in self._run.read(Tables).tables]
        _, table, row, _ = places[0]
        first = f"{self._files[table]}, row {row}"
        if outcome == "accepted":
            outcome, note = "merged", Note("info", "merged", f"Merged into the record of {first}.")
        else:
            severity: Severity = "error" if outcome == "rejected" else "info"
            note = Note(severity, f"{outcome}-with-record", f"Part of the record of {first}, which was {outcome}.")
        self.outcomes[outcome] += len(places) - 1
        for place in places[1:]:
            self.findings.add(place, note)

    def _file_links(self, owner: Document, place: bytes) -> None:
        """Each version of an entity is filed once, under the earliest record that has it. A local one stays there."""
        copies = self._copies
        entities = linked(owner)
        for entity in entities:  # The list grows as links are found.
            if "local" in entity:
                entities += linked(entity)
            elif place < copies.get(copy := entity["id"].encode() + orjson.dumps(entity), _NOT_FILED):
                copies[copy] = place
                entities += linked(entity)
