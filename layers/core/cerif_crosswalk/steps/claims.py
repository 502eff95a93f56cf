"""The keys that a map task saw, in the form in which resolve can compare those of a whole run."""

from array import array
from collections.abc import Iterable, Iterator

import orjson
from xxhash import xxh3_64_intdigest

from cerif_crosswalk.cdm.entities import Document
from cerif_crosswalk.cdm.identity import Keys, guarded_title
from cerif_crosswalk.steps.shuffle import BlobFile, Place
from cerif_crosswalk.steps.tallies import ClaimFiles

# A claim's number is a record's rank, or has this bit set for a linked copy.
COPY = 2**63
BARE_LINK = 2**64 - 1
"""The number shared by all copies that have one key and no title to guard: the key says all there is to say."""


def hash_of(text: str) -> int:
    return xxh3_64_intdigest(text.encode())


def pairs(section: bytes) -> Iterator[tuple[int, int]]:
    """The hashes in a section, each with its claim's number."""
    numbers = iter(array("Q", section))
    return zip(numbers, numbers, strict=True)


class Claims:
    def __init__(self, slices: int) -> None:
        self._hashes = [array("Q") for _ in range(slices)]
        self._unique_values = [array("Q") for _ in range(slices)]
        self._records = bytearray()
        self._copies: dict[int, tuple[int, str, str, Keys]] = {}
        self._bare: set[str] = set()

    def add_record(self, place: Place, record: Document, keys: Keys) -> None:
        rank, table, row, _ = place
        details = rank, table, row, record["kind"], record.get("title", ""), keys
        self._records += orjson.dumps(details, None, orjson.OPT_APPEND_NEWLINE)
        _file(self._hashes, keys, rank)

    def add_copy(self, entity: Document, keys: Keys) -> None:
        title = guarded_title(entity, keys) if "title" in entity else ""
        if len(keys) == 1 and not title:
            self._bare.add(keys[0])
            return
        number = hash_of("\n".join([entity["kind"], title, *keys])) | COPY
        if number not in self._copies:
            self._copies[number] = number, entity["kind"], title, keys

    def add_unique_values(self, place: Place, values: Iterable[str]) -> None:
        _file(self._unique_values, values, place[0])

    def write(self, file: BlobFile) -> ClaimFiles:
        """Sorted, so that a task that runs twice writes the same bytes whatever its caches held."""
        copies = sorted(self._copies.values())
        for number, _, _, keys in copies:
            _file(self._hashes, keys, number)
        _file(self._hashes, sorted(self._bare), BARE_LINK)
        return ClaimFiles(
            hashes=file.add_sections(enumerate(map(bytes, self._hashes))),
            records=file.add(bytes(self._records)),
            copies=file.add(b"\n".join(map(orjson.dumps, copies))),
            unique_values=file.add_sections(enumerate(map(bytes, self._unique_values))),
        )


def _file(slices: list["array[int]"], texts: Iterable[str], number: int) -> None:
    for text in texts:
        digest = hash_of(text)
        slices[digest % len(slices)].extend((digest, number))
