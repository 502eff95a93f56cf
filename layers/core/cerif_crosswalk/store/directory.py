"""A store in a directory, for local runs."""

import hashlib
import io
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from cerif_crosswalk.store.base import MissingError, Store


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """A temporary path beside the target, which takes the target's place if the block succeeds."""
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        yield partial
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


class _InBlocks(io.FileIO):
    """Linux caches a write in pages as large as the write. Small ones can reuse those of any discarded file."""

    def write(self, content: Any, /) -> int:
        return super().write(memoryview(content)[: 2**15])


class DirectoryStore(Store):
    read_ahead = 1

    def __init__(self, root: Path) -> None:
        self.root = root

    def open(self, key: str) -> IO[bytes]:
        try:
            return (self.root / key).open("rb")
        except FileNotFoundError:
            raise MissingError(f"The file {key} is missing from {self.root}.") from None

    def get_range(self, key: str, start: int, size: int) -> bytes:
        with self.open(key) as stream:
            stream.seek(start)
            return stream.read(size)

    def put(self, key: str, content: bytes) -> None:
        with self.writer(key) as stream:
            stream.write(content)

    @contextmanager
    def writer(self, key: str) -> Iterator[IO[bytes]]:
        with replacing(self.root / key) as partial, io.BufferedWriter(_InBlocks(partial, "w")) as stream:
            yield stream

    def get_tagged(self, key: str) -> tuple[bytes, str] | None:
        try:
            content = self.get(key)
        except MissingError:
            return None
        return content, hashlib.sha256(content).hexdigest()

    def put_if(self, key: str, content: bytes, tag: str | None) -> bool:
        from filelock import FileLock  # It imports asyncio, which most runs never need.

        self.root.mkdir(parents=True, exist_ok=True)
        with FileLock(self.root / ".lock"):
            current = self.get_tagged(key)
            if (current[1] if current else None) != tag:
                return False
            self.put(key, content)
            return True

    def put_new(self, key: str, content: bytes) -> None:
        if not (self.root / key).exists():
            self.put(key, content)

    def keys(self, prefix: str) -> Iterator[str]:
        files = (path for path in (self.root / prefix).rglob("*") if path.is_file() and not path.match(".*.part"))
        return iter(sorted(path.relative_to(self.root).as_posix() for path in files))

    def folders(self, prefix: str) -> Iterator[str]:
        return iter(sorted(path.name for path in (self.root / prefix).glob("*") if path.is_dir()))

    def delete(self, prefix: str) -> None:
        shutil.rmtree(self.root / prefix, ignore_errors=True)

    def hand_out(self, key: str, target: Path) -> None:
        with replacing(target) as partial:
            shutil.move(self.root / key, partial)

    def download(self, key: str, target: Path) -> None:
        with replacing(target) as partial:
            shutil.copyfile(self.root / key, partial)


class FrugalDirectoryStore(DirectoryStore):
    """Frees the disk as a run goes on. That suits only a runner that never repeats a task which has begun its work."""

    def discard(self, key: str) -> None:
        (self.root / key).unlink(missing_ok=True)
