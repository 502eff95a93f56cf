"""A partition's accepted records. They are stored as `cdm.jsonl` has them, so that the store can join it."""

from collections.abc import Iterator

import orjson

from cerif_crosswalk.cdm.entities import CDM_VERSION, Document
from cerif_crosswalk.steps.shuffle import BlobFile, Series, read_lines
from cerif_crosswalk.steps.tallies import Accepted
from cerif_crosswalk.store.base import Store

_OPENING = b'{"cdm_version":%d,' % CDM_VERSION
_LINES_A_WRITE = 100


class AcceptedWriter:
    def __init__(self, file: BlobFile) -> None:
        self._file = file
        self._documents = Series(file)
        self._heads: list[bytes] = []
        self._unwritten = [b""]

    def add(self, head: bytes, record: Document, text: bytes = b"") -> None:
        """In order of id. `text` is the rest of the record's line, if the record has not changed since."""
        self._heads.append(head)
        self._unwritten.append((text or orjson.dumps(record, None, orjson.OPT_APPEND_NEWLINE))[1:])
        if len(self._unwritten) > _LINES_A_WRITE:
            self._write()

    def finish(self) -> Accepted:
        self._write()
        return Accepted(documents=self._documents.blobs(), heads=self._file.add(b"\n".join(self._heads)))

    def _write(self) -> None:
        self._documents.add(_OPENING.join(self._unwritten))
        del self._unwritten[1:]


def heads_of(store: Store, accepted: Accepted) -> list[bytes]:
    return store.get_blob(accepted.heads).splitlines()


def read_accepted(store: Store, accepted: Accepted) -> Iterator[tuple[bytes, Document]]:
    documents = map(orjson.loads, read_lines(store, accepted.documents))
    for head, document in zip(heads_of(store, accepted), documents, strict=True):
        del document["cdm_version"]
        yield head, document
