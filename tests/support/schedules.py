"""The moments at which a run's store can fail, and the ways."""

import errno
from contextlib import contextmanager
from copy import copy
from itertools import count

from cerif_crosswalk import workflow
from cerif_crosswalk.errors import CrosswalkError, TransientError
from cerif_crosswalk.runners.local import walk
from cerif_crosswalk.steps.run import Run
from tests.support.faulty_store import Killed, WatchedStore

WRITES = {"put", "put_if", "writer", "delete"}
FAULTS = {
    # What is raised, at how many calls in a row, and whether at reads too.
    "throttled": (TransientError("Slow down."), 2, True),
    "outage": (TransientError("The store timed out."), 9, True),
    "denied": (CrosswalkError("Access denied."), 1, True),
    "killed": (Killed(), 1, True),
    "disk full": (OSError(errno.ENOSPC, "No space left on device"), 3, False),
}


@contextmanager
def schedule(*description):
    try:
        yield
    except BaseException as error:
        error.add_note(f"The schedule: {description}")
        raise


def store_calls(ordeal):
    """Every moment of a clean run at which a store call can fail, with its stage and what it does."""
    moments, stage = [], None
    ordeal.start()
    store = WatchedStore(ordeal.store, lambda moment, call, key, _: moments.append((stage.name, moment, call, key)))
    for stage in walk(Run(store, ordeal.keys), workflow.STAGES):  # noqa: B007 - the watcher reads it
        pass
    return [(n, *each) for n, each in enumerate(moments) if each[1] == "before" or each[2] in WRITES]


def failing(ordeal, first, fault):
    error, times, reads_too = FAULTS[fault]
    numbers, strikes = count(), count()

    def watch(_moment, operation, _key, _content):
        number = next(numbers)
        if (number == first or (number > first and (reads_too or operation in WRITES))) and next(strikes) < times:
            raise copy(error)  # One instance would gather the tracebacks of every schedule.

    return WatchedStore(ordeal.store, watch)
