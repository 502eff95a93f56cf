"""Whether two titles can belong to one thing."""

import re
from collections import defaultdict
from difflib import SequenceMatcher
from functools import lru_cache

from cerif_crosswalk.cdm.text import fold

_WORD = re.compile(r"[^\W_]+")
_NUMERAL = re.compile(r".*\d.*|[ivx]{1,4}|[b-h]|one|two|three|four|first|second|third|fourth")
_COMPARED_WORDS = 60


@lru_cache(maxsize=64)  # Two records are compared for each key that they share.
def plainly_differ(one: str, other: str) -> bool:
    """False for a missing title, and across case, punctuation, typing slips, abbreviations and a dropped subtitle."""
    if not one or not other or fold(one) == fold(other):
        return False
    shorter, longer = sorted((_words(one), _words(other)), key=len)
    if not shorter:
        return True
    only_shorter, only_longer = _unmatched(shorter, longer), _unmatched(longer, shorter)
    shared = len(shorter) - len(only_shorter)
    if not only_shorter:
        # "Moss" is contained in "Moss II", and in many titles about something else.
        if only_longer and all(_NUMERAL.fullmatch(word) for word in only_longer):
            return True
        return shared < 3 and shared * 2 < len(longer) and longer[:shared] != shorter
    if any(map(_NUMERAL.fullmatch, only_shorter)) and any(map(_NUMERAL.fullmatch, only_longer)):
        return True
    return shared < 7 or shared < 0.75 * len(shorter)


@lru_cache(maxsize=64)
def _words(title: str) -> list[str]:
    return [word for word in map(fold, _WORD.findall(title)[:_COMPARED_WORDS]) if word]


def _unmatched(words: list[str], others: list[str]) -> list[str]:
    run_together = "".join(others)
    by_initial = defaultdict(list)
    for other in {*others}.difference(words):
        by_initial[other[0]].append(other)
    return [
        word
        for word in words
        if word not in others
        and not (len(word) > 5 and word.isalpha() and word in run_together)
        and not any(_alike(word, other) for other in by_initial[word[0]])
    ]


def _alike(word: str, other: str) -> bool:
    """For words of one initial."""
    if _NUMERAL.fullmatch(word) or _NUMERAL.fullmatch(other):
        return False
    if word.startswith(other) or other.startswith(word):
        return word != "a" != other
    word, other = word[:80], other[:80]
    # A letter that the other word lacks cannot match, and counting those is far cheaper than aligning the words.
    could_match = sum(letter in other for letter in word)
    return 5 * could_match >= 2 * len(word + other) and SequenceMatcher(None, word, other).ratio() >= 0.8
