"""A partition's entities, each merged from its own record and the copies that other records carry."""

from collections.abc import Iterator, Mapping

import orjson

from cerif_crosswalk.cdm.entities import Document
from cerif_crosswalk.cdm.fields import LINKS, display_name, linked
from cerif_crosswalk.cdm.identity import label_of
from cerif_crosswalk.cdm.merge import Conflict, Copy, merge
from cerif_crosswalk.findings import Note
from cerif_crosswalk.steps.accepted import AcceptedWriter
from cerif_crosswalk.steps.listing import Listing
from cerif_crosswalk.steps.shuffle import by_id, place_in

# Sources spell the names of journals and organisations in many ways, and nobody need act on that.
_LOOSELY_NAMED = ("orgunit", "publication")
_NO_MORE: tuple[bytes, Document] = (b"\xff", {})

Merged = tuple[Document, bytes, bool, bool]
"""With the head of its record, or else of its first copy; whether it is a record; and whether any links to it."""
_Version = tuple[Document, bytes]


def merged_entities(
    records: Iterator[tuple[bytes, Document]], copies: list[bytes], gone: Mapping[str, str], findings: Listing
) -> Iterator[Merged]:
    """In order of id. `copies` are sorted lines, and they lose their links to the entities that are gone."""
    head, record = next(records, _NO_MORE)
    for id_, lines in by_id(copies):
        while head < id_:
            yield from _with_owned([(record, head)], findings, is_record=True, is_linked=False)
            head, record = next(records, _NO_MORE)
        if gone and id_.decode() in gone:
            continue
        heads: dict[bytes, bytes] = {}
        for line in lines:
            place, _, text = line.partition(b"\t")
            heads.setdefault(text, place)
        versions = [(orjson.loads(text), place) for text, place in heads.items()]
        for document, _ in versions if gone else ():
            list(drop_links(document, gone))  # A copy lies within a record, which has the finding.
        if is_record := head.startswith(id_):
            versions.insert(0, (record, head))
            head, record = next(records, _NO_MORE)
        yield from _with_owned(versions, findings, is_record=is_record, is_linked=True)
    while record:
        yield from _with_owned([(record, head)], findings, is_record=True, is_linked=False)
        head, record = next(records, _NO_MORE)


def _with_owned(versions: list[_Version], findings: Listing, *, is_record: bool, is_linked: bool) -> list[Merged]:
    """An entity and the local ones within it, which have no copies anywhere else."""
    by_own_id = {versions[0][0]["id"]: versions}
    for document, head in versions:
        entities = linked(document)
        for entity in entities:  # The list grows as links are found.
            if "local" in entity:
                by_own_id.setdefault(entity["id"], []).append((entity, head))
                entities += linked(entity)
    return [
        (
            _merge(each, findings) if len(each) > 1 else each[0][0],
            each[0][1],
            is_record and each is versions,
            is_linked or each is not versions,
        )
        for _, each in sorted(by_own_id.items())
    ]


def without_links_to(
    gone: Mapping[str, str], records: Iterator[tuple[bytes, Document]], kept: AcceptedWriter, findings: Listing
) -> Iterator[tuple[bytes, Document]]:
    for head, record in records:
        findings.note(place_in(head), drop_links(record, gone))
        kept.add(head, record)
        yield head, record


def _merge(rows: list[_Version], findings: Listing) -> Document:
    conflicts: list[Conflict] = []
    kind = rows[0][0]["kind"]
    merged = merge([Copy(document, number, number) for number, (document, _) in enumerate(rows)], conflicts, f"{kind}.")
    for number, note in conflicts:
        message = f"{note.message.removesuffix('.')} for the same {kind}, {label_of(merged)}."
        severity = "info" if kind in _LOOSELY_NAMED else note.severity
        findings.add(place_in(rows[number][1]), note._replace(message=message, severity=severity))
    return merged


def drop_links(owner: Document, gone: Mapping[str, str], path: str = "") -> Iterator[Note]:
    for name, spec in LINKS[owner["kind"]].items():
        if name not in owner:
            continue
        kept = []
        for entity in owner[name] if spec.many else [owner[name]]:
            if entity["id"] in gone:
                message = f"The link is left out, because the record that it points at was {gone[entity['id']]}."
                yield Note("warning", "dropped-link", message, path + name, display_name(entity) or label_of(entity))
            else:
                yield from drop_links(entity, gone, f"{path}{name}.")
                kept.append(entity)
        if kept:
            owner[name] = kept if spec.many else kept[0]
        else:
            del owner[name]
