"""Plan: numbers the records that were extracted, and sizes the rest of the run."""

from bisect import bisect_right
from itertools import accumulate
from math import ceil

from cerif_crosswalk.errors import InputError
from cerif_crosswalk.steps.listing import Listing
from cerif_crosswalk.steps.run import Run
from cerif_crosswalk.steps.shuffle import RECORDS_A_ROW, blob_file
from cerif_crosswalk.steps.tallies import Chunk, ExtractTally, MapOrder, PlanTally, PrepareTally, Table, Tables

MAX_RECORDS = 10_000_000
# A task adds 7 events to an execution's history, which holds 25,000. Up to three stages fan out by partition.
MAX_MAP_TASKS = 400
MAX_PARTITIONS = 700
# What one process holds in memory. Other sizes are counted in such loads.
_PARTITION_RECORDS = 25_000
_PARTITION_BYTES = 64 * 2**20
# A task maps each person, journal and grant once, so larger tasks do less.
_LOADS_A_MAP_TASK = 20
# Each partition reads a section from each part. Small parts take less memory, and large ones fewer requests.
FEWEST_PARTS = 12
_SLICE_RECORDS = 250_000


def refuse_too_many(rows: int) -> None:
    if rows > MAX_RECORDS:
        raise InputError(f"One run can take {MAX_RECORDS:,} records, and this has more. Split the job, by year say.")


def _load_of(rows: int, size: int) -> float:
    return max(rows / _PARTITION_RECORDS, size / _PARTITION_BYTES)


def _parts_for(load: float, map_tasks: int) -> int:
    """Into how many parts map cuts a run: as many for each task, and none of more than one load."""
    return map_tasks * ceil(max(load, min(1, load) * FEWEST_PARTS) / map_tasks) if map_tasks else 0


def sizes_for(rows: int, size: int, chunks: int, workers: int) -> tuple[int, int, int]:
    """How many map tasks, partitions and key slices a run of this many rows and bytes has."""
    load = _load_of(rows, size)

    def tasks_for(load: float) -> int:
        """As many more as keep every worker busy to the end, but none for less than a chunk."""
        return max(1, ceil(load), min(chunks, ceil(load / workers) * workers))

    map_tasks = min(tasks_for(load / _LOADS_A_MAP_TASK), chunks, MAX_MAP_TASKS)
    return map_tasks, min(tasks_for(load), MAX_PARTITIONS), max(1, ceil(rows / _SLICE_RECORDS))


def plan(run: Run, task: int) -> PlanTally:
    tables: list[Table] = []
    chunks: list[Chunk] = []
    findings = Listing()
    rows = 0
    for source in run.read_all(ExtractTally, run.read(PrepareTally)):
        for table, row, note in source.notes:
            findings.add((rows * RECORDS_A_ROW, len(tables) + table, row, ""), note)
        for chunk in source.chunks:
            chunks.append(
                chunk.model_copy(update={"first_position": rows, "first_table": chunk.first_table + len(tables)})
            )
            rows += chunk.records
        tables += source.tables
    refuse_too_many(rows)
    run.write(Tables(tables=tables, chunks=chunks))

    size = sum(chunk.blob.size for chunk in chunks)
    map_tasks, partitions, key_slices = sizes_for(rows, size, len(chunks), run.request.workers)
    parts = _shares(chunks, min(len(chunks), _parts_for(_load_of(rows, size), map_tasks)))
    table_ends = list(accumulate(table.rows for table in tables))
    for number in range(map_tasks):
        share = parts[number::map_tasks]  # Dealt in turn, since one source may cost far more to map than another.
        needed = {table: tables[table] for part in share for table in _tables_in(part, table_ends)}
        run.write(MapOrder(parts=share, tables=needed), number)
    with blob_file(run.store, run.keys.work("map", "plan")) as file:
        return PlanTally(
            fan_out={"map": list(range(map_tasks))},
            rows=rows,
            partitions=partitions,
            key_slices=key_slices,
            findings=file.add_sections(findings.sections()),
        )


def _shares(chunks: list[Chunk], count: int) -> list[list[Chunk]]:
    return [chunks[number * len(chunks) // count : (number + 1) * len(chunks) // count] for number in range(count)]


def _tables_in(chunks: list[Chunk], table_ends: list[int]) -> range:
    first, last = chunks[0].first_position, chunks[-1].first_position + chunks[-1].records - 1
    return range(bisect_right(table_ends, first), bisect_right(table_ends, last) + 1)
