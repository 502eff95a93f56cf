"""What a step needs from a place to keep files."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from pathlib import Path
from typing import IO, NamedTuple

import xxhash

from cerif_crosswalk.errors import IntegrityError


class MissingError(IntegrityError):
    """No file has that key."""


class Blob(NamedTuple):
    """Bytes that one step wrote for another: a stretch of a file, with the checksum that proves it whole."""

    key: str
    start: int
    size: int
    checksum: str

    @classmethod
    def of(cls, key: str, content: bytes, start: int = 0) -> "Blob":
        return cls(key, start, len(content), xxhash.xxh3_64_hexdigest(content))


class Store(ABC):
    """Files by key. A write is whole or absent. A passing fault raises TransientError."""

    read_ahead = 0

    @abstractmethod
    def open(self, key: str) -> IO[bytes]:
        """The file as a stream, which need not be seekable. Raises MissingError."""

    @abstractmethod
    def get_range(self, key: str, start: int, size: int) -> bytes: ...

    @abstractmethod
    def put(self, key: str, content: bytes) -> None: ...

    @abstractmethod
    def writer(self, key: str) -> AbstractContextManager[IO[bytes]]:
        """A stream that becomes the file when the block ends without an error."""

    @abstractmethod
    def get_tagged(self, key: str) -> tuple[bytes, str] | None:
        """The content and a tag for `put_if`, or None if there is no such file."""

    @abstractmethod
    def put_if(self, key: str, content: bytes, tag: str | None) -> bool:
        """Writes only if the file still has that tag or, given None, does not exist. Says whether it wrote."""

    @abstractmethod
    def keys(self, prefix: str) -> Iterator[str]:
        """The keys under a prefix that ends in `/` (in S3, any prefix), sorted."""

    @abstractmethod
    def folders(self, prefix: str) -> Iterator[str]:
        """The names directly under a prefix that ends in `/` that have keys below them, sorted."""

    @abstractmethod
    def delete(self, prefix: str) -> None:
        """Removes everything under a prefix that ends in `/`."""

    @abstractmethod
    def download(self, key: str, target: Path) -> None: ...

    def discard(self, key: str) -> None:  # noqa: B027 - most stores have room, and let such files expire
        """Says that no later step reads the file. A run that is resumed writes it again, if it needs it."""

    def hand_out(self, key: str, target: Path) -> None:
        """Like `download`, for a file that the store need not keep."""
        self.download(key, target)

    def get(self, key: str) -> bytes:
        with self.open(key) as stream:
            return stream.read()

    def find(self, key: str) -> bytes | None:
        found = self.get_tagged(key)
        return found[0] if found else None

    def put_new(self, key: str, content: bytes) -> None:
        """Writes unless the file exists. Two that race must be content with either one's bytes."""
        self.put_if(key, content, None)

    def join(self, key: str, pieces: Iterable[tuple[bytes, Blob | None]]) -> None:
        """Writes the pieces as one file. A piece that is stored already names its blob, so that it need not be sent."""
        with self.writer(key) as stream:
            for content, _ in pieces:
                stream.write(content)

    def put_blob(self, key: str, content: bytes) -> Blob:
        self.put(key, content)
        return Blob.of(key, content)

    def get_blob(self, blob: Blob) -> bytes:
        content = self.get_range(blob.key, blob.start, blob.size) if blob.size else b""
        if Blob.of(blob.key, content, blob.start) != blob:
            raise IntegrityError(
                f"The run's file {blob.key} is damaged: it is not what was written. Run the job again."
            )
        return content

    def get_blobs(self, blobs: Sequence[Blob]) -> Iterator[bytes]:
        """A store that reads ahead overlaps the wait for each with the next few, and with the caller's work."""
        if not self.read_ahead or len(blobs) < 2:
            yield from map(self.get_blob, blobs)
            return
        with ThreadPoolExecutor(self.read_ahead) as threads:
            pending: deque[Future[bytes]] = deque()
            for blob in blobs:
                pending.append(threads.submit(self.get_blob, blob))
                if len(pending) > self.read_ahead:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
