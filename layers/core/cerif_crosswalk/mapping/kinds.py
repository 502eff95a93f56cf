"""Chooses the kind of a record or a linked entity, and builds it as that kind."""

from collections.abc import Callable
from functools import cache

from cerif_crosswalk.cdm.entities import MODELS, Document
from cerif_crosswalk.cdm.fields import FieldSpec
from cerif_crosswalk.cdm.text import fold
from cerif_crosswalk.cdm.vocabulary import PRODUCT_TYPES, PUBLICATION_TYPES
from cerif_crosswalk.config.node import Node
from cerif_crosswalk.findings import Note
from cerif_crosswalk.mapping.builder import SPECS, Build, Builder, Entity, LinkCompiler, check_names
from cerif_crosswalk.mapping.context import Site
from cerif_crosswalk.mapping.expressions import compile_value
from cerif_crosswalk.mapping.model import choice_of, entries
from cerif_crosswalk.mapping.paths import texts
from cerif_crosswalk.mapping.scope import NOTHING, Row, Source
from cerif_crosswalk.mapping.written import Fields, overlay

OUTPUT = "output"
OUTPUT_KINDS = ("publication", "product", "patent")

_SPELLINGS = {"organisation": "orgunit", "organization": "orgunit"}
_PATENT_TYPES = frozenset({"patent", "patents", "patentapplication", "grantedpatent"})


def kind_of_output(type_: str) -> str:
    if fold(type_) in _PATENT_TYPES:
        return "patent"
    for kind, terms in (("publication", PUBLICATION_TYPES), ("product", PRODUCT_TYPES)):
        try:
            terms.parse(type_)
        except ValueError:
            continue
        return kind
    return "publication"


def _chooser(
    node: Node | None, fields: Fields, allowed: tuple[str, ...], default: str, site: Site
) -> tuple[tuple[str, ...], Callable[[Row], str]]:
    """The kinds that can come out, the likeliest first, and a function that picks one."""
    if node and isinstance(node.data, str):
        default = choice_of(node, [*allowed, OUTPUT] if "product" in allowed else list(allowed))
    kinds: tuple[str, ...] = OUTPUT_KINDS if default == OUTPUT else (default,)
    types = (
        compile_value(fields["type"].node, site.below("type")) if default == OUTPUT and "type" in fields else NOTHING
    )
    by_default = _by_value(types, kind_of_output, lambda row: kinds[0], site)
    if not node or not node.data or isinstance(node.data, str):
        return kinds if types is not NOTHING else kinds[:1], by_default
    site = site.below("kind")
    source = compile_value(node, site)
    site.fills(source)

    def named(text: str) -> str:
        if (kind := _SPELLINGS.get(fold(text), fold(text))) in allowed:
            return kind
        if kind != OUTPUT:
            site.warn("invalid-kind", f"Not one of {', '.join(allowed)}: taken as {default}.", text, source.label)
        return ""

    return tuple(dict.fromkeys(kinds + allowed)), _by_value(source, named, by_default, site)


def _by_value(
    source: Source, kind_of: Callable[[str], str], otherwise: Callable[[Row], str], site: Site
) -> Callable[[Row], str]:
    if source is NOTHING:
        return otherwise
    get, index, known = source.get, source.cell, site.remembered(kind_of)
    if index is not None:
        return lambda row: ((text := row[index].strip()) and known(text)) or otherwise(row)
    return lambda row: ((values := texts(get(row))) and known(values[0])) or otherwise(row)


def _as_kind(fields: Fields, kind: str) -> Fields:
    if kind != "patent":
        return fields
    renamed = {"inventors": fields["authors"]} if "authors" in fields else {}
    return renamed | {name: written for name, written in fields.items() if name not in ("authors", "type")}


def default_kind(spec: FieldSpec, fields: Fields) -> str:
    if "product" in spec.kinds:
        return OUTPUT
    if spec.kinds[:2] != ("person", "orgunit"):
        return spec.kinds[0]
    is_person = spec.name in ("authors", "editors") or fields.keys() & {"family_name", "orcid", "staff_id"}
    return "person" if is_person else "orgunit"


def build_linked(
    spec: FieldSpec, fields: Fields, given: dict[str, Source], site: Site, compile_link: LinkCompiler
) -> Builder | None:
    fields = dict(fields)
    kind_node = fields.pop("kind").node if "kind" in fields else None

    def builder(kind: str) -> Builder | None:
        entity = Entity(kind, SPECS.get(kind) or spec.parts, site, compile_link)
        entity.add_all(_as_kind(fields, kind), given)
        if kind == "person" and "orgunit" in spec.kinds:
            group = Entity("orgunit", SPECS["orgunit"], site, compile_link)
            group.add_all(fields, given)
            entity.build_group = group.compile()
        return entity.builder()

    if not spec.kinds:
        return builder("")
    kinds, choose = _chooser(kind_node, fields, spec.kinds, default_kind(spec, fields), site)
    builders = {kind: found for kind in kinds if (found := builder(kind))}
    if len(kinds) == 1 or not builders:
        return builders.get(kinds[0])
    columns = tuple(column for each in builders.values() for column in each.columns)
    return Builder(lambda row: chosen.build(row) if (chosen := builders.get(choose(row))) else {}, columns)


def build_record(layers: list[Node], kind: Node | None, site: Site, link: LinkCompiler) -> Build:
    shared = overlay({}, layers)
    for_kind: dict[str, list[Node]] = {}
    for layer in site.definition.all("fields_for"):
        for name, node in entries(layer, list(MODELS)).items():
            check_names(overlay({}, [node]), [SPECS[name]], f"a {name}")
            for_kind.setdefault(name, []).append(node)
    kinds, choose = _chooser(kind, shared, tuple(MODELS), OUTPUT, site)
    # Without a column for the type, an output is a publication; its other fields are no mistake for that.
    named = OUTPUT_KINDS if len(kinds) == 1 and "type" in shared and (not kind or kind.data == OUTPUT) else kinds
    check_names(shared, [SPECS[each] for each in named], f"a {kinds[0]}")
    depth = {layer.file: index for index, layer in enumerate(site.definition.layers)}

    @cache
    def builder(chosen: str) -> Build:
        # An extension's `fields` beat the `fields_for` of what it extends.
        ordered = sorted(layers + for_kind.get(chosen, []), key=lambda layer: depth.get(layer.file, -1))
        fields = _as_kind(overlay({}, ordered), chosen)
        entity = Entity(chosen, SPECS[chosen], site, link)
        entity.add_all(fields, {})
        return _noting_losses(entity.compile(), chosen, fields, named, site, link)

    for each in dict.fromkeys([kinds[0], *for_kind]):
        builder(each)
    if len(kinds) == 1 or (site.context.notation.is_survey and not for_kind):
        return builder(kinds[0])
    return lambda row: builder(choose(row))(row)


def _noting_losses(
    build: Build,
    kind: str,
    fields: Fields,
    kinds: tuple[str, ...],
    site: Site,
    link: LinkCompiler,
) -> Build:
    """Says so when a row has a value for a field that only another kind has."""
    losses = []
    for name in (name for name in fields if name not in SPECS[kind]):
        home = next(each for each in (*kinds, *MODELS) if name in SPECS[each])
        if reader := Entity(home, SPECS[home], site, link).read(fields[name], SPECS[home][name]):
            columns = " / ".join(dict.fromkeys(reader.columns))
            losses.append(
                (reader.read, Note("warning", "not-for-kind", f"Left out: a {kind} has none.", name, "", columns))
            )

    def build_and_note(row: Row) -> Document:
        record = build(row)
        for read, note in losses:
            if content := read(row):
                site.context.notes.append(note._replace(value=content) if isinstance(content, str) else note)
        site.context.stray_links.clear()
        return record

    return build_and_note if losses else build
