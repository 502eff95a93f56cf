"""The part of serialise that knows what the job last delivered: changes, datestamps and the endpoint's snapshot."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from itertools import chain
from typing import Any

import orjson
from xxhash import xxh3_64_intdigest

from cerif_crosswalk.cdm.entities import Document
from cerif_crosswalk.cdm.fields import display_name, linked
from cerif_crosswalk.cdm.identity import label_of
from cerif_crosswalk.cerif.openaire.envelope import payload_of
from cerif_crosswalk.cerif.openaire.profile import OpenAireProfile
from cerif_crosswalk.findings import Note
from cerif_crosswalk.history.comparison import Comparison, Outcome
from cerif_crosswalk.history.index import (
    HARVESTED,
    INCREMENTAL,
    RECORD,
    WITHDRAWN,
    IndexWriter,
    Row,
    entries_between,
    load_index,
)
from cerif_crosswalk.oai.snapshot import PAGE_BYTES
from cerif_crosswalk.steps.changes import baseline_of
from cerif_crosswalk.steps.entities import Merged, drop_links
from cerif_crosswalk.steps.link import DELETED
from cerif_crosswalk.steps.run import Run
from cerif_crosswalk.steps.shuffle import BlobFile, id_range, place_in
from cerif_crosswalk.steps.tallies import LinkTally, Tables, Tracked

_NEWS = ("added", "changed", "withdrawn")
_ABRIDGED_ITEMS, _ABRIDGED_CHARACTERS = 100, 2_000

Texts = list[str]
"""What is written for one entity, in each of the job's profiles."""


class Tracker:
    """Stands between the profiles and the fragments, for the entities of one partition in order of id."""

    def __init__(self, run: Run, task: int) -> None:
        baseline = baseline_of(run)
        self._profiles = run.profiles
        self._changes_only = run.job.spec.delivery.changes_only
        self._repository = run.job.spec.output.repository_id or ""
        self._basis = baseline.basis
        self._counts: Counter[str] = Counter()
        self._listed: list[tuple[str, ...]] = []
        self._contents: list[tuple[str, bool, list[str], list[int]]] = []
        self._openaire = next(((n, p) for n, p in enumerate(run.profiles) if isinstance(p, OpenAireProfile)), None)

        incremental = {name for name, source in run.job.sources.items() if source.incremental}
        tables = run.read(Tables).tables if incremental else []
        self._incremental_tables = {number for number, table in enumerate(tables) if table.source in incremental}
        self._is_incremental = bool(incremental)
        links = run.read(LinkTally)
        self._deleted = {id_: outcome for id_, outcome in links.gone.items() if outcome == DELETED}
        bounds = id_range(task, links.partitions)
        standing = entries_between(run.store, load_index(run.store, baseline.index), *bounds) if incremental else ()
        self._kept = self._still_standing(standing)
        self._next_kept = next(self._kept, None)

        def compare(key: str | None, edition: int, folder: str, *, labels: bool) -> Comparison:
            earlier = entries_between(run.store, load_index(run.store, key), *bounds)
            # With the basis in the key, a late duplicate of this task cannot overwrite what has been published.
            writer = None if run.request.dry_run else IndexWriter(run.store, f"{folder}{self._basis}-{task}-")
            return Comparison(earlier, edition, writer, texts_are_labels=labels)

        self._delivered = compare(baseline.index, run.request.run_date.toordinal(), baseline.index_folder, labels=True)
        self._published = None
        if run.job.spec.output.endpoint:
            self._published = compare(baseline.snapshot, baseline.edition + 1, baseline.snapshot_folder, labels=False)

    def track(self, entity: Merged, notes: list[Note]) -> Iterator[Texts]:
        """What the documents get for this entity, after the kept and the withdrawn ones that sort before it."""
        document, head, is_record, is_linked = entity
        id_, flags = document["id"], RECORD * is_record
        # Whatever is linked to must stay, since a record that an incremental source gave earlier may link to it too.
        if self._is_incremental and (is_linked or place_in(head)[1] in self._incremental_tables):
            flags |= INCREMENTAL
        while self._next_kept and self._next_kept[0].id <= id_:
            (row, kept), self._next_kept = self._next_kept, next(self._kept, None)
            if row.id < id_:
                yield from self._enter(kept, row.flags, [])
            elif row.flags & RECORD and not is_record:
                # A link says less than the record that an earlier run read, and must not take its place.
                document, flags, notes = kept, row.flags, []
            else:
                flags |= INCREMENTAL
        yield from self._enter(document, flags, notes)

    def remaining(self) -> Iterator[Texts]:
        """The kept and the withdrawn entities that sort after the last one."""
        for row, kept in chain([self._next_kept] if self._next_kept else [], self._kept):
            yield from self._enter(kept, row.flags, [])
        yield from self._absent(self._delivered.absent_before())
        if self._published:
            deque(self._published.absent_before(), maxlen=0)

    def _still_standing(self, earlier: Iterable[tuple[Row, Callable[[], bytes]]]) -> Iterator[tuple[Row, Document]]:
        """What incremental sources gave to earlier runs and have not deleted."""
        for row, text in earlier:
            if row.flags & INCREMENTAL and not row.flags & WITHDRAWN and row.id not in self._deleted:
                document = orjson.loads(text().partition(b"\n")[2])
                if self._deleted:
                    deque(drop_links(document, self._deleted), maxlen=0)
                yield row, document

    def _enter(self, document: Document, flags: int, notes: list[Note]) -> Iterator[Texts]:
        texts = [p.write(document, notes) if flags & RECORD or not p.records_only else "" for p in self._profiles]
        if not any(texts):
            return
        id_, kind = document["id"], document["kind"]
        yield from self._absent(self._delivered.absent_before(id_))
        payload = payload_of(texts[self._openaire[0]]) if self._openaire else ""
        flags = flags & ~HARVESTED | HARVESTED * bool(payload)
        if self._published and payload:
            deque(self._published.absent_before(id_), maxlen=0)
            served = self._servable(document, payload, notes)
            self._published.present(id_, kind, flags, xxh3_64_intdigest(self._repository.encode() + served), served)

        undated = [*texts]
        if self._openaire:
            undated[self._openaire[0]] = self._repository + payload
        stored = orjson.dumps((label_of(document), display_name(document)[:200]))
        if flags & INCREMENTAL:
            stored += b"\n" + orjson.dumps(document)
        outcome = self._delivered.present(id_, kind, flags, xxh3_64_intdigest("\0".join(undated).encode()), stored)
        self._count(outcome)
        yield self._filed(self._dated(texts, outcome, payload) if payload else texts, outcome, _targets(document))

    def finish(self, file: BlobFile) -> Tracked:
        return Tracked(
            basis=self._basis,
            counts=self._counts,
            listed=file.add(orjson.dumps(self._listed)),
            contents=file.add(orjson.dumps(self._contents)),
            index=self._delivered.parts(),
            snapshot=self._published.parts() if self._published else [],
        )

    def _absent(self, outcomes: Iterable[Outcome]) -> Iterator[Texts]:
        for outcome in outcomes:
            self._count(outcome)
            row = outcome.row
            # A whole document says it by leaving the entity out.
            is_due = self._changes_only and outcome.fate == "withdrawn"
            texts = [profile.withdrawal(row.kind, row.id) if is_due else "" for profile in self._profiles]
            yield self._filed(self._dated(texts, outcome, "") if row.flags & HARVESTED else texts, outcome, ())

    def _filed(self, texts: Texts, outcome: Outcome, targets: Iterable[str]) -> Texts:
        if self._changes_only:
            sizes = [len(text.encode()) for text in texts]
            self._contents.append((outcome.row.id, outcome.fate in _NEWS, sorted(set(targets)), sizes))
        return texts

    def _dated(self, texts: Texts, outcome: Outcome, payload: str) -> Texts:
        if self._openaire:
            (place, profile), row = self._openaire, outcome.row
            texts[place] = profile.record(row.kind, row.id, date.fromordinal(row.edition), payload)
        return texts

    def _count(self, outcome: Outcome) -> None:
        fate, row, stored = outcome
        self._counts[fate] += 1
        if row.flags & RECORD and fate != "withdrawn-before":
            self._counts["records withdrawn" if row.flags & WITHDRAWN else "records"] += 1
        if fate in _NEWS:
            self._listed.append((fate, row.kind, *orjson.loads(stored.partition(b"\n")[0]), row.id))

    def _servable(self, document: Document, payload: str, notes: list[Note]) -> bytes:
        """A record that no reply could hold would stop every harvest, so the endpoint serves less of it."""
        served = payload.encode()
        if len(served) <= PAGE_BYTES or not self._openaire:
            return served
        message = (
            f"The endpoint serves only the first {_ABRIDGED_ITEMS} items of each list and {_ABRIDGED_CHARACTERS:,} "
            f"characters of each text, since the record is over {PAGE_BYTES:,} bytes. The documents have all of it."
        )
        notes.append(Note("warning", "abridged-for-endpoint", message))
        return payload_of(self._openaire[1].write(_abridged(document), [])).encode()


def _targets(document: Document) -> Iterator[str]:
    """At any depth, since a profile may write a link's own links, as with an author's affiliations."""
    for entity in linked(document):
        yield entity["id"]
        yield from _targets(entity)


def _abridged(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _abridged(part) for name, part in value.items()}
    if isinstance(value, list):
        return [_abridged(item) for item in value[:_ABRIDGED_ITEMS]]
    return value[:_ABRIDGED_CHARACTERS] if isinstance(value, str) else value
