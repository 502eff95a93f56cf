"""Proves that every record read is accounted for, and sums the run up."""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime

from cerif_crosswalk.errors import IntegrityError
from cerif_crosswalk.report.outputs import add_up
from cerif_crosswalk.report.summary import Cause, GroupResult, InputSummary, Records, Status, Summary
from cerif_crosswalk.steps import tallies as t
from cerif_crosswalk.steps.run import Run, Tally


def blank_summary(run: Run, status: Status) -> Summary:
    request = run.request
    return Summary(
        status=status,
        finished_at=datetime.now(UTC),
        **request.model_dump(include={"job", "run_id", "started_by", "started_at", "run_date", "rehearsal"}),
        parameters=request.parameters,
    )


def account(run: Run) -> Summary:
    """The run's summary as it stands before delivery, which sets the status. Raises IntegrityError."""
    prepared, planned = run.read(t.PrepareTally), run.read(t.PlanTally)
    resolved, linked = run.read(t.ResolveTally), run.read(t.LinkTally)
    extracted, mapped = run.read_all(t.ExtractTally, prepared), run.read_all(t.MapTally, planned)
    checked = run.read_all(t.CheckTally, resolved)
    serialised, assembled = run.read_all(t.SerialiseTally, linked), run.read_all(t.AssembleTally, linked)
    tables = [table for tally in extracted for table in tally.tables]
    parts = [part for tally in mapped for part in tally.parts]
    at_map = Records(**_total(part.records.model_dump() for part in parts))
    at_check = Records(**_total(tally.records.model_dump() for tally in checked))
    records = Records(
        read=at_map.read,
        accepted=at_check.accepted,
        merged=at_check.merged,
        excluded=at_map.excluded + at_check.excluded,
        rejected=at_map.rejected + at_check.rejected,
    )
    rows = sum(table.rows for table in tables)
    _prove("rows were extracted", rows, "mapped", sum(part.rows for part in parts))
    _prove("records were mapped", at_map.accepted, "checked", at_check.read)
    _prove("records were read", records.read, "accounted for", sum(records.model_dump(exclude={"read"}).values()))
    _prove("records were accepted", records.accepted, "serialised", sum(tally.records for tally in serialised))
    _prove("records were accepted", records.accepted, "listed", sum(tally.lines or 0 for tally in assembled))
    if records.read < rows:
        raise IntegrityError(f"{rows:,} rows gave only {records.read:,} outcomes. Nothing was delivered.")

    steps: dict[str, list[Tally]] = {
        "extract": [prepared, *run.read_all(t.SplitTally, prepared), *extracted],
        "map": [planned, *mapped, resolved, *run.read_all(t.RefileTally, resolved)],
        "check": [*checked, linked],
        "serialise": [*serialised],
        "deliver": [*assembled],
    }
    return blank_summary(run, "dry-run").model_copy(
        update={
            "parameters": {**run.job.parameters},
            "records": records,
            "split_off": records.read - rows,
            "left_at_map": at_map.model_dump(include={"excluded", "rejected"}),
            "inputs": [InputSummary(**table.model_dump()) for table in tables],
            "entities": dict(sorted(_total(tally.entities for tally in serialised).items())),
            "findings": [
                Cause.model_validate({"rule": rule, "severity": severity, "count": count})
                for tally in assembled
                for rule, severity, count in tally.causes
            ],
            "adjustments": _total(tally.adjustments for tally in serialised),
            "rule_totals": _total(tally.rule_totals for tally in checked),
            "rule_groups": [
                GroupResult(name=parts[0].name, **_total(part.model_dump(exclude={"name"}) for part in parts))
                for parts in zip(*(tally.rule_groups for tally in checked), strict=True)
            ],
            "outputs": add_up(tally.outputs for tally in checked),
            "changes": next((tally.changes for tally in assembled if tally.changes), None),
            "documents": [tally.document for tally in assembled if tally.document],
            "seconds": {step: round(sum(task.seconds for task in tasks), 3) for step, tasks in steps.items()},
            "files": [name for tally in assembled for name in tally.files],
        }
    )


def _total(counts: Iterable[Mapping[str, int]]) -> dict[str, int]:
    total: Counter[str] = Counter()
    for each in counts:
        total.update(each)
    return dict(total)


def _prove(what: str, count: int, then: str, later_count: int) -> None:
    if count != later_count:
        raise IntegrityError(f"{count:,} {what}, but {later_count:,} {then}. Nothing was delivered.")
