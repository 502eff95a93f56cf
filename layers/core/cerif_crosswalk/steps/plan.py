"""Plan: numbers the records that were extracted, and sizes the rest of the run."""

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


def load_of(rows: int, size: int) -> float:
    return max(rows / _PARTITION_RECORDS, size / _PARTITION_BYTES)


def parts_for(load: float, whole_load: float) -> int:
    """Into how many parts, of one load at most, a map task's share of a run is cut."""
    return max(1, ceil(load / min(1, max(1, whole_load) / FEWEST_PARTS)))


def sizes_for(rows: int, size: int, chunks: int, workers: int) -> tuple[int, int, int]:
    """How many map tasks, partitions and key slices a run of this many rows and bytes has."""
    load = load_of(rows, size)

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
    for number, share in enumerate(_shares(chunks, map_tasks)):
        load = load_of(sum(chunk.records for chunk in share), sum(chunk.blob.size for chunk in share))
        parts = _shares(share, min(len(share), parts_for(load, load_of(rows, size))))
        run.write(MapOrder(parts=parts, tables=_tables_in(share, tables)), number)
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


def _tables_in(chunks: list[Chunk], tables: list[Table]) -> dict[int, Table]:
    start, end = chunks[0].first_position, chunks[-1].first_position + chunks[-1].records
    found, position = {}, 0
    for number, table in enumerate(tables):
        if position < end and position + table.rows > start:
            found[number] = table
        position += table.rows
    return found
