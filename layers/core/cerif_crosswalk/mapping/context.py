"""What the parts of a mapping share while it is compiled and while it runs."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar

from cerif_crosswalk.config.node import Node
from cerif_crosswalk.errors import InputError, did_you_mean
from cerif_crosswalk.findings import Note
from cerif_crosswalk.mapping.conventions import Notation
from cerif_crosswalk.mapping.definition import Definition, Library
from cerif_crosswalk.mapping.memos import LinkMemo, Memo, Room
from cerif_crosswalk.mapping.paths import texts
from cerif_crosswalk.mapping.scope import NOTHING, Cutter, Row, Scope, Source
from cerif_crosswalk.rules.conditions import compile_condition

Value = TypeVar("Value")


@dataclass
class Context:
    """One for each compiled mapping, which is therefore not for two threads at once."""

    library: Library
    notation: Notation
    data_name: str = ""
    """The file that is being mapped. Empty while the mapping is only checked."""
    mapped: dict[str, dict[str, None]] = field(default_factory=dict)
    """For each column, the fields that it fills."""
    required: dict[str, str] = field(default_factory=dict)
    """The columns that must exist, and where the mapping names them."""
    inputs: set[str] = field(default_factory=set)
    """Those of them that sub-mappings need."""
    room: Room = field(default_factory=Room)

    notes: list[Note] = field(default_factory=list)
    """On the record that is being mapped; so are the next three."""
    stray_links: list[str] = field(default_factory=list)
    dropped: str = ""
    withdrawn: str = ""


@dataclass(frozen=True)
class Site:
    """The point in a mapping that is being compiled."""

    context: Context
    definition: Definition
    scope: Scope
    field: str = ""
    """The CDM field that is being filled, as a path such as `authors.orcid`."""
    cutter: Cutter | None = None

    def below(self, name: str, cutter: Cutter | None = None) -> Self:
        return replace(self, field=f"{self.field}.{name}" if self.field else name, cutter=cutter)

    def within(self, scope: Scope) -> Self:
        return replace(self, scope=scope)

    def find(self, name: str, node: Node) -> Source:
        with node.blamed():
            source = self.scope.find(name, self.cutter)
        is_required = node.file not in self.context.library.lenient_files
        if source:
            for column in source.columns:
                self.context.mapped.setdefault(column, {})
                if is_required and column == name and not self.definition.is_sub_mapping:
                    self.context.required.setdefault(name, node.where())
            return source
        if is_required:
            raise self.missing(f"there is no column '{name}'", name, node)
        return NOTHING

    def missing(self, problem: str, name: str, node: Node) -> Exception:
        hint = did_you_mean(name, self.scope.names())
        if data_name := self.context.data_name:
            return InputError(f"{node.where()}: {problem} in {data_name}.{hint}")
        return node.error(f"{problem} at this point.{hint}")

    def fills(self, source: Source) -> None:
        for column in source.columns:
            self.context.mapped.setdefault(column, {})[self.field] = None

    def condition(self, node: Node) -> Callable[[Row], bool]:
        def getter(name: str) -> Callable[[Row], Any]:
            get = self.find(name, node).get

            def value(row: Row) -> Any:
                items = get(row)
                if items and type(items[0]) is dict:
                    items = texts(items) or items
                return items[0] if len(items) == 1 else items or None

            return value

        return compile_condition(node, getter, self.context.library.folder)

    def warn(self, rule: str, message: str, value: str, column: str) -> None:
        self.context.notes.append(Note("warning", rule, message, self.field, value, column))

    def remembered(self, compute: Callable[[str], Value]) -> Callable[[str], Value]:
        return Memo(compute, self.context.notes).__getitem__

    def link_memo(self, build: Callable[[Row], Value]) -> LinkMemo[Value]:
        return LinkMemo(build, self.context.notes, self.context.room)
