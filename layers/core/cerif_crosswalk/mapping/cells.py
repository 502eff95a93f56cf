"""From the text of a cell to a CDM value, or to a note that says why not."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import get_args

from cerif_crosswalk.cdm import identifiers, value_types
from cerif_crosswalk.cdm.text import clean, has_forbidden, is_placeholder
from cerif_crosswalk.cdm.value_types import ValueType
from cerif_crosswalk.mapping.context import Site
from cerif_crosswalk.mapping.scope import Cutter

Converter = Callable[[str], str]
"""Gives the normal form, or "" for a value that is empty or bad."""

VALUE_TYPES: dict[str, ValueType] = {
    each.name: each for alias in vars(value_types).values() for each in get_args(alias) if isinstance(each, ValueType)
}
TEXT = VALUE_TYPES["text"]

# The rest of the values are remembered. Linked entities are remembered whole, and so their names need not be.
_SELDOM_REPEATED = frozenset(
    {"title", "subtitle", "abstract", "urls", "name", "reference", "source_id"}
    | {"doi", "handle", "pmid", "pmcid", "scopus_id", "wos_id", "orcid"}
)
_LONGER_THAN_PLACEHOLDERS = 19
_NAMES = frozenset({"name", "family_name", "given_names", "keywords"})
# Spreadsheets and data frames write a whole number as 12.0.
_OFTEN_NUMBERS = frozenset({"volume", "issue", "start_page", "end_page", "staff_id", "source_id"})
_WITHOUT_COMMAS = frozenset({"orcid", "issn", "isbn", "email", "scopus_author_id", "researcher_id", "grant_reference"})
_WEB_LINK = re.compile(r"(?:https?://|www\.)\S+", re.IGNORECASE)
_BETWEEN_LINKS = re.compile(r"[;,|]?\s[;,|\s]{0,9}(?=\w{1,9}://|www\.)|[;,|]{1,2}(?=https?://)")
_SEMICOLON = re.compile(r"(?<!&amp)(?<!&lt)(?<!&gt);(?![^()]{0,200}\))")


def converter(value_type: ValueType, site: Site, column: str) -> Converter:
    parse = site.context.notation.parser(value_type, column)
    name = site.field.rpartition(".")[2]
    is_often_number = name in _OFTEN_NUMBERS

    def convert(text: str) -> str:
        # Every other type's parser cleans the text itself.
        value = clean(text) if value_type is TEXT or not text.isprintable() else text
        if value is not text and has_forbidden(text):
            site.warn("forbidden-character", "Characters that XML forbids were removed.", value[:200], column)
        if len(value) < _LONGER_THAN_PLACEHOLDERS and is_placeholder(value) and not _could_be_meant(value, site.field):
            return ""
        if value_type is TEXT:
            return value[:-2] if is_often_number and value.endswith(".0") and value[:-2].isdigit() else value
        try:
            return parse(value)
        except ValueError as error:
            reason = str(error).rstrip(".")
        outcome, value = "Left out", clean(value)
        if name == "doi" and _WEB_LINK.fullmatch(value):
            with suppress(ValueError):
                site.context.stray_links.append(identifiers.parse_url(value))
                outcome = "Kept as a URL"
        site.warn(f"invalid-{value_type.name.replace('_', '-')}", f"{outcome}: {reason}.", value, column)
        return ""

    return convert if name in _SELDOM_REPEATED else site.remembered(convert)


def _could_be_meant(placeholder: str, field: str) -> bool:
    """Namibia is NA, Na is a family name and an element, and a novel may be called Unknown."""
    name = field.rpartition(".")[2]
    if name == "country":
        return placeholder.strip() == "NA"
    is_word = placeholder.isalpha() and placeholder.istitle()
    return is_word and (field == "title" or (name in _NAMES and placeholder in ("Na", "Nan", "Nil", "Null")))


def cutter_for(value_type: ValueType) -> Cutter:
    """How a list of such values is packed into a cell. Blanks are kept, as they hold a place."""
    if value_type.name == "url":
        return _BETWEEN_LINKS.split
    return cut_identifiers if value_type.name in _WITHOUT_COMMAS else cut_text


def cut_text(cell: str) -> list[str]:
    if ";" in cell:
        return _SEMICOLON.split(cell) if "&" in cell or ")" in cell else cell.split(";")
    return cell.split("||") if "||" in cell else [cell]


def cut_identifiers(cell: str) -> list[str]:
    for separator in (";", "||", "|", ",", "\n", " and ", " & "):
        if separator in cell:
            return cell.split(separator)
    return [cell]
