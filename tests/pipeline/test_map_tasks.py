"""How map shares out a run, and what a task holds on to."""

import gc

from cerif_crosswalk.mapping.memos import LinkMemo
from cerif_crosswalk.mapping.plan import Plan
from cerif_crosswalk.steps import plan
from cerif_crosswalk.steps.run import Run
from cerif_crosswalk.steps.tallies import MapOrder
from tests.support.command import run


def test_a_task_keeps_nothing_of_a_layout_of_columns_once_it_meets_another(tmp_path, monkeypatch):
    remembered, make_mapper = [], Plan.mapper

    def counting(*arguments):
        remembered.append(sum(len(each) for each in gc.get_objects() if type(each) is LinkMemo))
        return make_mapper(*arguments)

    monkeypatch.setattr(Plan, "mapper", counting)
    files = {f"in/{n}.csv": f"Title,DOI,Journal,Note {n}\nMoss,10.5555/{n},Bryology,\n" for n in range(3)}
    gc.collect()
    outcome = run(tmp_path, {"job.yaml": "name: many\nsources: {outputs: {path: in/}}", **files})
    assert outcome.counts == {"read": 3, "accepted": 3}
    assert remembered == remembered[:1] * 3


def test_each_task_maps_a_share_of_each_source(tmp_path, monkeypatch):
    orders, write = [], Run.write

    def noting(self, content, *task):
        orders.extend([content] * isinstance(content, MapOrder))
        write(self, content, *task)

    monkeypatch.setattr(Run, "write", noting)
    monkeypatch.setattr(plan, "_PARTITION_RECORDS", 4)
    monkeypatch.setattr("cerif_crosswalk.runners.local._workers", lambda: 2)
    files = {f"{name}.csv": "Title,Year\n" + "".join(f"{name} {n},2020\n" for n in range(12)) for name in ("a", "b")}
    job = "name: two\nsources: {a: {path: a.csv}, b: {path: b.csv}}"
    outcome = run(tmp_path, {"job.yaml": job, **files}, "--chunk-size", 2)
    assert outcome.counts == {"read": 24, "accepted": 24}
    assert [[table.source for table in order.tables.values()] for order in orders] == [["a", "b"]] * 2
