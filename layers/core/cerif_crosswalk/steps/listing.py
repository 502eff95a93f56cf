"""Findings and rule results: made in any order by many tasks, and read back in the order of the sources."""

import csv
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, islice
from operator import itemgetter
from types import SimpleNamespace
from typing import Any

import orjson

from cerif_crosswalk.findings import Note
from cerif_crosswalk.steps.shuffle import RECORDS_A_ROW, Place, gather
from cerif_crosswalk.store.base import Blob, Store
from cerif_crosswalk.values.cells import as_text

# One span of the records is sorted at a time, which keeps memory flat.
_SPAN = 20_000 * RECORDS_A_ROW


class Listing:
    """Lines of `(table, row, rank, label, *cells)`."""

    def __init__(self) -> None:
        self._spans: defaultdict[int, list[tuple[Any, ...]]] = defaultdict(list)

    def add(self, place: Place, cells: Sequence[object]) -> None:
        rank, table, row, label = place
        self._spans[rank // _SPAN].append((table, row, rank, label, *cells))

    def note(self, place: Place, notes: Iterable[Note]) -> None:
        for note in notes:
            self.add(place, note)

    def sections(self) -> Iterator[tuple[int, bytes]]:
        return _sections(self._spans)


class CsvListing:
    """Lines of a CSV file, each of which starts with its record's file, row and label. A rank stands before each."""

    def __init__(self, files: Sequence[str]) -> None:
        self._files = [*map(as_text, files)]
        self._spans: defaultdict[int, list[str]] = defaultdict(list)
        self._line_of = _line_maker()
        self._ending_of = lru_cache(maxsize=1024)(_line_maker())

    def add(self, place: Place, cells: tuple[object, ...]) -> None:
        rank, table, row, label = place
        start = self._line_of((self._files[table], row, as_text(label)))
        self._spans[rank // _SPAN].append(f"{rank:012}{start[:-2]},{self._ending_of(cells)}")

    def sections(self) -> Iterator[tuple[int, bytes]]:
        return _sections(self._spans)


def read_listing(store: Store, outputs: Iterable[Mapping[int, Blob]]) -> Iterator[list[Any]]:
    for lines in _spans_in(store, outputs):
        yield from sorted(lines)


def join_csv(store: Store, key: str, header: Sequence[str], outputs: Iterable[Mapping[int, Blob]]) -> None:
    """Writes the lines of CSV listings by record. Those of one record stay in the order in which they were made."""
    with store.writer(key) as file:
        file.write(_line_maker()(header).encode())
        for lines in _spans_in(store, outputs):
            lines.sort(key=itemgetter(slice(12)))
            file.write("".join(map(itemgetter(slice(12, None)), lines)).encode())


def write_csv(store: Store, key: str, header: Sequence[str], rows: Iterator[Sequence[Any]]) -> None:
    lines = map(_line_maker(), chain([header], rows))
    with store.writer(key) as file:
        while batch := "".join(islice(lines, 5_000)):
            file.write(batch.encode())


def _line_maker() -> Callable[[Iterable[object]], str]:
    """A CSV writer returns whatever its file's `write` does."""
    return csv.writer(SimpleNamespace(write=str)).writerow


def _sections(spans: Mapping[int, Sequence[object]]) -> Iterator[tuple[int, bytes]]:
    return ((span, orjson.dumps(lines)) for span, lines in sorted(spans.items()))


def _spans_in(store: Store, outputs: Iterable[Mapping[int, Blob]]) -> Iterator[list[Any]]:
    for _, blobs in sorted(gather(outputs).items()):
        yield [*chain.from_iterable(map(orjson.loads, store.get_blobs(blobs)))]
