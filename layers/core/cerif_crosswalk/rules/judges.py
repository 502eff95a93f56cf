"""Compiles a test into a judge: a function from what the field holds to the reason why it fails."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from cerif_crosswalk.errors import InputError
from cerif_crosswalk.rules.checks import Check, find_check
from cerif_crosswalk.rules.model import Match, Reading, Test
from cerif_crosswalk.rules.paths import Cell, items_of, shown
from cerif_crosswalk.rules.readings import Reader, TwoReadingsError, number, readers
from cerif_crosswalk.values.functions import Function
from cerif_crosswalk.values.patterns import whole_match

_OPERANDS = {"nothing": 0, "two limits": 2, "a text and a distance": 2}


class Failure(NamedTuple):
    value: str
    """The values at fault."""
    reason: str = ""
    """Why, where the check's demand does not say it: the value could not be read, say."""


Judge = Callable[[Any], Failure | None]
"""Takes a cell or, if the test has an `other_field`, a pair of cells."""


def compile_judge(test: Test, items: Match, where: str) -> Judge:
    """Raises ValueError if the test is wrong."""
    check, values = find_check(test.check), test.value
    if check.name in ("equals", "not_equals") and not test.as_ and "".join(values).lower() in ("true", "false"):
        test = test.model_copy(update={"ignore_case": True})  # A spreadsheet turns true into TRUE.
    holds_both_limits = check.takes == "two limits" and test.other_field and not values
    _check_operand_count(check, 2 if holds_both_limits else len(values) + bool(test.other_field))
    ways = [readers(reading, test) for reading in _readings(check, test)]
    if not test.other_field:
        return _judge(test, check, _attempts(check, test, ways, values), items, where)
    if isinstance(check.takes, str) and check.takes != "a list" and values:
        _attempts(check, test, ways, [values[0], *values])

    @lru_cache(maxsize=4096)
    def against(other: Cell) -> Judge:
        given = [item for item in items_of(other) if item is not None]
        if not any(given) and (test.optional or not given):
            return lambda cell: None if test.optional else Failure(shown(cell), f"{test.other_field} is missing")
        if check.takes == "a list" or holds_both_limits:
            choices = [[*(given if isinstance(other, tuple) else map(str.strip, given[0].split(","))), *values]]
        else:
            choices = [[item, *values] for item in given]
        try:
            by_field = [(read, read if read is not len else operand) for read, operand in ways]
            judges = [
                _judge(test, check, _attempts(check, test, by_field if not values else ways, each), items, where)
                for each in choices
            ]
        except ValueError as error:
            reason = f"in {test.other_field}, {str(error).removesuffix('.')}"
            return lambda cell: Failure(shown(cell), reason)
        except TwoReadingsError as error:
            raise _stop(where, shown(other), test.other_field, error) from None
        return judges[0] if len(judges) == 1 else lambda cell: next(filter(None, (each(cell) for each in judges)), None)

    return lambda pair: against(pair[1])(pair[0])


def _check_operand_count(check: Check, count: int) -> None:
    if isinstance(check.takes, Function):
        check.takes.expect(count)
    elif count != _OPERANDS.get(check.takes, 1) and not (check.takes == "a list" and count):
        hint = ", written as a list: [first, second]" if _OPERANDS.get(check.takes) == 2 else ""
        raise ValueError(
            f"the check '{check.name}' takes {'no value' if check.takes == 'nothing' else check.takes}{hint}."
        )


def _readings(check: Check, test: Test) -> tuple[Reading, ...]:
    reading = test.as_ or ("date" if test.format else "amount" if test.decimal_mark else None)
    if reading and reading not in check.reads + check.also_reads:
        raise ValueError(f"the check '{check.name}' cannot read a field as {reading}.")
    return (reading,) if reading else check.reads


def _attempts(
    check: Check, test: Test, ways: list[tuple[Reader, Reader]], values: Sequence[str]
) -> list[tuple[Reader, Any]]:
    """Each way of reading the field under which the values make sense, with those values read."""
    attempts = []
    problems = []
    for read, read_value in ways:
        try:
            operand = _operand(check, test, read_value, values)
        except ValueError as error:
            if check.takes == "a pattern" or isinstance(check.takes, Function):
                raise
            problems.append(str(error))
        else:
            attempts.append((str if check.takes == "a pattern" else read, operand))
    if not attempts:
        raise ValueError(f"'{', '.join(values)}' will not do for '{check.name}': {'; '.join(problems)}.")
    return attempts


def _operand(check: Check, test: Test, read: Reader, values: Sequence[str]) -> Any:
    match check.takes:
        case Function():
            return [check.takes.read_argument(index, value) for index, value in enumerate(values)]
        case "a pattern":
            return whole_match(values[0], test.ignore_case)
        case "a length":
            return number(values[0])
        case "a text and a distance":
            return read(values[0]), number(values[1])
        case "a list":
            return frozenset(map(read, values))
        case "two limits":
            if len(values) != 2:
                raise ValueError("not two limits")
            return tuple(map(read, values))
        case _:
            return read(values[0]) if values else None


def _judge(test: Test, check: Check, attempts: list[tuple[Reader, Any]], items: Match, where: str) -> Judge:
    holds, optional = check.holds, test.optional
    absent = None if optional or check.passes_absent else Failure("")

    def judge(cell: Any) -> Failure | None:
        if type(cell) is tuple:
            if len(cell) > 1:
                return judge_list(cell)
            [cell] = cell
        if not cell and (cell is None or optional):
            return absent
        reason = ""
        for read, operand in attempts:
            try:
                return None if holds(read(cell), operand) else Failure(cell)
            except ValueError as error:
                reason = reason or str(error)
            except TwoReadingsError as error:
                raise _stop(where, cell, test.field, error) from None
        return None if check.passes_absent else Failure(cell, reason if cell else "")

    def judge_list(cell: tuple[str | None, ...]) -> Failure | None:
        failures = list(filter(None, map(judge, cell)))
        if not failures or (items == "any" and len(failures) < len(cell)):
            return None
        reason = failures[0].reason
        if items == "all" and len(cell) > 1:
            reason = "; ".join(filter(None, [reason, f"{len(failures)} of {len(cell)} fail"]))
        return Failure(shown(tuple(dict.fromkeys(failure.value for failure in failures))), reason)

    if test.as_ == "count":
        return lambda cell: judge(str(sum(map(bool, items_of(cell)))))
    return judge


def _stop(where: str, text: str, field: str | None, setting: TwoReadingsError) -> InputError:
    return InputError(f"{where}: '{text}' in '{field}' can be read two ways. Say which: add {setting} here.")
