"""Resolve: reads keys only, and decides which records and linked copies are one entity."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from operator import itemgetter
from typing import Any

import orjson

from cerif_crosswalk.cdm.clusters import Claim, Clash, Cluster, cluster
from cerif_crosswalk.cdm.identity import id_for, scheme_of
from cerif_crosswalk.findings import Note
from cerif_crosswalk.steps.claims import BARE_LINK, COPY, hash_of, pairs
from cerif_crosswalk.steps.run import Run
from cerif_crosswalk.steps.shuffle import gather, partition_of, read_lines
from cerif_crosswalk.steps.tallies import CheckOrder, ClaimFiles, PlanTally, ResolveTally, Tables, mapped_parts
from cerif_crosswalk.store.base import Store


def resolve(run: Run, task: int) -> ResolveTally:
    plan = run.read(PlanTally)
    mapped = mapped_parts(run)
    claims = [part.claims for part in mapped]
    documents = gather(part.documents for part in mapped)
    outcome = _Outcome(run, [CheckOrder(documents=documents[number]) for number in range(plan.partitions)])
    contest = _Contest(run.store, claims)
    for group in contest.groups():
        outcome.settle(group, contest.bare_links)
    for number, order in enumerate(outcome.orders):
        order.arrivals = sorted(outcome.arrivals[number])
        run.write(order, number)
    refiling = sorted({origin for origins in outcome.arrivals.values() for origin in origins})
    duplicates = _duplicates(run.store, claims, outcome.merged_into)
    return ResolveTally(
        fan_out={"refile": refiling, "check": list(range(plan.partitions))},
        partitions=plan.partitions,
        aliases=run.store.put_blob(run.keys.work("map", "aliases"), orjson.dumps(outcome.aliases)),
        duplicates=run.store.put_blob(run.keys.work("map", "duplicates"), orjson.dumps(duplicates)),
    )


class _Contest:
    """Finds the claims that share a key, from hashes alone. Most share none, and are never looked at again."""

    def __init__(self, store: Store, claims: list[ClaimFiles]) -> None:
        self._store = store
        self._claims = claims
        self._parents: dict[int, int] = {}
        self.bare_links: set[int] = set()
        for blobs in gather(files.hashes for files in claims).values():
            first_claims: dict[int, int] = {}
            for section in store.get_blobs(blobs):
                for key, claim in pairs(section):
                    if first_claims.setdefault(key, claim) != claim:
                        self._join(key, first_claims, claim)

    def groups(self) -> Iterator[list[Any]]:
        """The details of each set of connected claims. SQLite sorts them, and spills to disk when it must."""
        with closing(sqlite3.connect("")) as database:
            database.execute("CREATE TABLE claim (root BLOB, details BLOB)")
            database.executemany("INSERT INTO claim VALUES (?, ?)", self._contested())
            rows = database.execute("SELECT DISTINCT root, details FROM claim ORDER BY root, details")
            for _, group in groupby(rows, key=itemgetter(0)):
                yield [orjson.loads(details) for _, details in group]

    def _contested(self) -> Iterator[tuple[bytes, bytes]]:
        blobs = [files.records for files in self._claims] if any(claim < COPY for claim in self._parents) else []
        blobs += [files.copies for files in self._claims] if any(claim >= COPY for claim in self._parents) else []
        for details in read_lines(self._store, blobs):
            if (claim := int(details[1 : details.index(b",")])) in self._parents:
                yield self._root(claim).to_bytes(8), details.rstrip()

    def _join(self, key: int, first_claims: dict[int, int], claim: int) -> None:
        first = first_claims[key]
        if BARE_LINK in (first, claim):
            self.bare_links.add(key)
            first = claim = first_claims[key] = min(first, claim)
        low, high = sorted((self._root(first), self._root(claim)))
        self._parents[high] = low

    def _root(self, claim: int) -> int:
        parents = self._parents
        while (parent := parents.setdefault(claim, claim)) != claim:
            parents[claim] = claim = parents[parent]
        return claim


class _Outcome:
    def __init__(self, run: Run, orders: list[CheckOrder]) -> None:
        self._run = run
        self._files: list[str] = []
        self.orders = orders
        self.arrivals: defaultdict[int, set[int]] = defaultdict(set)
        self.aliases: dict[str, dict[str, str]] = {}
        """For a linked copy's provisional id: the canonical one, by the copy's title if that decides, else by ""."""
        self.merged_into: dict[int, int] = {}

    def settle(self, group: list[Any], bare_links: set[int]) -> None:
        places = {details[0]: details[1:3] for details in group if details[0] < COPY}
        claims = [Claim(kind, title, keys, rank if rank < COPY else None) for rank, *_, kind, title, keys in group]
        linked = {(claim.kind, key) for claim in claims for key in claim.keys if hash_of(key) in bare_links}
        clusters, clashes = cluster([*claims, *(Claim(kind, "", [key]) for kind, key in linked)])
        aliases: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for each in clusters:
            self._move_records(each)
            for claim in each.claims:
                if claim.rank is None:
                    aliases[_provisional_id(claim)][claim.title] = each.id
        self.aliases.update({old: new for old, new in aliases.items() if set(new.values()) != {old}})
        homes = {claim.rank: each.id for each in clusters for claim in each.claims}
        for clash in clashes:
            rank = clash.claim.rank or 0
            self._order(homes[rank]).notes.setdefault(rank, []).append(self._explain(clash, places))

    def _move_records(self, each: Cluster) -> None:
        records = [(claim.rank, _provisional_id(claim)) for claim in each.claims if claim.rank is not None]
        if 0 < len(records) < len(each.claims):
            self._order(each.id).linked_to.add(each.id)
        for rank, provisional in records:
            if rank != records[0][0]:
                self.merged_into[rank] = records[0][0]
            if provisional != each.id:
                self._order(provisional).new_ids[rank] = each.id
                origin, home = (partition_of(id_, len(self.orders)) for id_ in (provisional, each.id))
                if origin != home:
                    self.arrivals[home].add(origin)

    def _order(self, id_: str) -> CheckOrder:
        return self.orders[partition_of(id_, len(self.orders))]

    def _explain(self, clash: Clash, places: dict[int, list[int]]) -> Note:
        self._files = self._files or [table.file for table in self._run.read(Tables).tables]
        table, row = places[clash.earlier.rank or 0]
        scheme = scheme_of(clash.key)
        field = "source_id" if scheme == "source" else scheme
        value = clash.key.split("|", 3 if scheme == "source" else 2)[-1]
        other = f"'{clash.earlier.title[:120]}'" if clash.earlier.title else "a record with other identifiers"
        message = f"{self._files[table]}, row {row}, gives the same {field} to {other}. Both are kept, apart."
        return Note("warning", "shared-identifier", message, field, value)


def _provisional_id(claim: Claim) -> str:
    return id_for(claim.kind, claim.keys[0])


def _duplicates(store: Store, claims: list[ClaimFiles], merged_into: dict[int, int]) -> list[int]:
    """The hashes of the values that uniqueness rules cover and that more than one record has, once merged."""
    duplicates = set()
    for blobs in gather(files.unique_values for files in claims).values():
        first_holders: dict[int, int] = {}
        for section in store.get_blobs(blobs):
            for value, rank in pairs(section):
                holder = merged_into.get(rank, rank)
                if first_holders.setdefault(value, holder) != holder:
                    duplicates.add(value)
    return sorted(duplicates)
