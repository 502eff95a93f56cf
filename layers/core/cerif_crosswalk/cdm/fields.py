"""The models' fields as a table, for code that works on documents of any kind."""

from collections.abc import Iterator
from dataclasses import dataclass
from types import NoneType
from typing import Annotated, Any, get_args, get_origin, get_type_hints

from cerif_crosswalk.cdm.entities import MODELS, Document, Part
from cerif_crosswalk.cdm.value_types import ValueType

SET_BY_THE_RUN = frozenset({"id", "kind", "local"})


@dataclass(frozen=True)
class FieldSpec:
    """One field. It holds values (`value_type`), links to entities (`kinds`) or small records (`parts`)."""

    name: str
    many: bool
    description: str
    value_type: ValueType | None
    kinds: tuple[str, ...]
    parts: dict[str, "FieldSpec"]
    required: bool


def _leaves(annotation: Any) -> Iterator[Any]:
    arguments = get_args(annotation)
    if get_origin(annotation) is Annotated:
        yield from [arguments[1]] if isinstance(arguments[1], ValueType) else _leaves(arguments[0])
    elif arguments:
        for argument in arguments:
            yield from _leaves(argument)
    elif annotation is not NoneType:
        yield annotation


def _describe(model: type[Part]) -> dict[str, FieldSpec]:
    kind_of = {entity: kind for kind, entity in MODELS.items()}
    hints = get_type_hints(model, include_extras=True)
    specs = {}
    for name, field in model.model_fields.items():
        if name not in SET_BY_THE_RUN:
            first, *others = _leaves(hints[name])
            value_type = first if isinstance(first, ValueType) else None
            kinds = tuple(kind_of[leaf] for leaf in [first, *others] if leaf in kind_of)
            parts = {} if value_type or kinds else _describe(first)
            many = get_origin(hints[name]) is list
            specs[name] = FieldSpec(name, many, field.description or "", value_type, kinds, parts, field.is_required())
    return specs


FIELDS = {kind: _describe(model) for kind, model in MODELS.items()}
LINKS = {kind: {name: spec for name, spec in specs.items() if spec.kinds} for kind, specs in FIELDS.items()}
_LINK_NAMES = {kind: [(name, spec.many) for name, spec in specs.items()] for kind, specs in LINKS.items()}


def linked(document: Document) -> list[Document]:
    """The entities that a document links to directly."""
    found: list[Document] = []
    for name, many in _LINK_NAMES[document["kind"]]:
        if name in document:
            if many:
                found += document[name]
            else:
                found.append(document[name])
    return found


def display_name(document: Document) -> str:
    """The entity's title or name, or nothing."""
    if document["kind"] == "person":
        family, given = document.get("family_name", ""), document.get("given_names", "")
        return f"{family}, {given}" if family and given else str(family or given)
    name: str = document.get("title") or document.get("name") or document.get("acronym", "")
    return name
