"""Link: tells each partition where its entities' copies lie, and which records links may no longer point at."""

import orjson

from cerif_crosswalk.steps.accepted import heads_of
from cerif_crosswalk.steps.run import Run
from cerif_crosswalk.steps.shuffle import ID, gather
from cerif_crosswalk.steps.tallies import CheckTally, LinkTally, ResolveTally, SerialiseOrder, mapped_parts

SIDE_FILES = ("workbooks", "records", "findings", "rules", "changes")
"""The tasks of assemble that follow those for the profiles. A job that keeps no history lacks the last."""
DELETED = "deleted"


def link(run: Run, task: int) -> LinkTally:
    checked = run.read_all(CheckTally, run.read(ResolveTally))
    copies = gather(tally.copies for tally in checked)
    mapped = mapped_parts(run)
    deleted = gather(part.deleted for part in mapped)
    spent = sorted({blob.key for part in mapped for blob in part.documents.values()})
    gone: dict[str, str] = {}
    for number, tally in enumerate(checked):
        order = SerialiseOrder(accepted=tally.accepted, copies=copies[number], spent=[] if number else spent)
        run.write(order, number)
        gone |= tally.gone
        if ids := {id_ for section in run.store.get_blobs(deleted[number]) for id_ in orjson.loads(section)}:
            ids -= {head[ID].decode() for head in heads_of(run.store, tally.accepted)}
            gone |= dict.fromkeys(sorted(ids), DELETED)
    files = len(run.job.spec.output.profiles) + len(SIDE_FILES) - (not run.job.spec.keeps_history)
    return LinkTally(
        fan_out={"serialise": list(range(len(checked))), "assemble": list(range(files))},
        partitions=len(checked),
        gone=gone,
        shown=[blob for tally in checked for blob in tally.shown],
    )
