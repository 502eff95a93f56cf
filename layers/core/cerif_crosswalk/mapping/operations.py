"""What can be done to a value on its way to a field."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from cerif_crosswalk.cdm import dates
from cerif_crosswalk.cdm.names import split_names
from cerif_crosswalk.cdm.text import clean, fold, is_placeholder
from cerif_crosswalk.config.node import Node
from cerif_crosswalk.errors import did_you_mean
from cerif_crosswalk.mapping.cells import VALUE_TYPES, converter
from cerif_crosswalk.mapping.context import Site
from cerif_crosswalk.mapping.model import children, choice_of, entries, text_of
from cerif_crosswalk.mapping.paths import Items, compile_path, items_of, texts
from cerif_crosswalk.mapping.scope import Cutter, ItemScope, Row, Source
from cerif_crosswalk.values import functions
from cerif_crosswalk.values.patterns import Pattern, compile_pattern

_CODE = re.compile(r"[0-9+#]")
_SHORT_TEXT = 200


class Use(NamedTuple):
    """An operation where a mapping uses it."""

    source: Source
    argument: Node
    value: Node
    """The whole value, which may hold `otherwise`."""
    site: Site


def cutter_named(node: Node) -> Cutter:
    if not (separator := text_of(node)):
        raise node.error("'split' needs the text to cut at, or 'names'.")
    return split_names if separator == "names" else lambda text: text.split(separator)


def _each_text(use: Use, change: Callable[[str], Any]) -> Source:
    """Types, dates, journals and the like recur, so what becomes of a short text is remembered."""
    get = use.source.get
    known = use.site.remembered(lambda text: items_of(change(text)))

    def changed(row: Row) -> Items:
        found: Items = []
        for text in (items := get(row)) and texts(items):
            found += known(text) if len(text) < _SHORT_TEXT else items_of(change(text))
        return found

    return Source(changed, use.source.columns)


def _pattern(node: Node) -> Pattern:
    with node.blamed():
        return compile_pattern(text_of(node))


def _split(use: Use) -> Source:
    return _each_text(use, cutter_named(use.argument))


def _join(use: Use) -> Source:
    separator = text_of(use.argument)
    return use.source.then(lambda items: items_of(separator.join(texts(items))))


def _regex(use: Use) -> Source:
    pattern = _pattern(use.argument)
    if pattern.regex.groupindex:
        return _each_text(use, lambda text: (match := pattern.search(text)) and match.groupdict())
    return _each_text(use, pattern.find)


def _find_all(use: Use) -> Source:
    pattern = _pattern(use.argument)
    if pattern.regex.groupindex:
        return _each_text(use, lambda text: [match.groupdict() for match in pattern.regex.finditer(text)])
    return _each_text(use, pattern.find_all)


def _matching(use: Use, wanted: bool = True) -> Source:
    occurs_in = _pattern(use.argument).occurs_in
    return _each_text(use, lambda text: text if occurs_in(text) == wanted else None)


def _replace(use: Use) -> Source:
    changes = []
    for old, node in entries(use.argument).items():
        changes.append((_pattern(node.holding(old)), text_of(node) if node.data else ""))
        with node.blamed():
            changes[-1][0].replace("", changes[-1][1])

    def replaced(text: str) -> str:
        for pattern, new in changes:
            text = pattern.replace(text, new)
        return text

    return _each_text(use, replaced)


def _spelling(text: str) -> str:
    """Words match without their punctuation. In codes it counts: 1.2 is not 12, and C++ is not C."""
    return (not _CODE.search(text) and fold(text)) or clean(text).casefold()


def _translate(use: Use, table: dict[str, str | None], on_miss: Callable[[str], str | None]) -> Source:
    by_spelling = {_spelling(key): value for key, value in reversed(table.items())}
    has_fallback = "otherwise" in use.value.data
    fallback = text_of(use.value["otherwise"]) if use.value.data.get("otherwise") else None

    def translate(text: str) -> str | None:
        if text in table:
            return table[text]
        if (key := _spelling(text)) in by_spelling:
            return by_spelling[key]
        return fallback if has_fallback else on_miss(text)

    return _each_text(use, translate)


def _table(use: Use) -> Source:
    if isinstance(use.argument.data, str):
        return _translate(use, use.site.definition.table(use.argument), str)
    return _translate(use, {key: new.data and text_of(new) for key, new in entries(use.argument).items()}, str)


def _lookup(use: Use) -> Source:
    settings = entries(use.argument, ["file", "key", "value"])
    if len(settings) < 3:
        raise use.argument.error("'lookup' needs 'file', 'key' and 'value'.")
    rows, file = use.site.context.library.table_file(settings["file"]), settings["file"].data
    headers = {fold(header): header for _, row in rows[:1] for header in row}
    for node in (settings["key"], settings["value"]) if rows else ():
        if fold(text_of(node)) not in headers:
            raise node.error(f"{file} has no column '{node.data}'.{did_you_mean(node.data, headers.values())}")
    table: dict[str, str | None] = {}
    for number, row in rows:
        key, value = (clean(row[headers[fold(settings[name].data)]]) for name in ("key", "value"))
        if key and table.setdefault(key, value) != value:
            raise use.argument.error(f"row {number} of {file} gives '{key}' a second value, '{value}'.")

    def on_miss(text: str) -> None:
        if not is_placeholder(text):
            use.site.warn("not-in-lookup", f"Left out: it is not in {file}.", text, use.source.label)

    return _translate(use, table, on_miss)


def _default(use: Use) -> Source:
    get, default = use.source.get, items_of(text_of(use.argument))
    return replace(use.source, get=lambda row: get(row) or default, cell=None)


def _as(use: Use) -> Source:
    value_type = VALUE_TYPES[choice_of(use.argument, list(VALUE_TYPES))]
    return _each_text(use, converter(value_type, use.site, use.source.label))


def _only(use: Use) -> Source:
    value_type = VALUE_TYPES[choice_of(use.argument, list(VALUE_TYPES))]
    parse = use.site.context.notation.parser(value_type, use.source.label)

    def parsed(text: str) -> str | None:
        try:
            return None if is_placeholder(text) else parse(clean(text))
        except ValueError:
            return None

    return _each_text(use, parsed)


def _pick(use: Use) -> Source:
    which = choice_of(use.argument, ["first", "last", "longest", "earliest", "latest"])
    if which in ("first", "last"):
        return use.source.then(compile_path("[0]" if which == "first" else "[-1]"))
    if which == "longest":
        return use.source.then(lambda items: items_of(max(texts(items), key=len, default=None)))
    # 2020-03-05 says more than 2020, and does not contradict it.
    choose, key = (
        (min, dates.last_day) if which == "earliest" else (max, lambda date: (dates.first_day(date), len(date)))
    )
    return _as(use._replace(argument=use.argument.holding("date"))).then(lambda items: [choose(items, key=key)])


def _where(use: Use) -> Source:
    get, passes = use.source.get, use.site.within(ItemScope(use.site.scope, use.source.columns)).condition(use.argument)
    return Source(lambda row: [item for item in get(row) if passes((item, row))], use.source.columns)


def _take(use: Use) -> Source:
    with use.argument.blamed():
        return use.source.then(compile_path(text_of(use.argument)))


def _apply(use: Use) -> Source:
    calls = []
    for call in children(use.argument):
        for name, node in (
            entries(call) if isinstance(call.data, dict) else {text_of(call): call.holding(None)}
        ).items():
            with call.blamed():
                calls.append(functions.bind(name, [text_of(argument) for argument in children(node)]))

    def applied(text: str) -> str | None:
        try:
            value: str | None = text
            for function in calls:
                value = value and function(value)
        except ValueError as error:
            use.site.warn("invalid-value", f"Left out: {str(error).rstrip('.')}.", text, use.source.label)
            return None
        return value

    return _each_text(use, applied)


def _decode(use: Use) -> Source:
    from cerif_crosswalk.values.exports import EXPORT_FUNCTIONS

    decode = EXPORT_FUNCTIONS[choice_of(use.argument, list(EXPORT_FUNCTIONS))]
    return use.source.then(lambda items: items_of([decode(item) for item in items]))


class Operation(NamedTuple):
    compile: Callable[[Use], Source]
    example: str
    effect: str


OPERATIONS = {
    "split": Operation(_split, '";"', "Cuts at that text. `split: names` cuts a list of people, however punctuated"),
    "join": Operation(_join, '"-"', "Makes one value of many"),
    "regex": Operation(_regex, r"'vol\. (\d+)'", "The first group, or the whole, of the first match; else nothing"),
    "find_all": Operation(_find_all, "PATTERN", "The same for every match. With named groups, both give records"),
    "matching": Operation(_matching, "PATTERN", "Keeps the values that hold a match"),
    "except": Operation(lambda use: _matching(use, wanted=False), "PATTERN", "Drops the values that hold a match"),
    "replace": Operation(_replace, "{PATTERN: text}", "Replaces each match. `$1` is the first group"),
    "table": Operation(_table, "{Artikel: article}", "A value table, or the name of one. Other values pass unchanged"),
    "lookup": Operation(
        _lookup, "{file: units.csv, key: Code, value: Name}", "A value table in a file. Other values get a warning"
    ),
    "otherwise": Operation(
        lambda use: use.source, "other", "What a `table` or `lookup` makes of other values. Left empty, it drops them"
    ),
    "default": Operation(_default, "text", "Stands in when there is no value"),
    "as": Operation(_as, "date", "Reads the values as a CDM type. A bad one gets a warning"),
    "only": Operation(_only, "doi", "Keeps the values of that type, with no warning for the rest"),
    "pick": Operation(_pick, "first", "Keeps one value. Also `last`, `longest`, and of dates `earliest` and `latest`"),
    "where": Operation(_where, "CONDITION", "Keeps the items that pass. Paths start at the item, and `.` is the item"),
    "take": Operation(_take, "address", "Follows a path within each item"),
    "apply": Operation(_apply, '[strip_markup, {before: "("}]', "Applies the value functions of [rules](rules.md)"),
    "decode": Operation(_decode, "inverted_index", "Reads a notation that belongs to one export; presets use it"),
}
