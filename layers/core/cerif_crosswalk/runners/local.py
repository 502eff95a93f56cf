"""Runs a job on this machine: the same stages as on AWS, with a process pool and a directory."""

import gc
import logging
import os
import random
import signal
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import get_args

from cerif_crosswalk import workflow
from cerif_crosswalk.errors import CrosswalkError, TransientError, error_name
from cerif_crosswalk.job.load import LoadedJob
from cerif_crosswalk.report.summary import Summary
from cerif_crosswalk.runners.progress import SILENT, Progress
from cerif_crosswalk.runners.results import fetch_results, keep_apart, local_inputs
from cerif_crosswalk.steps.failure import record_failure
from cerif_crosswalk.steps.launch import launch
from cerif_crosswalk.steps.request import RunRequest
from cerif_crosswalk.steps.run import Run, Tally
from cerif_crosswalk.steps.tallies import DeliverTally, PlanTally
from cerif_crosswalk.store.directory import FrugalDirectoryStore
from cerif_crosswalk.store.keys import Area, RunKeys
from cerif_crosswalk.workflow import Stage

log = logging.getLogger("cerif_crosswalk")

# Below this, starting processes takes longer than they save.
_ROWS_WORTH_A_POOL = 3_000
_MAX_WORKERS = 8


def default_state(job_file: Path) -> Path:
    return job_file.parent / ".crosswalk"


def run_locally(job: LoadedJob, request: RunRequest, out: Path, state: Path, progress: Progress = SILENT) -> Summary:
    inputs = local_inputs(job, request)
    keep_apart(out, job, request, inputs)
    store = FrugalDirectoryStore(state)
    launch(store, job, request.model_copy(update={"inputs": inputs, "workers": _workers()}))
    return finish_locally(Run(store, RunKeys(request.job, request.run_id)), workflow.STAGES, out, progress)


def finish_locally(run: Run, stages: Sequence[Stage], out: Path, progress: Progress = SILENT) -> Summary:
    """Walks the stages and fetches the files. A failed run keeps its intermediates, so that it can be resumed."""
    execute(run, stages, progress)
    # Only a run that may yet be resumed, released or served needs a copy of its own.
    keep = run.job.spec.keeps_history or not run.find(DeliverTally)
    summary = fetch_results(run.store, run.keys, out, keep=keep)
    if summary.status != "failed":
        with ThreadPoolExecutor() as threads:  # Freeing a gigabyte takes the system a while.
            list(threads.map(run.store.delete, map(run.keys.work, get_args(Area))))
    return summary


def execute(run: Run, stages: Sequence[Stage] = workflow.STAGES, progress: Progress = SILENT) -> None:
    """Walks the stages as the state machine does, failure path included."""
    stage = stages[0]
    try:
        for stage in walk(run, stages, progress):
            log.info("%s: %s", run.keys.run_id, stage.name)
    except KeyboardInterrupt:
        record_failure(run, stage.name, "CrosswalkError", "The run was interrupted.")
        raise
    except Exception as error:
        log.debug("%s failed", stage.name, exc_info=not isinstance(error, CrosswalkError))
        record_failure(run, stage.name, error_name(error), str(error))


def walk(run: Run, stages: Sequence[Stage], progress: Progress = SILENT) -> Iterator[Stage]:
    """Runs the stages, yielding each before it starts."""
    fan_out: dict[str, list[int]] = {}
    for stage in stages:
        yield stage
        tasks = fan_out[stage.name] if stage.concurrency else [0]
        progress.stage(stage.name, len(tasks))
        with ExitStack() as cleanup:
            if len(tasks) > 1 and stage.concurrency != 1 and _is_worth_a_pool(run, stage):
                results = cleanup.enter_context(_pool(run, stage)).map(_perform_in_worker, [stage] * len(tasks), tasks)
            else:
                results = (_perform(replace(run, on_progress=progress.records_read), stage, task) for task in tasks)
            for later_tasks in results:
                fan_out.update(later_tasks)
                progress.task_done()


def _workers() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(_MAX_WORKERS, usable or 1)


def _is_worth_a_pool(run: Run, stage: Stage) -> bool:
    plan = run.find(PlanTally)
    return _workers() > 1 and (stage.name == "split" or bool(plan and plan.rows >= _ROWS_WORTH_A_POOL))


def _perform(run: Run, stage: Stage, task: int) -> dict[str, list[int]]:
    while (tally := _with_retries(run, stage, task)).more:
        pass
    return tally.fan_out


def _with_retries(run: Run, stage: Stage, task: int) -> Tally:
    for retry in range(workflow.RETRIES):
        try:
            return workflow.perform(run, stage, task)
        except TransientError as error:
            log.warning("%s will be tried again: %s", stage.name, error)
            time.sleep(random.uniform(0, workflow.FIRST_WAIT_SECONDS * 2**retry))  # noqa: S311 - jitter
    return workflow.perform(run, stage, task)


@contextmanager
def _pool(run: Run, stage: Stage) -> Iterator[Executor]:
    """New processes for each stage: they start with an unfragmented heap, and end without tidying theirs."""
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    workflow.step_of(stage)  # Imported once, where workers are forked.
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(_workers(), initializer=_start_worker, initargs=(Run(run.store, run.keys),)) as pool:
        try:
            yield pool
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            raise


_worker_run: Run


def _start_worker(run: Run) -> None:
    import multiprocessing
    import threading

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    global _worker_run
    _worker_run = run
    gc.freeze()
    gc.disable()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=end_with_parent, daemon=True).start()


def _perform_in_worker(stage: Stage, task: int) -> dict[str, list[int]]:
    gc.collect()
    return _perform(_worker_run, stage, task)
