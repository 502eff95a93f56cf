"""Parallel lists, such as the columns Authors and ORCIDs: cut, and paired by place only where that is safe."""

from collections.abc import Callable, Iterable

from cerif_crosswalk.cdm.names import is_one_or_two, split_names
from cerif_crosswalk.cdm.text import is_placeholder
from cerif_crosswalk.mapping.cells import cut_identifiers, cut_text
from cerif_crosswalk.mapping.context import Site
from cerif_crosswalk.mapping.paths import texts
from cerif_crosswalk.mapping.scope import Cutter, PieceScope, Row, Source

Pieces = tuple[str, ...]


class Pairing:
    """The first `leads` lists of the scope name the entities; the others must have a piece for each."""

    def __init__(self, scope: PieceScope, leads: int, cutter: Cutter | None, shared: set[str], site: Site) -> None:
        self._sources = [source for source, _ in scope.lists.values()]
        self._cutters = [cutter or own or cut_text for _, own in scope.lists.values()]
        self._cuts = [
            _cutting(source, _names_cutter(source.label, site) if cut is split_names else cut)
            for source, cut in zip(self._sources, self._cutters, strict=True)
        ]
        self._leads = leads
        self._shared = [not shared.isdisjoint(source.columns) for source in self._sources]
        self._site = site

    def pair(self, row: Row) -> Iterable[Pieces]:
        lists = [cut(row) for cut in self._cuts]
        count = len(lists[0])
        for pieces in lists:
            if len(pieces) != count:
                return self._align(lists, row)
        return zip(*lists)  # noqa: B905 - their lengths agree, and the keyword doubles the cost

    def _align(self, lists: list[list[str]], row: Row) -> list[Pieces]:
        filled = [index for index, pieces in enumerate(lists) if self._has_any(index, pieces)]
        if not filled:
            return []
        lead = filled[0]
        is_led = lead < self._leads
        if self._cutters[lead] is split_names and ";" in (names := self._whole(lead, row)):
            # A blank or an `Anonymous` holds a place, which the other lists may count.
            lists[lead] = [name for part in names.split(";") for name in split_names(f"{part};") or [""]]
        count = max((place for place, piece in enumerate(lists[lead], 1) if piece and is_led), default=1)
        unpaired = []
        for index, pieces in enumerate(lists):
            if index not in filled:
                lists[index] = [""] * count
            elif len(pieces) >= count and all(map(is_placeholder, pieces[count:])):
                lists[index] = pieces[:count]
            elif (count == 1 and self._cutters[index] is not cut_identifiers) or (
                self._shared[index] and not any(pieces[1:])
            ):
                lists[index] = [self._whole(index, row)] * count
            else:
                self._warn(index, len(pieces), lead, count, row)
                lists[index] = [""] * count
                if self._shared[index]:
                    unpaired.append(tuple(self._whole(at, row) if at == index else "" for at in range(len(lists))))
        return [*zip(*lists, strict=True), *unpaired]

    def _has_any(self, index: int, pieces: list[str]) -> bool:
        return any(pieces) if index < self._leads else not all(map(is_placeholder, pieces))

    def _whole(self, index: int, row: Row) -> str:
        return "; ".join(texts(self._sources[index].get(row)))

    def _warn(self, index: int, found: int, lead: int, count: int, row: Row) -> None:
        outcome = "Kept apart" if self._shared[index] else "Left out"
        message = (
            f"{outcome}: it lists {found} where '{self._sources[lead].label}' lists {count}, so they cannot be paired. "
            "Leave a gap between two semicolons for each that has none."
        )
        self._site.warn("unequal-lists", message, self._whole(index, row), self._sources[index].label)


def _names_cutter(column: str, site: Site) -> Cutter:
    """The rest of the column says whether `Ruiz Mora, Maria Jose` is one person or two."""
    comma = site.context.notation.comma_in_names(column)

    def cut(text: str) -> list[str]:
        names = split_names(text)
        if ";" in text or not is_one_or_two(text, names):
            return names
        if comma == "within":
            return [text]
        message = "Taken for two people. Put a semicolon between two names, or at the end of one."
        site.warn("ambiguous-names", message, text, column)
        return names

    return split_names if comma == "between" else cut


def _cutting(source: Source, cut: Cutter) -> Callable[[Row], list[str]]:
    get, index = source.get, source.cell
    if index is not None:
        return lambda row: [*map(str.strip, cut(row[index]))]
    # A list's items are its pieces already.
    return lambda row: [*map(str.strip, cut(items[0]))] if len(items := texts(get(row))) == 1 else items
