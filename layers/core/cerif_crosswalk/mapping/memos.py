"""What a mapper remembers, so that a value or a linked entity that recurs is worked out once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from cerif_crosswalk.findings import Note

Key = TypeVar("Key")
Value = TypeVar("Value")

_VALUES = 20_000
_LINK_BYTES = 200 * 2**20
_BYTES_A_LINK, _BYTES_A_CHARACTER = 480, 3


class Memo(dict[Key, Value]):
    """A bounded cache. A result that came with notes is not kept, so that every record gets its own."""

    __slots__ = ("_compute", "_notes")

    def __init__(self, compute: Callable[[Key], Value], notes: list[Note]) -> None:
        self._compute = compute
        self._notes = notes

    def __missing__(self, key: Key) -> Value:
        noted = len(self._notes)
        value = self._compute(key)
        if len(self._notes) == noted:
            if len(self) >= _VALUES:
                self.clear()
            self[key] = value
        return value


@dataclass
class Room:
    """What the link memos of one mapper may still take, in bytes."""

    left: int = _LINK_BYTES


class LinkMemo(dict[Sequence[str], Value]):
    """Like `Memo`, for what a link makes of some cells. Once there is no room, it keeps those that it has."""

    __slots__ = ("_build", "_notes", "_room")

    def __init__(self, build: Callable[[Any], Value], notes: list[Note], room: Room) -> None:
        self._build = build
        self._notes = notes
        self._room = room

    def remember(self, cells: Sequence[str], row: Any) -> Value:
        """What is built from the row, which depends on these cells of it alone."""
        noted = len(self._notes)
        content = self._build(row)
        if len(self._notes) == noted and self._room.left > 0:
            self._room.left -= _BYTES_A_LINK + _BYTES_A_CHARACTER * (
                len(cells) if isinstance(cells, str) else sum(map(len, cells))
            )
            self[cells] = content
        return content
