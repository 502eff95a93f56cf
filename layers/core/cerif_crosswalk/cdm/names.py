"""People's names, and lists of them."""

import re
from functools import lru_cache
from typing import NamedTuple

from cerif_crosswalk.cdm.text import clean, word_set

# Words that are also common family names (Bank, Board, Church) are left out.
_GROUP_WORDS = word_set(
    "botanic, botanical, faculty, lab, laboratories, research, school, "
    "academy, agency, alliance, association, center, centre, coalition, collaboration, collaborative, collaborators, "
    "college, commission, committee, company, consortia, consortium, contributors, cooperative, corporation, council, "
    "department, federation, foundation, gmbh, group, groups, hospital, inc, initiative, institute, institution, "
    "investigators, laboratory, library, llc, ltd, ministry, museum, network, office, organisation, organization, "
    "panel, participants, partnership, plc, program, programme, project, secretariat, society, study, taskforce, "
    "team, trial, trialists, trust, university, workgroup, arbeitsgruppe, gesellschaft, groupe, grupo, gruppo, "
    "institut, instituto, istituto, kommission, ministerio, universidad, universidade, universiteit, università, "
    "universität, université, институт, университет"
)
_JOINING_WORDS = frozenset({"of", "for", "on", "the"})
_PARTICLES = word_set(
    "af, al, av, bin, binti, bint, da, dal, dalla, das, de, degli, dei, del, dela, della, den, der, des, di, do, dos, "
    "du, el, ibn, la, las, le, los, op, st., ten, ter, van, vande, vanden, vander, vom, von, zu, zum, zur, 't"
)
_SUFFIXES = frozenset({"Jr", "Jr.", "Jnr", "Sr", "Sr.", "Snr", "II", "III", "2nd", "3rd", "4th"})
_NO_NAMES = {""} | word_set(
    "et al, et. al, others, and others, anonymous, anon, unknown, unknown unknown, n/a, none, null, :unav, (:unav), "
    "(:unkn), no author name available, no author id available, no authors listed"
)
_NO_GIVEN_NAMES = {word.lower() + end for word in _GROUP_WORDS | _SUFFIXES | _NO_NAMES for end in ("", ".")}
_FAMILY_COMMA_GIVEN = re.compile(r"(\w[\w'’-]*), (\w[\w.]*)")
_WORD = re.compile(r"\w+")
_TITLES = re.compile(r"^(?:(?:Dr|Prof|Professor|Mr|Mrs|Ms|Sir|Dame)(?:\. ?| )|DR\. ?)+(?=\w)")
_ASIDE = re.compile(r"\((?:[0-9]+|[Ee]ds?\.?|[Ee]ditors?)\)$|(?<=[\w.])[*†]+$|(?<=, )[0-9]{4}-(?:[0-9]{4})?$")
_DOTTED_INITIALS = re.compile(r"(?:(?:[^\W0-9_]|Yu|Ya|Zh|Ch|Th|Ph)(?:\.?[-‐]|\.))+[^\W0-9_]?")
_PATRONYMIC = re.compile(r"(?:вич|[ое]вна|івна|ична|[oe]vich|[oe]vna)$", re.IGNORECASE)
_SLAVIC_FAMILY = re.compile(r"(?:[а-я]|[oe]va?|ko|sk(?:i?y|aya))$", re.IGNORECASE)
_EAST_ASIAN = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af ]+")
_PLAINLY_ONE_NAME = re.compile(r"[^\s,]+, [^\s,]+|\{[^{}]+\}")
_PLAIN_NAMES = re.compile(r"[^\s,;|；]++, [^\s,;|；]++(?:; [^\s,;|；]++, [^\s,;|；]++)*+")
_ET_AL = re.compile(r"\bet\.? al\b\.?|\band others\b|\.\.\.|…")
_AND = re.compile(r"(?:^| )(and|AND|&) ")
_COMMA = re.compile(r"[,，、](?![^(),]{0,80}\))")


class Name(NamedTuple):
    family: str
    """The whole name, for a group or a person with one name."""
    given: str = ""
    """With any suffix, such as Jr., at its end."""
    is_group: bool = False


def is_no_name(text: str) -> bool:
    """Whether the text only says that names are missing, as `et al.` and `[Anonymous]` do."""
    return text.strip(" .,[]-?").replace(",", "").lower() in _NO_NAMES


@lru_cache(maxsize=32768)
def parse_name(text: str) -> Name:
    """One name, in any of the usual orders. A name in braces is a group's, as in BibTeX."""
    text = clean(text)
    if (plain := _FAMILY_COMMA_GIVEN.fullmatch(text)) and plain[2].lower() not in _NO_GIVEN_NAMES:
        return Name(plain[1], plain[2])
    text = _ASIDE.sub("", text).strip(" ,;")
    if is_no_name(text) or not _WORD.search(text):
        raise ValueError("not a name")
    if text[0] == "{" and text[-1] == "}":
        return Name(text[1:-1].strip(), is_group=True)
    if _is_group(text):
        return Name(text, is_group=True)
    parts = [words for part in _TITLES.sub("", text).split(",") if (words := part.split())]
    suffixes = [words.pop() for words in parts if words[-1] in _SUFFIXES and _can_end_in_suffix(words, parts)]
    first, *rest = filter(None, parts)
    family_words, given_words = (first, [word for words in rest for word in words]) if rest else _divide(first)
    return Name(" ".join(family_words), _TITLES.sub("", " ".join(given_words + suffixes)))


def _can_end_in_suffix(words: list[str], parts: list[list[str]]) -> bool:
    """In `Ivanov II` and `Ivanov, II` the letters are initials."""
    if words is parts[0] and len(words) == 1:
        return False
    return words[-1] != "II" or sum(map(len, parts)) > 2


def _is_group(text: str) -> bool:
    words = _WORD.findall(text.lower())
    if _GROUP_WORDS.isdisjoint(words):
        return len(words) > 2 and "," not in text and (words[0] == "the" or " of " in text or " for " in text)
    first, *rest = text.split()
    is_family_name = _GROUP_WORDS.isdisjoint(words[1:]) and _JOINING_WORDS.isdisjoint(words)
    return not (is_family_name and rest and (first.endswith(",") or all(map(_is_initials, rest))))


def _is_initials(word: str) -> bool:
    if "." in word[:-1] or "-" in word or "‐" in word or word[1:] == ".":
        return word[0].isupper() and _DOTTED_INITIALS.fullmatch(word) is not None
    letters = word.rstrip(".")
    return letters.isupper() and letters.isalpha() and (len(letters) <= 3 or set(letters).isdisjoint("AEIOUYАЕИОУЯ"))


def _divide(words: list[str]) -> tuple[list[str], list[str]]:
    """The family name and the given names, where no comma parts them."""
    if len(words) == 1:
        return words, []
    if start := _start_of_trailing_initials(words):
        # A full stop after `IK` ends the list, not an initial.
        last = words[-1].rstrip(".") if words[-1][:2].isalpha() and words[-1].isupper() else words[-1]
        return words[:start], [*words[start:-1], last]
    if _EAST_ASIAN.fullmatch(" ".join(words)) or _ends_in_patronymic(words):
        return words[:1], words[1:]
    capitals = [word for word in words if word.isupper() and not _is_initials(word)]
    if capitals and any(word.istitle() and not _is_initials(word) for word in words):
        family = [word for word in words if word in capitals or _is_particle(word)]
        return family, [word for word in words if word not in family]
    for place, word in enumerate(words[:-1]):
        if word in _PARTICLES or (place and _is_particle(word)):
            return words[place:], words[:place]
    return words[-1:], words[:-1]


def _is_particle(word: str) -> bool:
    return word.lower() in _PARTICLES


def _start_of_trailing_initials(words: list[str]) -> int:
    """Where the initials of `Varnholt IK` start, or 0. `J. LEE` and `ANNA LEE` have none at the end."""
    first, last = words[0], words[-1]
    if not _is_initials(last):
        return 0
    if len(last) > 1 and last.isalpha() and (_is_lettered(first) or (first.isupper() and len(last) > 2)):
        return 0
    start = len(words) - 1
    while start > 1 and _is_lettered(words[start - 1]):
        start -= 1
    return start


def _is_lettered(word: str) -> bool:
    """Initials that cannot be a short name in capitals."""
    return _is_initials(word) and (len(word) == 1 or not word.isalpha())


def _ends_in_patronymic(words: list[str]) -> bool:
    return (
        len(words) == 3
        and bool(_PATRONYMIC.search(words[2]) and _SLAVIC_FAMILY.search(words[0]))
        and not _PATRONYMIC.search(words[1])
    )


def split_names(text: str) -> list[str]:
    """The names in a list, however it is punctuated. Blanks and `et al.` are left out."""
    if _PLAIN_NAMES.fullmatch(text):
        return text.split("; ")
    text = text.replace("|", ";").replace("；", ";")
    has_semicolons = ";" in text
    names = []
    for part in text.split(";") if has_semicolons else text.splitlines():
        if _PLAINLY_ONE_NAME.fullmatch(part := part.strip()):
            names.append(part)
        else:
            found = _split_part(_ET_AL.sub("", clean(part)), has_semicolons)
            names += [name for name in found if not is_no_name(name)]
    return names


def comma_shown(text: str) -> str | None:
    """Whether a list shows that a comma stands "within" a name or "between" names, or could be read "either" way."""
    if "," not in text:
        return None
    if ";" in text or "|" in text:
        return "within"
    names = split_names(text)
    if any("," in name for name in names):
        return "within"
    if is_one_or_two(text, names):
        return "either"
    return "between" if len(names) > 1 else None


def is_one_or_two(text: str, names: list[str]) -> bool:
    """Whether `split_names` made two of what may be one: `Ruiz Mora, Maria Jose` looks like `Anna Berg, Tom Pike`."""
    return (
        len(names) == 2
        and ", ".join(names) == clean(text)
        and not any(_has_initials(name) or _is_group(name) for name in names)
    )


def _split_part(text: str, has_semicolons: bool) -> list[str]:
    runs = [[piece.strip() for piece in _COMMA.split(run) if piece.strip()] for run in _split_at_and(text)]
    runs = [run for run in runs if run]
    commas_invert = has_semicolons or (len(runs) > 1 and all(len(run) == 2 for run in runs))
    return [name for run in runs for name in _pair_up(run, commas_invert)]


def _split_at_and(text: str) -> list[str]:
    first, *rest = _AND.split(text)
    runs = [first]
    for conjunction, run in zip(rest[::2], rest[1::2], strict=True):
        if _is_one_group(runs[-1], run):
            runs[-1] += f" {conjunction} {run}"
        else:
            runs.append(run)
    return runs


def _is_one_group(left: str, right: str) -> bool:
    """Whether an `and` stands inside a name, as in `Centre for Moss and Slate` or `Food and Farming Council`."""
    before, after = left[-200:].rpartition(",")[2].split(), right.partition(",")[0].split()
    if not before or not after or any(map(_is_initials, after[:1] + after[-1:] + before[-1:])):
        return False
    if _is_group(" ".join(before)):
        return before[-1].lower() not in _GROUP_WORDS and "," not in right
    return "," not in left and (len(before) == 1 or before[0] == "The") and _is_group(" ".join(after))


def _pair_up(pieces: list[str], commas_invert: bool) -> list[str]:
    """Joins the pieces between commas that are two halves of one name."""
    count = sum(piece not in _SUFFIXES for piece in pieces)
    if commas_invert and not _has_initials(pieces[0]) and (count <= 2 or _is_group(pieces[0])):
        return [", ".join(pieces)]
    only_family_names = count % 2 == 1 and not any(" " in piece or _is_initials(piece) for piece in pieces)
    names: list[str] = []
    lacks_given = False
    for piece in pieces:
        if names and piece in _SUFFIXES:
            names[-1] += f", {piece}"
        elif lacks_given and not only_family_names and _is_given_half(names[-1], piece):
            names[-1] += f", {piece}"
            lacks_given = False
        else:
            names.append(piece)
            lacks_given = not _has_initials(piece)
    return names


def _has_initials(piece: str) -> bool:
    words = [word for word in piece.split() if word not in _SUFFIXES]
    return len(words) > 1 and (_is_lettered(words[0]) or _start_of_trailing_initials(words) > 0)


def _is_given_half(family: str, piece: str) -> bool:
    words = piece.split()
    if all(map(_is_initials, words)):
        return True
    if _is_group(piece) or (len(family) > 1 and _EAST_ASIAN.fullmatch(family)):
        return False
    family_words = family.partition(",")[0].split()
    if len(family_words) > 1 and _is_group(family):
        return False
    is_bare = all(map(_is_particle, family_words[:-1]))
    return is_bare or len(words) == 1 or (_is_initials(words[-1]) and not _is_initials(words[0]))
