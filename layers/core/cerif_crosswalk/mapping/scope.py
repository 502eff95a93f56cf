"""What a name means at a point in a mapping: a table's cell, a path in a record, or a value that a step has set."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from operator import itemgetter
from typing import Any, Protocol, Self

from cerif_crosswalk.cdm.text import fold
from cerif_crosswalk.mapping.paths import Items, compile_path, first_key, items_of

Row = Sequence[Any]
"""A table's cells, or a record alone, followed by the values that steps have set."""

Getter = Callable[[Row], Items]
Cutter = Callable[[str], list[str]]


@dataclass(frozen=True)
class Source:
    """A compiled value."""

    get: Getter
    columns: tuple[str, ...] = ()
    """The columns or paths that it comes from. A constant has none."""
    cell: int | None = None
    """Its place in the row, if it is simply the text there."""

    @property
    def label(self) -> str:
        return " / ".join(self.columns)

    def then(self, change: Callable[[Items], Items]) -> Self:
        """With a change applied to whatever is found."""
        get = self.get
        return replace(self, get=lambda row: (items := get(row)) and change(items), cell=None)


NOTHING = Source(lambda row: [])


def cell_source(index: int, columns: tuple[str, ...]) -> Source:
    return Source(lambda row: [text] if (text := row[index].strip()) else [], columns, index)


class Scope(Protocol):
    reads: list[int | None]
    """For each name found so far, its cell, or None if it is more than a cell. Links are memoised on their cells."""

    def find(self, name: str, cutter: Cutter | None) -> Source | None:
        """`cutter` is how the field that is asking would cut a list that is packed into a cell."""

    def names(self) -> list[str]: ...


class RowScope:
    """A whole row or record, or the inputs of a sub-mapping."""

    def __init__(self, columns: Sequence[str] | None) -> None:
        self.is_record = self._open = columns is None
        self.width = 1 if columns is None else len(columns)
        self.reads: list[int | None] = []
        self.asked: dict[str, None] = {}
        """The names that were looked for in the record itself."""
        self._sources = {name: cell_source(index, (name,)) for index, name in enumerate(columns or ())}
        self._hidden: set[str] = set()

    def names(self) -> list[str]:
        return list(self._sources)

    def find(self, name: str, cutter: Cutter | None = None) -> Source | None:
        name = name.removeprefix("$.")
        source = self._resolve(name)
        if source:
            self.reads.append(source.cell)
        return source

    def _resolve(self, name: str) -> Source | None:
        if known := self._spelling(name):
            return self._sources[known]
        key = first_key(name)
        if (known := self._spelling(key)) and self._sources[known].cell is None:
            return self._sources[known].then(compile_path(name[len(key) :]))
        if not (self.shows(key) and self.shows(name)):
            return None
        self.asked[name] = None
        if key == name:
            return Source(lambda row: items_of(row[0][name]) if name in row[0] else [], (name,))
        follow = compile_path(name)
        return Source(lambda row: items_of(row[0][name]) if name in row[0] else follow(row[:1]), (name,))  # type: ignore[arg-type]

    def shows(self, key: str) -> bool:
        """Whether the steps have left this key of the record in view."""
        return self._open and key not in self._hidden

    def _spelling(self, name: str) -> str | None:
        if name in self._sources:
            return name
        folded = "" if self.is_record else fold(name)
        return next((known for known in self._sources if fold(known) == folded), None) if folded else None

    def add(self, name: str, columns: tuple[str, ...]) -> None:
        """Names the value that the step being compiled appends to each row."""
        self.rename(name, Source(itemgetter(self.width), columns))
        self.width += 1

    def rename(self, name: str, source: Source) -> None:
        self.remove(name)
        self._sources[name] = source

    def remove(self, name: str) -> None:
        self._sources.pop(self._spelling(name) or name, None)
        self._hidden.add(name)

    def select(self, sources: dict[str, Source]) -> None:
        self._sources = sources
        self._open = False


class AnyColumns(RowScope):
    """Stands in for the data while a mapping is checked, before any is read."""

    def __init__(self) -> None:
        super().__init__(None)

    def _resolve(self, name: str) -> Source | None:
        if not self._open:
            spelt = {fold(known): source for known, source in self._sources.items()}
            return spelt.get(fold(name)) or spelt.get(fold(first_key(name)))
        if name not in self._sources:
            self.asked[name] = None
        return replace(NOTHING, columns=(name,))


class _InnerScope:
    """The last member of its rows is the row of the scope around it."""

    def __init__(self, parent: Scope) -> None:
        self.parent = parent
        self.reads: list[int | None] = []
        self.reads_record = False

    def names(self) -> list[str]:
        return self.parent.names()

    def _from_record(self, name: str) -> Source | None:
        if not (source := self.parent.find(name, None)):
            return None
        self.reads.append(None)
        self.reads_record = True
        get = source.get
        return Source(lambda row: get(row[-1]), source.columns)


class ItemScope(_InnerScope):
    """One item of a list. Its rows are (item, outer row)."""

    def __init__(self, parent: Scope, columns: tuple[str, ...]) -> None:
        super().__init__(parent)
        self._columns = columns

    def find(self, name: str, cutter: Cutter | None) -> Source | None:
        if name.startswith("$."):
            return self._from_record(name)
        self.reads.append(None)
        if name == ".":
            return Source(lambda row: [row[0]], self._columns)
        columns = tuple(f"{column}.{name}" for column in self._columns)
        if first_key(name) == name != "#text":
            return Source(
                lambda row: items_of(row[0][name]) if type(row[0]) is dict and name in row[0] else [], columns
            )
        follow = compile_path(name)
        return Source(lambda row: follow([row[0]]), columns)


class PieceScope(_InnerScope):
    """One piece from each of several parallel lists. Its rows are (piece, piece..., outer row)."""

    def __init__(self, parent: Scope) -> None:
        super().__init__(parent)
        self.lists: dict[str, tuple[Source, Cutter | None]] = {}

    def find(self, name: str, cutter: Cutter | None) -> Source | None:
        if name.startswith("$."):
            return self._from_record(name)
        if name not in self.lists:
            if not (whole := self.parent.find(name, cutter)):
                return None
            self.lists[name] = whole, cutter
        index = list(self.lists).index(name)
        self.reads.append(index)
        return cell_source(index, self.lists[name][0].columns)
