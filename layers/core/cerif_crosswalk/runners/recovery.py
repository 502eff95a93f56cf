"""Taking up a run that stopped short: records what a person has decided, and finds the stage to start at."""

from contextlib import suppress
from itertools import takewhile

from cerif_crosswalk.errors import IntegrityError, UserError, did_you_mean
from cerif_crosswalk.history.decisions import Decisions, decisions_of
from cerif_crosswalk.history.receipts import IN_DOUBT
from cerif_crosswalk.report.summary import Summary
from cerif_crosswalk.steps import tallies
from cerif_crosswalk.steps.finished import kept
from cerif_crosswalk.steps.publish import published
from cerif_crosswalk.steps.run import Run, Tally
from cerif_crosswalk.store.base import Store
from cerif_crosswalk.store.keys import REQUESTS, RunKeys
from cerif_crosswalk.workflow import BY_NAME, stages_from

_PLANNERS: tuple[type[Tally], ...] = (tallies.PrepareTally, tallies.PlanTally, tallies.ResolveTally, tallies.LinkTally)


def find_run(store: Store, job: str, run_id: str | None) -> Run:
    """That run of the job or, given None, its latest."""
    if job not in (jobs := list(store.folders(REQUESTS))):
        hint = did_you_mean(job, jobs) or " Say where its history is, with --state or --on aws."
        raise UserError(f"No run of a job called '{job}' is on record.{hint}")
    run_ids = list(store.folders(f"{REQUESTS}{job}/"))
    if run_id is None:
        # Ids sort by the second in which their run started.
        same_second = [each for each in run_ids if each.partition("-")[0] == run_ids[-1].partition("-")[0]]
        run_id = max(same_second, key=lambda each: Run(store, RunKeys(job, each)).request.started_at)
    elif run_id not in run_ids:
        raise UserError(f"The job '{job}' has no run '{run_id}'.{did_you_mean(run_id, run_ids)}")
    return Run(store, RunKeys(job, run_id))


def release(run: Run, person: str) -> str:
    summary = _summary_of(run)
    if summary is None or summary.status != "held":
        status = summary.status if summary else "unfinished"
        advice = "" if status == "delivered" else " Use `crosswalk resume`."
        raise UserError(f"The run {run.keys.run_id} is {status}, not held.{advice}")
    if not summary.releasable:
        raise UserError(f"The run {run.keys.run_id} cannot be released. {summary.reason}")
    cell = decisions_of(run.store, run.keys)
    earlier = cell.value or Decisions()
    cell.swap(earlier.model_copy(update={"released": earlier.released | {summary.reason: person}}))
    return "deliver"


def resume(run: Run, person: str, received: bool | None = None, destination: str = "") -> str:
    """`received` settles the unconfirmed document, or those whose destination or name holds `destination`."""
    summary = _summary_of(run)
    if received is not None:
        _settle(run, summary, person, received, destination)
    stage = (summary.failure.resume_at or summary.failure.step) if summary and summary.failure else ""
    if stage in ("deliver", "") and kept(run).value:
        return "deliver"
    # A planning stage has a tally only if every stage before it has finished, and that work has not expired.
    planned = [kind.name for kind in takewhile(run.find, _PLANNERS)]
    if not planned:
        return "prepare"
    stage = stage if stage in BY_NAME else planned[-1]
    return "plan" if _lacks_documents(run, stages_from(stage)[0].name) else stage


def _lacks_documents(run: Run, planner: str) -> bool:
    """A local run discards them once they have been read for the last time."""
    needed: set[str] = set()
    with suppress(IntegrityError):  # The stage itself will say what is damaged.
        if planner == "resolve":
            needed = {blob.key for part in tallies.mapped_parts(run) for blob in part.documents.values()}
        elif planner == "link":
            checked = run.read_all(tallies.CheckTally, run.read(tallies.ResolveTally))
            needed = {tally.accepted.heads.key for tally in checked}
    return not needed <= {*run.store.keys(run.keys.work("map")), *run.store.keys(run.keys.work("check"))}


def _summary_of(run: Run) -> Summary | None:
    if run.request.dry_run:
        raise UserError(f"The run {run.keys.run_id} was a dry run. Name another, or run the job without --dry-run.")
    return published(run.store, run.keys)


def _settle(run: Run, summary: Summary | None, person: str, received: bool, destination: str) -> None:
    receipts = summary.receipts if summary else []
    doubts = {r["attempt"]: f"{r['file']} to {r['destination']}" for r in receipts if r["outcome"] in IN_DOUBT}
    if not doubts:
        raise UserError(f"The run {run.keys.run_id} has nothing unconfirmed. Resume it without that option.")
    chosen = [attempt for attempt, label in doubts.items() if destination in label]
    if not chosen or (len(chosen) > 1 and not destination):
        listing = "".join(f"\n  {label}" for label in doubts.values())
        raise UserError(f"Say which you mean, with --only and a part of one of these:{listing}")
    cell = decisions_of(run.store, run.keys)
    earlier = cell.value or Decisions()
    answers = earlier.received | dict.fromkeys(chosen, received)
    cell.swap(earlier.model_copy(update={"received": answers, "settled_by": person}))
