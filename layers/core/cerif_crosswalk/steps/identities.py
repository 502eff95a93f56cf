"""A partition's records under their canonical ids, with those of one identity merged."""

from collections.abc import Iterator
from itertools import groupby

import orjson

from cerif_crosswalk.cdm.entities import Document
from cerif_crosswalk.cdm.identity import relink
from cerif_crosswalk.cdm.merge import Conflict, Copy, has_positions, in_author_order, merge
from cerif_crosswalk.steps.listing import Listing
from cerif_crosswalk.steps.run import Run
from cerif_crosswalk.steps.shuffle import AFTER_ID, ID, Place, partition_of, places_in, rank_in, read_lines
from cerif_crosswalk.steps.tallies import CheckOrder, RefileTally, ResolveTally

# Enough for the rules to work by column, and few enough to stay in the processor's cache.
_BATCH = 128

Identity = tuple[Document, Place, list[Place], bytes, bytes]
"""A record, its place, those of the rows merged into it, its head, and its text unless it has changed since."""


class Identities:
    def __init__(self, run: Run, task: int, order: CheckOrder, resolved: ResolveTally, findings: Listing) -> None:
        self._order = order
        self._findings = findings
        self._aliases: dict[str, dict[str, str]] = orjson.loads(run.store.get_blob(resolved.aliases))
        self.lines = sorted(_received(run, task, order, resolved.partitions))

    def batches(self) -> Iterator[list[Identity]]:
        lines, start = self.lines, 0
        while start < len(lines):
            end = start + _BATCH
            while end < len(lines) and lines[end][ID] == lines[end - 1][ID]:
                end += 1
            yield self._identities(lines[start:end])
            start = end

    def _identities(self, lines: list[bytes]) -> list[Identity]:
        parts = [line.partition(b"\t") for line in lines]
        places = places_in([head for head, _, _ in parts])
        records: list[Identity] = [
            (orjson.loads(text), place, [], head, text) for (head, _, text), place in zip(parts, places, strict=True)
        ]
        for place in places if self._order.notes else ():
            self._findings.note(place, self._order.notes.get(place[0], ()))
        if self._aliases or self._order.new_ids or self._order.arrivals:
            records = list(map(self._relinked, records))
        if len({record["id"] for record, _, _, _, _ in records}) < len(records):
            records = [self._merged(*group) for _, group in groupby(records, lambda each: each[0]["id"])]
        return [(in_author_order(each[0]), *each[1:4], b"") if has_positions(each[0]) else each for each in records]

    def _relinked(self, identity: Identity) -> Identity:
        record, place, merged, head, _ = identity
        is_moved, record["id"] = record["id"] != (id_ := head[ID].decode()), id_
        is_changed = (is_moved or self._aliases) and relink(record, self._alias_of) | is_moved
        return (record, place, merged, head, b"") if is_changed else identity

    def _alias_of(self, entity: Document) -> str | None:
        by_title = self._aliases.get(entity["id"])
        return by_title.get(entity.get("title", "")) or by_title.get("") if by_title else None

    def _merged(self, *rows: Identity) -> Identity:
        if len(rows) == 1:
            return rows[0]
        conflicts: list[Conflict] = []
        places = [place for _, place, *_ in rows]
        copies = [Copy(record, number, place[1]) for number, (record, place, *_) in enumerate(rows)]
        record = orjson.loads(orjson.dumps(merge(copies, conflicts)))  # Namesakes may share one copy.
        relink(record, lambda entity: None)
        for number, note in conflicts:
            self._findings.add(places[number], note)
        return record, places[0], places[1:], rows[0][3], b""


def _received(run: Run, task: int, order: CheckOrder, partitions: int) -> Iterator[bytes]:
    arrivals = [run.read(RefileTally, origin).documents[task] for origin in order.arrivals]
    for line in read_lines(run.store, [*order.documents, *arrivals]):
        if not (id_ := order.new_ids and order.new_ids.get(rank_in(line))):
            yield line
        elif partition_of(id_, partitions) == task:
            yield id_.encode() + line[AFTER_ID]
