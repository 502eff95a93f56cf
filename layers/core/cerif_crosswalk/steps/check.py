"""Check: merges the records of one identity, runs the rules, and files what the accepted ones link to."""

from collections import Counter

import orjson
from xxhash import xxh3_128_intdigest

from cerif_crosswalk.cdm.entities import Document
from cerif_crosswalk.cdm.fields import linked
from cerif_crosswalk.findings import Note, Severity
from cerif_crosswalk.report.outputs import OutputCounter
from cerif_crosswalk.report.summary import GroupResult, Records
from cerif_crosswalk.rules import STATISTICS
from cerif_crosswalk.rules.engine import Batch
from cerif_crosswalk.steps.accepted import AcceptedWriter
from cerif_crosswalk.steps.claims import hash_of
from cerif_crosswalk.steps.identities import Identities, Identity
from cerif_crosswalk.steps.listing import CsvListing, Listing
from cerif_crosswalk.steps.run import Run
from cerif_crosswalk.steps.shuffle import AFTER_ID, Place, blob_file
from cerif_crosswalk.steps.tallies import CheckOrder, CheckTally, ResolveTally, Tables
from cerif_crosswalk.values.cells import as_text


def check(run: Run, task: int) -> CheckTally:
    order, resolved = run.read(CheckOrder, task), run.read(ResolveTally)
    checker = _Checker(run, order, resolved)
    identities = Identities(run, task, order, resolved, checker.findings)
    with blob_file(run.store, run.keys.work("check", f"documents-{task}")) as file:
        writer = AcceptedWriter(file)
        for batch in identities.batches():
            checker.check_batch(batch, writer)
            batch.clear()  # The next takes its memory, which is in the cache.
        accepted, copies = writer.finish(), file.add_partitioned(checker.copies.lines(), resolved.partitions)
    with blob_file(run.store, run.keys.work("check", f"checked-{task}")) as file:
        return CheckTally(
            records=Records(**checker.outcomes, read=len(identities.lines)),
            accepted=accepted,
            copies=copies,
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


class _Duplicates:
    def __init__(self, hashes: list[int]) -> None:
        self._hashes = frozenset(hashes)

    def __contains__(self, value: object) -> bool:
        return hash_of(str(value)) in self._hashes


class _Checker:
    def __init__(self, run: Run, order: CheckOrder, resolved: ResolveTally) -> None:
        self._order = order
        self._has_rules = bool(run.job.spec.rules)
        self._files = [table.file for table in run.read(Tables).tables]
        self.copies = _Copies()
        duplicates = _Duplicates(orjson.loads(run.store.get_blob(resolved.duplicates)))
        all_results = run.request.all_results or run.job.spec.rule_results == "all"
        self.engine = run.job.rules.engine(run.request.run_date, duplicates, all_results)
        self.outcomes = {"accepted": 0, "merged": 0, "excluded": 0, "rejected": 0}
        self.gone: dict[str, str] = {}
        self.shown: list[Document] = []
        output = run.job.spec.output
        self._shown_kinds = output.table.linked_kinds if "table" in output.profiles else None
        self.findings, self.rule_rows, self.rule_results = Listing(), CsvListing(self._files), CsvListing(self._files)
        self.rule_totals: Counter[str] = Counter()
        self.outputs = OutputCounter()

    def check_batch(self, identities: list[Identity], accepted: AcceptedWriter) -> None:
        verdicts = self.engine.evaluate([record for record, _, _, _, _ in identities])
        counts = verdicts.counts()
        self.rule_totals.update(dict(zip(STATISTICS, map(sum, counts), strict=True)))
        if self._has_rules:
            self._list_results([place for _, place, _, _, _ in identities], verdicts, counts)
        passed = []
        for (given, place, merged, head, text), record, outcome, notes in zip(
            identities, verdicts.records, verdicts.outcomes, verdicts.notes, strict=True
        ):
            self.outcomes[outcome] += 1
            if notes:
                self.findings.note(place, notes)
            if merged:
                self._account_for_merged(place, merged, outcome)
            if outcome == "accepted":
                accepted.add(head, record, text if record is given else b"")
                passed.append((record, place[0], head))
            if record["id"] in self._order.linked_to:
                self._note_target(record, outcome)
        for record, _, _ in passed:
            self.outputs.add(record)
        for record, rank, head in passed:
            self.copies.add_links(record, rank, head)

    def _list_results(self, places: list[Place], verdicts: Batch, counts: list[list[int]]) -> None:
        for place, row in zip(places, zip(verdicts.outcomes, *counts, strict=True), strict=True):
            self.rule_rows.add(place, row)
        for place, results in zip(places, verdicts.results, strict=True):
            for result in results:
                self.rule_results.add(place, tuple(map(as_text, result)))

    def _note_target(self, record: Document, outcome: str) -> None:
        if outcome != "accepted":
            self.gone[record["id"]] = outcome
        elif self._shown_kinds and record["kind"] in self._shown_kinds:
            self.shown.append(record)

    def _account_for_merged(self, place: Place, merged: list[Place], outcome: str) -> None:
        """The rows of a record that is not accepted share its fate, so that none of them looks delivered."""
        _, table, row, _ = place
        first = f"{self._files[table]}, row {row}"
        if outcome == "accepted":
            outcome, note = "merged", Note("info", "merged", f"Merged into the record of {first}.")
        else:
            severity: Severity = "error" if outcome == "rejected" else "info"
            note = Note(severity, f"{outcome}-with-record", f"Part of the record of {first}, which was {outcome}.")
        self.outcomes[outcome] += len(merged)
        for each in merged:
            self.findings.add(each, note)


class _Copies:
    """Each version of a linked entity, filed once, under the earliest record that has it."""

    def __init__(self) -> None:
        # By a hash of the version, which keeps what is looked at for every link small enough for the cache.
        self._ranks: dict[int, int] = {}
        self._lines: dict[int, bytes] = {}

    def add_links(self, record: Document, rank: int, head: bytes) -> None:
        ranks, place = self._ranks, head[AFTER_ID]
        entities = linked(record)
        for entity in entities:  # The list grows as links are found.
            if "local" in entity:  # It stays within its owner.
                entities += linked(entity)
            elif rank < ranks.get(version := xxh3_128_intdigest(text := orjson.dumps(entity)), rank + 1):
                ranks[version] = rank
                self._lines[version] = b"%b%b\t%b\n" % (entity["id"].encode(), place, text)
                entities += linked(entity)

    def lines(self) -> list[bytes]:
        return list(self._lines.values())
