"""Estimates a run's time and cost on AWS from what its tasks used on moto. Nothing here reaches AWS."""

import json
from collections.abc import Sequence
from math import ceil
from typing import NamedTuple
from unittest import mock

from benchmarks.exports.files import FORMATS, job_for
from benchmarks.exports.works import works
from benchmarks.measure import HERE, Bench, Table
from benchmarks.metering import Meter, metered
from cerif_crosswalk import workflow
from cerif_crosswalk.steps import plan, ranges
from cerif_crosswalk.steps.chunks import CHUNK_RECORDS
from cerif_crosswalk.steps.request import RunRequest
from cerif_crosswalk.store.s3 import S3Store

RECORDS = (10_000, 1_000_000, 10_000_000)

# List prices in US dollars, for arm64.
GB_SECOND = 0.0000133334
INVOCATION = 0.20 / 1e6
TRANSITION = 0.025 / 1e3
WRITE = 0.0053 / 1e3
READ = 0.00042 / 1e3
FUNCTION_GB = 1769 / 1024

# Assumed, since they cannot be measured without AWS.
SLOWER_CPU = 1.5
REQUEST_SECONDS = 0.03
BYTES_A_SECOND = 75e6
COLD_START_SECONDS = 1.5
TRANSITION_SECONDS = 0.05

_MODELS = (2, 4, 6)
"""Small runs are cut into so many partitions, to show how requests grow with the cut alone."""
_MODEL_ROWS = 600


class Shape(NamedTuple):
    """How a run is cut."""

    rows: int
    ranges: int
    map_tasks: int
    partitions: int
    slices: int


class Sample(NamedTuple):
    meter: Meter
    rows: int
    row_bytes: float


class Use(NamedTuple):
    cpu: float
    reads: float
    writes: float
    overlapped: float
    moved: float


class Load(NamedTuple):
    """Like tasks of one stage, and what they use between them."""

    stage: workflow.Stage
    tasks: int
    use: Use

    @property
    def seconds(self) -> float:
        """Of one task."""
        waits = self.use.reads + self.use.writes - self.use.overlapped * (1 - 1 / S3Store.read_ahead)
        return (self.use.cpu * SLOWER_CPU + waits * REQUEST_SECONDS + self.use.moved / BYTES_A_SECOND) / self.tasks

    @property
    def elapsed(self) -> float:
        waves = ceil(self.tasks / (self.stage.concurrency or 1))
        return COLD_START_SECONDS + waves * (self.seconds + TRANSITION_SECONDS)


def shape_of(rows: int, row_bytes: float) -> Shape:
    """As it would be cut on AWS."""
    size, workers = ceil(rows * row_bytes), RunRequest.model_fields["workers"].default
    return Shape(rows, ranges.range_count(size), *plan.sizes_for(rows, size, ceil(rows / CHUNK_RECORDS), workers))


def sample_of(bench: Bench, rows: int, **settings: int) -> Sample:
    data = job_for("CSV", works(rows), bench.scratch).parent / FORMATS["CSV"].file
    return Sample(metered(HERE / "job.yaml", {"input": str(data)}, None, **settings), rows, data.stat().st_size / rows)


def models_of(bench: Bench) -> list[Meter]:
    return [sample_of(bench, _MODEL_ROWS, chunk_size=_MODEL_ROWS // cut, workers=cut).meter for cut in _MODELS]


def on_aws(bench: Bench) -> Table:
    sample_of(bench, 10)  # The first run in a process pays for its imports.
    models = models_of(bench)
    small = sample_of(bench, bench.size(RECORDS[0]))
    # Its ranges, parts and partitions are to be of the size that a larger run has.
    with mock.patch.object(plan, "FEWEST_PARTS", 1):
        large = sample_of(bench, bench.size(50_000), workers=1)
    columns = [totals(small if rows == RECORDS[0] else large, models, rows) for rows in RECORDS]
    return [
        ("Estimate", *(f"{rows:,} records" for rows in RECORDS)),
        *((label, *(column[label] for column in columns)) for label in columns[0]),
    ]


def totals(sample: Sample, models: list[Meter], rows: int) -> dict[str, str]:
    shape = shape_of(rows, sample.row_bytes)
    every = loads(sample, models, shape)
    tasks, more_tasks = sum(load.tasks for load in every), sum(load.tasks for load in every) - len(sample.meter.tasks)
    events_a_task = (len(models[1].history) - len(models[0].history)) / (len(models[1].tasks) - len(models[0].tasks))
    transitions = sum(event.endswith("StateEntered") for event in sample.meter.history) + more_tasks
    # The largest reply is resolve's, which may list every partition twice.
    payload = max(task.payload for task in sample.meter.tasks) + 2 * len(json.dumps([*range(shape.partitions)]))
    reads, writes = sum(load.use.reads for load in every), sum(load.use.writes for load in every)
    billed = sum(
        load.tasks * load.seconds + min(load.tasks, load.stage.concurrency or 1) * COLD_START_SECONDS for load in every
    )
    costs = {
        "Lambda": billed * FUNCTION_GB * GB_SECOND + tasks * INVOCATION,
        "S3 requests": reads * READ + writes * WRITE,
        "Step Functions": transitions * TRANSITION,
    }
    elapsed = sum(max((load.elapsed for load in every if load.stage == stage), default=0) for stage in workflow.STAGES)
    longest = max(every, key=lambda load: load.seconds)
    return {
        "Tasks": f"{tasks:,}",
        "Minutes from start to end": f"{elapsed / 60:.1f}",
        "Longest task, of 900 s": f"{longest.seconds + COLD_START_SECONDS:.0f} s, in {longest.stage.name}",
        "History events, of 25,000": f"{len(sample.meter.history) + more_tasks * events_a_task:,.0f}",
        "Largest payload, of 256 KiB": f"{payload / 1024:.1f} KiB",
        "S3 reads": f"{reads:,.0f}",
        "S3 writes": f"{writes:,.0f}",
        **{f"Cost of {name}": f"${cost:.4f}" for name, cost in costs.items()},
        "Cost in all": f"${sum(costs.values()):.3f}",
    }


def loads(sample: Sample, models: list[Meter], shape: Shape) -> list[Load]:
    """What the sample used beyond what its cut explains is taken to grow with the rows."""
    found, sample_cut = [], sum(task.stage == "check" for task in sample.meter.tasks)
    # Each task of assemble makes another file, so each is scaled alone.
    for name, number in dict.fromkeys(
        (task.stage, task.number * (task.stage == "assemble")) for task in sample.meter.tasks
    ):
        stage, measured = workflow.BY_NAME[name], _use(sample.meter, name, number)
        modelled = [_use(model, name, number) for model in models]
        before, after = _for_cut(modelled, sample_cut), _for_cut(modelled, shape.partitions)
        use = Use(*(
            min(fixed, whole) + grown - fixed + max(0, whole - fixed) * shape.rows / sample.rows
            for whole, fixed, grown in zip(measured, before, after, strict=True)
        ))  # fmt: skip
        # Each slice of keys has a section in each of map's parts, which are about as many as the partitions.
        slices = shape.partitions * (shape.slices - 1) if name == "resolve" else 0
        use = use._replace(reads=use.reads + slices, overlapped=use.overlapped + slices)
        tasks = {"split": shape.ranges or 1, "extract": 1, "map": shape.map_tasks, "assemble": 1}.get(
            name, shape.partitions
        )
        found.append(Load(stage, tasks if stage.concurrency else 1, use))
    return found


def _use(meter: Meter, stage: str, number: int) -> Use:
    tasks = [task for task in meter.tasks if task.stage == stage and (stage != "assemble" or task.number == number)]
    return Use(*(sum(getattr(task, name) for task in tasks) for name in Use._fields))


def _for_cut(modelled: list[Use], partitions: int) -> Use:
    """Requests follow the parabola through the models. The cut adds too little time and too few bytes to measure."""

    def parabola(counts: Sequence[float]) -> float:
        first, second, _ = _MODELS
        slope = (counts[1] - counts[0]) / (second - first)
        curvature = max(0, (counts[0] - 2 * counts[1] + counts[2]) / (2 * (second - first) ** 2))
        return counts[0] + (partitions - first) * (slope + curvature * (partitions - second))

    _, reads, writes, overlapped, _ = zip(*modelled, strict=True)
    return Use(0, parabola(reads), parabola(writes), parabola(overlapped), 0)
