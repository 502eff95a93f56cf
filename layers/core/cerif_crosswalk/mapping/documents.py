"""Records that are CDM documents already, such as another job's output. Every value is read and checked afresh."""

from collections.abc import Callable
from functools import lru_cache

from cerif_crosswalk.cdm.entities import Document
from cerif_crosswalk.cdm.fields import FIELDS, SET_BY_THE_RUN, FieldSpec
from cerif_crosswalk.cdm.value_types import ValueType
from cerif_crosswalk.errors import did_you_mean
from cerif_crosswalk.mapping.cells import Converter, converter
from cerif_crosswalk.mapping.context import Site
from cerif_crosswalk.mapping.paths import Items, items_of
from cerif_crosswalk.mapping.scope import Row, RowScope

DELETED = "cdm_deleted"


def pass_through(site: Site, scope: RowScope) -> Callable[[Row], Document]:
    """The steps' `set`, `rename` and `remove` work on a document's own fields."""
    changed = {name: source.get for name in scope.names() if (source := scope.find(name))}
    checker = _Checker(site)

    def build(row: Row) -> Document:
        data = {name: content for name, content in row[0].items() if scope.shows(name)}
        data |= {name: get(row) for name, get in changed.items()}
        if data.pop(DELETED, None):
            site.context.withdrawn = "deleted at the source"
        kind = str(next(iter(items_of(data.get("kind"))), ""))
        # The map step rejects a record of no known kind.
        return checker.entity(data, kind, FIELDS[kind], "") if kind in FIELDS else {"kind": kind}

    return build


class _Checker:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._converter = lru_cache(maxsize=1024)(self._new_converter)

    def _new_converter(self, value_type: ValueType, path: str) -> Converter:
        return converter(value_type, self._site.below(path), path)

    def entity(self, data: Document, kind: str, specs: dict[str, FieldSpec], prefix: str) -> Document:
        entity: Document = {"kind": kind} if kind else {}
        links = self._site.context.stray_links
        strays: list[str] = []
        for name, content in data.items():
            if name in specs:
                values = self._values(items_of(content), specs[name], prefix + name)
                strays += links
                links.clear()
                if values:
                    entity[name] = values if specs[name].many else values[0]
                if len(values) > 1 and not specs[name].many:
                    self._warn(prefix + name, "only one value can stand here.", values[1:])
            elif name not in SET_BY_THE_RUN and content:
                self._warn(prefix + name, f"there is no such field.{did_you_mean(name, specs)}", content)
        if strays:
            entity["urls"] = list(dict.fromkeys(entity.get("urls", []) + strays))
        return entity

    def _values(self, items: Items, spec: FieldSpec, path: str) -> Items:
        values: Items = []
        for item in items:
            if isinstance(item, str) != bool(spec.value_type):
                self._warn(path, f"it must be {'text' if spec.value_type else 'an object with fields'}.", item)
            elif spec.value_type:
                if value := self._converter(spec.value_type, path)(item):
                    values.append(value)
            elif spec.parts:
                part = self.entity(item, "", spec.parts, f"{path}.")
                if lacking := [name for name, each in spec.parts.items() if each.required and name not in part]:
                    self._warn(path, f"it has no {lacking[0]}.", item)
                else:
                    values.append(part)
            elif (kind := item.get("kind", spec.kinds[0])) not in spec.kinds:
                self._warn(path, f"its kind must be {' or '.join(spec.kinds)}.", kind)
            elif len(entity := self.entity(item, kind, FIELDS[kind], f"{path}.")) > 1:
                values.append(entity)
        return list(dict.fromkeys(values)) if spec.value_type else values

    def _warn(self, path: str, reason: str, content: object) -> None:
        self._site.below(path).warn("invalid-field", f"Left out: {reason}", str(content)[:200], path)
