"""Fields that link to other entities: how many a row gives, and from which items or pieces."""

from collections import Counter
from collections.abc import Callable
from operator import itemgetter
from typing import Any

import orjson

from cerif_crosswalk.cdm.entities import Document
from cerif_crosswalk.cdm.fields import FieldSpec
from cerif_crosswalk.cdm.names import split_names
from cerif_crosswalk.config.node import Node
from cerif_crosswalk.mapping.builder import SPECS, check_names, cutter_of
from cerif_crosswalk.mapping.cells import cut_text
from cerif_crosswalk.mapping.context import Site
from cerif_crosswalk.mapping.conventions import Survey
from cerif_crosswalk.mapping.expressions import FORMS, compile_value
from cerif_crosswalk.mapping.field_values import Reader, first_of, is_either, unpacked
from cerif_crosswalk.mapping.kinds import OUTPUT, build_linked, default_kind
from cerif_crosswalk.mapping.memos import Value
from cerif_crosswalk.mapping.model import children, is_enabled, text_of
from cerif_crosswalk.mapping.operations import cutter_named
from cerif_crosswalk.mapping.paths import Items, texts
from cerif_crosswalk.mapping.pieces import Pairing
from cerif_crosswalk.mapping.scope import NOTHING, ItemScope, PieceScope, Row, Source
from cerif_crosswalk.mapping.written import Fields, Written, overlay

MAX_LINKS_DEEP = 8

_DIRECTIVES = ("each", "split", "share", "when", "where", "enabled")
_PEOPLE = ("authors", "editors")
_MAIN_FIELDS = {"person": "name", "orgunit": "name", "funding": "reference", "": "value"}
_OWN_TO_ONE = ("orcid", "staff_id", "scopus_author_id", "researcher_id", "source_id", "doi", "amount")


def compile_link(written: Written, spec: FieldSpec, site: Site) -> Reader | None:
    if site.field.count(".") >= MAX_LINKS_DEEP:
        raise written.node.error(f"links may nest {MAX_LINKS_DEEP} deep.")
    reads = site.scope.reads
    first_read = len(reads)
    if not (link := _entities(written, spec, site)):
        return None
    get = link.get
    read: Callable[[Row], object] = get if spec.many else lambda row: (entities := get(row)) and entities[0]
    cells = dict.fromkeys(reads[first_read:])
    # Lists of authors seldom repeat as a whole; journals, publishers and grants do.
    if cells and None not in cells and spec.name not in _PEOPLE:
        read = _memoised(read, itemgetter(*cells), site)
    return Reader(read, link.columns)


def _memoised(read: Callable[[Row], Value], key_of: Callable[[Row], Any], site: Site) -> Callable[[Row], Value]:
    memo = site.link_memo(read)

    def recall(row: Row) -> Value:
        found = memo.get(key := key_of(row))
        return memo.remember(key, row) if found is None else found

    return recall


def _entities(written: Written, spec: FieldSpec, site: Site) -> Source | None:
    node = written.node
    keys = node.data.keys() if isinstance(node.data, dict) else set()
    if node.data is not None and not is_enabled(node):
        return None
    if isinstance(node.data, list):
        return _several(node, written, spec, site, is_first=not spec.many)
    if "first" in keys and keys <= {"first", "when", "enabled"}:
        link = _several(node["first"], written, spec, site, is_first=True)
        return _when(link, node["when"], site) if link and "when" in keys else link
    if isinstance(node.data, str) or (spec.kinds and keys & FORMS.keys()):
        fields = {_main_field(spec.kinds[0] if spec.kinds else ""): Written(node)}
    else:
        fields = overlay({}, [node] if node.data is not None else [])
    fields = overlay(fields, written.refinements)
    directives = {name: fields.pop(name).node for name in _DIRECTIVES if name in fields}
    directives = {name: each for name, each in directives.items() if each.data is not None}
    tables = [SPECS[kind] for kind in spec.kinds] or [spec.parts]
    check_names(fields, tables, f"'{site.field}'", [*_DIRECTIVES, *(["kind"] if spec.kinds else [])])
    if "enabled" in directives and not is_enabled(node.holding({"enabled": directives["enabled"].data})):
        return None
    link = _Link(spec, fields, directives).compile(site)
    return _when(link, directives["when"], site) if link and "when" in directives else link


def _main_field(kind: str) -> str:
    return _MAIN_FIELDS.get(kind, "title")


def _several(node: Node, written: Written, spec: FieldSpec, site: Site, *, is_first: bool) -> Source | None:
    links = [link for each in children(node) if (link := _entities(written._replace(node=each), spec, site))]
    if len(links) < 2:
        return links[0] if links else None
    getters = [link.get for link in links]
    get = first_of(getters) if is_first else lambda row: [entity for each in getters for entity in each(row)]
    return Source(get, tuple(column for link in links for column in link.columns))


def _when(link: Source, condition: Node, site: Site) -> Source:
    get, passes = link.get, site.condition(condition)
    return Source(lambda row: get(row) if passes(row) else [], link.columns)


class _Link:
    def __init__(self, spec: FieldSpec, fields: Fields, directives: dict[str, Node]) -> None:
        self._spec = spec
        self._fields = fields
        self._directives = directives
        kind = default_kind(spec, fields) if spec.kinds else ""
        self._kind = "publication" if kind == OUTPUT else kind
        main = _main_field(self._kind)
        self._main = main if main in fields else next((name for name in fields if name != "kind"), "")
        main_spec = (SPECS.get(self._kind) or spec.parts).get(self._main)
        self._cutter = cutter_of(main_spec, self._kind) if main_spec else None
        self._names_many = (
            spec.many
            and self._main in (main, "group_name")
            and (self._kind in ("person", "funding", "") or fields.keys() <= {self._main, "kind"})
        )
        """Whether several values of the main field mean several entities."""

    def compile(self, site: Site) -> Source | None:
        return self._for_each(site) if "each" in self._directives else self._from_row(site)

    def _for_each(self, site: Site) -> Source | None:
        items = compile_value(self._directives["each"], site)
        scope = ItemScope(site.scope, items.columns)
        if items is NOTHING or not (link := self._from_row(site.within(scope))):
            return None
        get_items, get = items.get, link.get
        if not scope.reads_record:
            get = _memoised(get, lambda row: orjson.dumps(row[0]).decode(), site)  # orjson's bytes each hold 4 KB.

        def for_each(row: Row) -> Items:
            entities: Items = []
            for item in get_items(row):
                entities += get((item, row))
            return entities

        return Source(for_each, link.columns)

    def _from_row(self, site: Site) -> Source | None:
        if "split" in self._directives:
            return self._for_pieces(site)
        may_be_packed = self._names_many or (self._spec.many and self._kind == "person" and self._cutter)
        if may_be_packed and any(source.cell is not None for source in self._main_sources(site)):
            return self._for_pieces(site)
        return self._plain(site)

    def _main_sources(self, site: Site) -> list[Source]:
        node = self._fields[self._main].node
        alternatives = children(node["either"] if is_either(node) else node)
        sources = [compile_value(each, site.below(self._main, self._cutter)) for each in alternatives]
        return [source for source in sources if source is not NOTHING]

    def _for_pieces(self, site: Site) -> Source | None:
        scope = PieceScope(site.scope)
        inner = site.within(scope)
        if self._cutter and not self._main_sources(inner):
            return None
        leads = max(1, len(scope.lists))
        if isinstance(site.context.notation, Survey) and self._kind == "person":
            return _surveyed([source for source, _ in scope.lists.values()], site.context.notation)
        if not (link := self._plain(inner)) or not scope.lists:
            return link
        split = self._directives.get("split")
        cutter = cutter_named(split) if split else split_names
        pair = Pairing(scope, leads, None if cutter is split_names else cutter, self._shared(site), site).pair
        get = link.get
        is_closed = not scope.reads_record
        # Any other link is remembered whole. A name alone is cheap to read again, and most never come again.
        is_remembered = is_closed and self._spec.name in _PEOPLE and len(scope.lists) > leads
        # As a key, one string takes half the memory of several.
        recall = _memoised(lambda pieces: tuple(get(pieces)), "\0".join, site)

        def for_pieces(row: Row) -> Items:
            entities: Items = []
            for pieces in pair(row):
                if is_remembered and (pieces[-1] or any(pieces[leads:])):
                    entities += recall(pieces)
                else:
                    entities += get(pieces if is_closed else (*pieces, row))
            return entities

        return Source(for_pieces, link.columns)

    def _shared(self, site: Site) -> set[str]:
        if "share" in self._directives:
            names = children(self._directives["share"])
            return {column for name in names for column in site.find(text_of(name), name).columns}
        # One funder, or one currency, may stand for several grants.
        shared = (f"{site.field}.funders", f"{site.field}.currency")
        return {column for column, fields in site.context.mapped.items() if any(f.startswith(shared) for f in fields)}

    def _plain(self, site: Site) -> Source | None:
        """One entity, or one for each value of the main field."""
        sources = self._main_sources(site) if self._names_many else []
        is_packed = self._kind == "funding" or any(source.cell is None for source in sources)
        current: Items = []  # The one value that the entity being built is to read.
        given = {}
        if sources and is_packed and not is_either(self._fields[self._main].node):
            columns = tuple(column for source in sources for column in source.columns)
            given[self._main] = Source(lambda row: current, columns)
        if not (builder := build_linked(self._spec, self._fields, given, site, compile_link)):
            return None
        build = builder.build
        get_values = first_of([unpacked(source, self._cutter or cut_text).get for source in sources])

        def for_values(row: Row) -> Items:
            entities = []
            for text in texts(get_values(row)) or [""]:
                current[:] = [text] if text else []
                if entity := build(row):
                    entities.append(entity)
            return _without_shared_identifiers(entities, site) if len(entities) > 1 else entities

        link = Source(for_values if given else lambda row: [each] if (each := build(row)) else [], builder.columns)
        return _when(link, self._directives["where"], site) if "where" in self._directives else link


def _surveyed(name_lists: list[Source], survey: Survey) -> Source:
    observers = [(source.get, survey.names_observer(source.label)) for source in name_lists]

    def observe_all(row: Row) -> Items:
        for get, observe in observers:
            for text in texts(get(row)):
                observe(text)
        return []

    return Source(observe_all, tuple(column for source in name_lists for column in source.columns))


def _without_shared_identifiers(entities: list[Document], site: Site) -> list[Document]:
    """What came to two entities of one list can belong to only one of them, and nothing says which."""
    for name in _OWN_TO_ONE:
        counts = Counter(entity[name] for entity in entities if name in entity)
        for value in (value for value, count in counts.items() if count > 1):
            site.below(name).warn("ambiguous-owner", f"Left out: it could belong to any of {counts[value]}.", value, "")
            entities = [
                {key: content for key, content in entity.items() if key != name}
                if entity.get(name) == value
                else entity
                for entity in entities
            ]
    return entities
