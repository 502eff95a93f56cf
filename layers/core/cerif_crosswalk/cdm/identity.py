"""The keys that name an entity, and the ids that are derived from them."""

from collections.abc import Callable, Mapping
from typing import Any

import orjson
from xxhash import xxh3_128_hexdigest

from cerif_crosswalk.cdm.entities import Document
from cerif_crosswalk.cdm.fields import LINKS, display_name
from cerif_crosswalk.cdm.text import fold

Keys = tuple[str, ...]
"""Each is `family|scheme|value`, and the strongest comes first."""

_OUTPUT_IDENTIFIERS = ("doi", "pmid", "pmcid", "scopus_id", "wos_id", "handle")
_IDENTIFIERS = {
    "publication": _OUTPUT_IDENTIFIERS,
    "product": ("doi", "handle"),
    "person": ("staff_id", "orcid", "scopus_author_id", "researcher_id"),
    "orgunit": ("ror", "funder_id"),
    "funding": ("doi",),
}
SCHEMES = (
    "source",
    *_OUTPUT_IDENTIFIERS,
    *_IDENTIFIERS["person"],
    *_IDENTIFIERS["orgunit"],
    *("isbn", "issn", "reference", "number", "name", "url", "content"),
)
"""From the strongest to the weakest."""

IDENTITY_FIELDS = frozenset(SCHEMES) - {"isbn", "issn", "number", "name", "url", "content"} | {
    "id",
    "kind",
    "source_id",
}
"""What a rule's action may not change, because records were joined on it."""

# A local entity's id starts as its owner's does, so that the two sort together.
_OWNERS_DIGITS = 18

# A spreadsheet may call a publication what DataCite calls a data set; under one DOI they are one thing.
_FAMILIES = {"publication": "output", "product": "output"}
_LINK_NAMES = {kind: frozenset(links) for kind, links in LINKS.items()}
_SERIALS = frozenset({"journal", "book-series"})
_VOLUMES = frozenset({"book", "edited-book", "proceedings"})


def id_for(kind: str, key: str) -> str:
    return xxh3_128_hexdigest(f"{kind}|{key}".encode())


def scheme_of(key: str) -> str:
    return key.split("|", 2)[1]


def record_keys(record: Document) -> Keys:
    """A record's keys. There are none only if it has no title, name, identifier or URL."""
    kind = record["kind"]
    keys = _keys(record, is_container=False)
    # "Editorial", with no date and no author, is too little to take two rows for one output.
    is_vague = keys and keys[0].startswith("output|name|") and not ("date" in record or "authors" in record)
    if keys and not (is_vague and record["title"].count(" ") < 4 and record.get("type") not in _SERIALS):
        return keys
    if display_name(record) or any(name in record for name in ("isbns", "issns", "other_ids", "emails")):
        # A name alone joins no two people, but rows that agree in everything are one row given twice.
        content = orjson.dumps(_as_given(record), option=orjson.OPT_SORT_KEYS)
        return (f"{_FAMILIES.get(kind, kind)}|content|{xxh3_128_hexdigest(content)}",)
    return ()


def identify_links(
    owner: Document,
    source: str,
    validators: Mapping[str, Callable[[Document], object]],
    on_keys: Callable[[Document, Keys], None],
) -> None:
    """Validates all that the owner links to, gives each an id, and reports those that have keys.

    Linked copies may be shared between records: one that has an id is done already, and a local one is copied.
    """
    links = LINKS[owner["kind"]]
    for name in links.keys() & owner.keys():
        many = links[name].many
        entities = owner[name] if many else [owner[name]]
        namesakes: dict[str, int] = {}
        for index, entity in enumerate(entities):
            if "id" in entity:
                continue
            if "source_id" in entity:
                entity.setdefault("source", source)
            validators[kind := entity["kind"]](entity)
            if keys := _keys(entity, not many):
                on_keys(entity, keys)
                entity["id"] = id_for(kind, keys[0])
            else:
                entities = entities if namesakes else [*entities]
                entities[index] = entity = {**entity, "id": _local_id(owner, name, entity, namesakes), "local": True}
                owner[name] = entities if many else entity
            if not _LINK_NAMES[kind].isdisjoint(entity):
                try:
                    identify_links(entity, source, validators, on_keys)
                except ValueError:
                    del entity["id"]  # The next record that shares it must find the fault too.
                    raise


def relink(owner: Document, alias_of: Callable[[Document], str | None]) -> bool:
    """Points the links at their canonical ids, and derives local ids from the owner's afresh. Says if any changed."""
    changed = False
    links = LINKS[owner["kind"]]
    for name in links.keys() & owner.keys():
        seen: dict[str, int] = {}
        for entity in owner[name] if links[name].many else (owner[name],):
            canonical = _local_id(owner, name, entity, seen) if "local" in entity else alias_of(entity)
            if canonical and canonical != entity["id"]:
                entity["id"] = canonical
                changed = True
            changed |= relink(entity, alias_of)
    return changed


def guarded_title(entity: Document, keys: Keys) -> str:
    """The title that a linked copy must not contradict: a mistyped ISSN must not move an article to another journal."""
    guarded = entity["kind"] in _FAMILIES and scheme_of(keys[0]) not in ("source", "name")
    title: str = entity.get("title", "") if guarded else ""
    return title


def label_of(record: Document) -> str:
    """What a user would know the record by."""
    for name in ("source_id", "staff_id", "reference", "doi"):
        if label := record.get(name):
            return str(label)
    others = (record[name] for name in SCHEMES if name in record)
    return (display_name(record) or next(others, "") or record.get("urls", [""])[0])[:120]


def _as_given(content: Any) -> Any:
    """Without what the run adds to a linked copy, which it has only if an earlier record of the task shares it."""
    if isinstance(content, dict):
        return {name: _as_given(part) for name, part in content.items() if name not in ("id", "local", "source")}
    return list(map(_as_given, content)) if isinstance(content, list) else content


def _local_id(owner: Document, link: str, entity: Document, seen: dict[str, int]) -> str:
    name = display_name(entity)
    seen[name] = namesakes = seen.get(name, 0) + 1
    owner_id: str = owner["id"]
    key = f"{entity['kind']}|{owner_id}|{link}|{name}|{namesakes}"
    return owner_id[:_OWNERS_DIGITS] + xxh3_128_hexdigest(key.encode())[_OWNERS_DIGITS:]


def _keys(entity: Document, is_container: bool) -> Keys:
    kind: str = entity["kind"]
    family = _FAMILIES.get(kind, kind)
    keys = [f"{family}|source|{entity['source']}|{entity['source_id']}"] if "source_id" in entity else []
    for name in _IDENTIFIERS.get(kind, ()):
        if name in entity:
            keys.append(f"{family}|{name}|{entity[name]}")  # noqa: PERF401 - a comprehension costs a call here
    if kind != "person":
        if weak_keys := _WEAK_KEYS[family](entity, bool(keys), is_container):
            keys += [f"{family}|{key}" for key in weak_keys]
        if not keys and "urls" in entity:
            keys.append(f"{family}|url|{entity['urls'][0]}")
    return tuple(keys)


def _output_keys(output: Document, identified: bool, is_container: bool) -> list[str]:
    type_ = output.get("type")
    is_serial = type_ in _SERIALS or (is_container and type_ is None and "isbns" not in output)
    if is_serial:
        keys = [f"issn|{issn}" for issn in sorted(output.get("issns", ()))]
        return [*keys, f"name|serial|{_folded(output['title'])}"] if "title" in output else keys
    if identified and not is_container and type_ not in _VOLUMES:
        return []
    # Chapters carry their book's ISBN, so it names only a whole volume.
    keys = [f"isbn|{isbn}" for isbn in sorted(output.get("isbns", ()))] if is_container or type_ in _VOLUMES else []
    if identified or keys or "title" not in output:
        return keys
    # Two editorials by one author in one year differ only in where they stand.
    first_author = _names(output, "authors", "family_name") or _names(output, "authors", "name")
    place = [output.get(name, "") for name in ("subtitle", "volume", "issue", "start_page", "number", "version")]
    parts = [output["title"], output.get("date", "")[:4], first_author, type_ or "", *place]
    return [_name_key(*parts, output.get("container", {}).get("title") or _names(output, "events", "title"))]


def _orgunit_keys(orgunit: Document, identified: bool, is_container: bool) -> list[str]:
    if identified and _names(orgunit, "part_of", "source_id"):
        return []  # It has its place in one source's hierarchy, and every university has a Physics within Science.
    name = orgunit.get("name") or orgunit.get("acronym")
    return [_name_key(name, _names(orgunit, "part_of", "name"))] if name else []


def _award_keys(award: Document, identified: bool, is_container: bool) -> list[str]:
    """Funders number their awards independently, so a reference names an award only together with its funder."""
    funded = award if "funders" in award else award.get("funding", [award])[0]
    funder = funded.get("funders", [{}])[0]
    names = [funder[name] for name in ("ror", "funder_id", "name", "acronym", "source_id") if name in funder]
    if "reference" in award:
        return [f"reference|{_folded(award['reference'])}|{_folded(name)}" for name in names or [""]]
    title = award.get("title") or award.get("acronym")
    return [_name_key(title, award.get("start_date", "")[:4], *names[:1])] if title and not identified else []


def _patent_keys(patent: Document, identified: bool, is_container: bool) -> list[str]:
    if "number" in patent:
        return [f"number|{patent.get('country', '')}|{_folded(patent['number'])}"]
    return _titled_keys(patent, identified, is_container)


def _titled_keys(entity: Document, identified: bool, is_container: bool) -> list[str]:
    title = entity.get("title") or entity.get("acronym")
    year = (entity.get("start_date") or entity.get("date", ""))[:4]
    who = _names(entity, "inventors", "family_name") or _names(entity, "owners", "name")
    return [_name_key(title, year, entity.get("place", ""), who)] if title and not identified else []


_WEAK_KEYS: dict[str, Callable[[Document, bool, bool], list[str]]] = {
    "output": _output_keys,
    "orgunit": _orgunit_keys,
    "funding": _award_keys,
    "project": _award_keys,
    "patent": _patent_keys,
    "event": _titled_keys,
    "equipment": _titled_keys,
}


def _names(entity: Document, link: str, field: str) -> str:
    name: str = entity[link][0].get(field, "") if link in entity else ""
    return name


def _name_key(*parts: str) -> str:
    return "|".join(["name", *map(_folded, parts)])


def _folded(text: str) -> str:
    return fold(text) or text
