"""How documents travel between steps: each task writes one file, with a section for each partition.

A section is lines of `ID PLACE <tab> DOCUMENT`. They sort as bytes by id and then by rank, so that a step can order and
group them, and pass a document on, without parsing anything.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from io import BytesIO
from itertools import chain, groupby, pairwise
from operator import itemgetter
from typing import IO, TypeVar

import orjson
from xxhash import xxh3_64

from cerif_crosswalk.store.base import Blob, Store

Key = TypeVar("Key")

Place = tuple[int, int, int, str]
"""Where a record came from: its rank, table, row and label."""

RECORDS_A_ROW = 2**16
"""A rank is a row's position times this, plus the record's number among those that the row gave."""

ID = slice(32)
AFTER_ID = slice(32, None)
_RANK = slice(32, 44)
_PREFIXES = 16**4
_LINES_A_WRITE = 200
# S3 copies only parts of 5 MiB or more.
_SERIES_BLOB_BYTES = 12 * 2**20


def line_of(id_: str, place: Place, document: object) -> bytes:
    return b"%b%012d%b\t%b\n" % (id_.encode(), place[0], orjson.dumps(place), orjson.dumps(document))


def rank_in(line: bytes) -> int:
    return int(line[_RANK])


def place_in(head: bytes) -> Place:
    """A line's head is all that stands before its tab."""
    return places_in([head])[0]


def places_in(heads: list[bytes]) -> list[Place]:
    places: list[Place] = orjson.loads(b"[%b]" % b",".join([head[_RANK.stop :] for head in heads]))
    return places


def read_lines(store: Store, blobs: Sequence[Blob]) -> Iterator[bytes]:
    return chain.from_iterable(map(BytesIO, store.get_blobs(blobs)))


def by_id(lines: Iterable[bytes]) -> Iterator[tuple[bytes, Iterator[bytes]]]:
    return groupby(lines, itemgetter(ID))


def partition_of(id_: str, partitions: int) -> int:
    """Partitions are ranges of ids, so the output is in one order however many there are."""
    return int(id_[:4], 16) * partitions >> 16


def id_range(partition: int, partitions: int) -> tuple[str, str]:
    """The bounds between which a partition's ids sort, the upper one excluded."""
    low, high = (-(-number * _PREFIXES // partitions) for number in (partition, partition + 1))
    return f"{low:04x}", f"{high:04x}" if high < _PREFIXES else "g"


class BlobFile:
    """A file that is written as a series of blobs."""

    def __init__(self, key: str, stream: IO[bytes]) -> None:
        self._key = key
        self._stream = stream
        self._start = 0
        self._checksum = xxh3_64()
        self.uncut = 0
        """How many bytes have been written since the last blob."""

    def write(self, piece: bytes) -> None:
        self._checksum.update(piece)
        self.uncut += self._stream.write(piece)

    def cut(self) -> Blob:
        """Makes a blob of what has been written since the last."""
        blob = Blob(self._key, self._start, self.uncut, self._checksum.hexdigest())
        self._start, self.uncut = self._start + self.uncut, 0
        self._checksum.reset()
        return blob

    def add(self, content: bytes) -> Blob:
        self.write(content)
        return self.cut()

    def add_sections(self, sections: Iterable[tuple[Key, bytes]]) -> dict[Key, Blob]:
        return {key: self.add(content) for key, content in sections}

    def add_partitioned(self, lines: list[bytes], partitions: int) -> dict[int, Blob]:
        """Sorts the lines, and writes a section for each partition that has any."""
        lines.sort()
        ends = (bisect_left(lines, id_range(number, partitions)[1].encode()) for number in range(partitions))
        sections = {}
        for number, (start, end) in enumerate(pairwise([0, *ends])):
            for at in range(start, end, _LINES_A_WRITE):
                self.write(b"".join(lines[at : min(end, at + _LINES_A_WRITE)]))
            if start < end:
                sections[number] = self.cut()
        return sections


@contextmanager
def blob_file(store: Store, key: str) -> Iterator[BlobFile]:
    with store.writer(key) as stream:
        yield BlobFile(key, stream)


def gather(outputs: Iterable[Mapping[int, Blob]]) -> defaultdict[int, list[Blob]]:
    """Turns the sections of each task into the sections for each partition."""
    gathered: defaultdict[int, list[Blob]] = defaultdict(list)
    for sections in outputs:
        for partition, blob in sections.items():
            gathered[partition].append(blob)
    return gathered


class Series:
    """The start of a file, in blobs of some megabytes: few to request, and small enough to read one at a time."""

    def __init__(self, file: BlobFile) -> None:
        self._file = file
        self._blobs: list[Blob] = []

    def add(self, piece: bytes) -> None:
        self._file.write(piece)
        if self._file.uncut >= _SERIES_BLOB_BYTES:
            self._blobs.append(self._file.cut())

    def blobs(self) -> list[Blob]:
        if self._file.uncut:
            self._blobs.append(self._file.cut())
        return self._blobs
