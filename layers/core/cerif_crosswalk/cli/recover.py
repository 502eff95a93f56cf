"""`crosswalk release` and `crosswalk resume`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from cerif_crosswalk.cli.options import Json, Out, State
from cerif_crosswalk.cli.outcome import finish, progress_bar
from cerif_crosswalk.cli.stage import StageOption
from cerif_crosswalk.errors import UserError

if TYPE_CHECKING:
    from cerif_crosswalk.report.summary import Summary
    from cerif_crosswalk.steps.run import Run

Job = Annotated[str, typer.Argument(metavar="JOB", help="The job's file or name.", show_default=False)]
RunId = Annotated[str | None, typer.Argument(metavar="[RUN]", help="The run's id. By default, the job's latest.")]
On = Annotated[Literal["local", "aws"], typer.Option(help="Where it ran.")]


def release(
    job: Job,
    run_id: RunId = None,
    out: Out = Path("out"),
    on: On = "local",
    state: State = None,
    stage: StageOption = "prod",
    as_json: Json = False,
) -> None:
    """Deliver a held run as it stands, unless a newer one has been sent.

    \b
    Examples:
      crosswalk release job.yaml
      crosswalk release annual-return 20270301T060000Z-5f1c9a02 --on aws
    """
    from cerif_crosswalk.runners import recovery

    finish(_take_up(job, run_id, out, stage if on == "aws" else None, state, recovery.release), out, as_json=as_json)


def resume(
    job: Job,
    run_id: RunId = None,
    received: Annotated[
        bool | None,
        typer.Option(
            "--received/--not-received",
            help="For an unconfirmed run: what the recipient says. --not-received sends it again.",
            show_default=False,
        ),
    ] = None,
    only: Annotated[
        str, typer.Option(metavar="TEXT", help="If several are unconfirmed: a part of the address or file name.")
    ] = "",
    out: Out = Path("out"),
    on: On = "local",
    state: State = None,
    stage: StageOption = "prod",
    as_json: Json = False,
) -> None:
    """Carry on a failed, killed or unconfirmed run. Nothing that has arrived is sent again.

    It uses the job, rules and parameters as they were when the run started.

    \b
    Examples:
      crosswalk resume job.yaml --out return
      crosswalk resume annual-return 20270301T060000Z-5f1c9a02 --on aws --received
    """
    from functools import partial

    from cerif_crosswalk.runners import recovery

    decide = partial(recovery.resume, received=received, destination=only)
    finish(_take_up(job, run_id, out, stage if on == "aws" else None, state, decide), out, as_json=as_json)


def _take_up(
    job: str, run_id: str | None, out: Path, stage: str | None, state: Path | None, decide: "Callable[[Run, str], str]"
) -> "Summary":
    """`decide` records the person's decision, and returns the stage to start at."""
    from cerif_crosswalk.job.finding import job_name
    from cerif_crosswalk.runners.local import default_state, finish_locally
    from cerif_crosswalk.runners.recovery import find_run
    from cerif_crosswalk.runners.requests import user_name
    from cerif_crosswalk.runners.results import fetch_results, keep_apart
    from cerif_crosswalk.steps.publish import published
    from cerif_crosswalk.store.directory import FrugalDirectoryStore
    from cerif_crosswalk.workflow import stages_from

    name, deployment = job_name(job), None
    if stage:
        from cerif_crosswalk.operations.deployment import Deployment
        from cerif_crosswalk.runners.aws import restart

        deployment = Deployment.find(stage)
    run = find_run(
        deployment.store if deployment else FrugalDirectoryStore(state or default_state(Path(job))), name, run_id
    )
    summary = published(run.store, run.keys)
    if not deployment and summary and summary.status != "failed" and not run.job.spec.keeps_history:
        raise UserError(f"The run has ended, and '{name}' has no destination: its files are where --out put them.")
    keep_apart(out, run.job, run.request, run.request.inputs)
    start = decide(run, user_name())
    if summary and summary.status == "delivered":  # Another execution would set off the jobs that follow it again.
        return fetch_results(run.store, run.keys, out)
    with progress_bar() as progress:
        if deployment:
            return restart(deployment, name, run.keys.run_id, start, out, progress)
        return finish_locally(run, stages_from(start), out, progress)
