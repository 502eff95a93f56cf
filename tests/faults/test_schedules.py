"""Each schedule disturbs one real run. `Ordeal.verdict` holds its ending to the promises, and then resumes it."""

import json
import os
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from cerif_crosswalk import workflow
from cerif_crosswalk.errors import CrosswalkError
from cerif_crosswalk.steps import ranges
from cerif_crosswalk.store.directory import FrugalDirectoryStore
from tests.support.faulty_store import WatchedStore
from tests.support.ordeal import JOB, Ordeal
from tests.support.pace import skip_waiting
from tests.support.schedules import FAULTS, WRITES, failing, schedule, store_calls
from tests.support.web_recipient import serving
from tests.support.web_services import WebService, crossref, oai_repository, work


@pytest.fixture
def ordeal(tmp_path, web):
    return Ordeal(tmp_path, web, json.dumps({"url": web.url}))


@pytest.fixture
def intricate(tmp_path, web, monkeypatch):
    """Its file is also read in ranges, so that it reaches the stages which a plain run does not."""
    for name, value in {"SMALLEST_FILE": 1, "HEAD_BYTES": 100, "_HEAD_LINES": 2}.items():
        monkeypatch.setattr(ranges, name, value)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: {0}, raising=False)  # Another process could not be watched.
    return Ordeal(tmp_path, web, json.dumps({"url": web.url}), intricate=True)


def test_each_store_call_fails_in_turn(ordeal, monkeypatch):
    skip_waiting(monkeypatch, ordeal.store, ordeal.keys.job)
    chance, endings = random.Random(7), Counter()
    for number, stage, moment, operation, key in store_calls(ordeal):
        faults = {chance.choice([name for name, fault in FAULTS.items() if fault[2] or operation in WRITES])}
        # The hand-over is where a death matters most.
        faults |= {"killed"} if stage == "deliver" and operation in WRITES else set()
        for fault in sorted(faults):
            with schedule(fault, moment, operation, key):
                ordeal.start()
                endings[ordeal.verdict(ordeal.attempt(failing(ordeal, number, fault)))] += 1
    assert endings.total() >= 200
    assert endings.keys() == {"delivered", "failed", "died", "unconfirmed"}


def test_each_store_call_for_ranges_refiling_and_rules_fails_in_turn(intricate):
    chance, reached = random.Random(5), set()
    assert intricate.summary.records.rejected == 2
    for number, stage, moment, operation, key in store_calls(intricate):
        if stage in ("split", "refile") or (stage == "check" and operation in WRITES) or key.endswith("results.csv"):
            with schedule(fault := chance.choice(["outage", "denied", "killed"]), moment, operation, key):
                intricate.start()
                intricate.verdict(intricate.attempt(failing(intricate, number, fault)))
            reached |= {stage} if operation in WRITES else set()
    assert reached == {"split", "refile", "check", "assemble"}


def test_a_follow_up_is_killed_at_each_change_to_the_history(tmp_path, web):
    ordeal = Ordeal(tmp_path, web, json.dumps({"url": web.url}), follow_up=True)
    changes = ordeal.summary.changes
    assert all((changes.added, changes.changed, changes.unchanged, changes.withdrawn))
    for number, stage, moment, operation, key in store_calls(ordeal):
        if (moment, operation in WRITES) == ("after", True) and (stage == "deliver" or not key.startswith("work/")):
            with schedule(operation, key):
                ordeal.start()
                ordeal.verdict(ordeal.attempt(failing(ordeal, number, "killed")))
    for stage in ("serialise", "assemble", "deliver"):
        with schedule("repeated after the delivery", stage):
            ordeal.attempt(stages=workflow.stages_from(stage))
            ordeal.verdict()


def disturb(monkeypatch, name, disturbance):
    """Has `disturbance(do_the_task)` take the place of each task of one stage."""
    perform = workflow.perform

    def disturbed(run, stage, task):
        return disturbance(lambda: perform(run, stage, task)) if stage.name == name else perform(run, stage, task)

    monkeypatch.setattr(workflow, "perform", disturbed)


def twice(task):
    task()
    return task()


def at_once(task):
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.submit(task), pool.submit(task)
    first.result()
    return second.result()


def failing_before(_task):
    raise CrosswalkError("Task timed out after 900 seconds.")


def failing_after(task):
    task()
    failing_before(task)


@pytest.mark.parametrize("disturbance", [twice, at_once, failing_before, failing_after])
def test_each_step_is_disturbed_in_turn(intricate, monkeypatch, disturbance):
    ordeal = intricate
    for stage in dict.fromkeys(stage for _, stage, *_ in store_calls(ordeal)):
        with schedule(stage):
            ordeal.start()
            with monkeypatch.context() as patch:
                disturb(patch, stage, disturbance)
                ordeal.attempt()
            failure = ordeal.summary.failure
            fails = disturbance is failing_before or (disturbance is failing_after and stage != "deliver")
            assert (failure and failure.step) == (stage if fails else None)
            assert ordeal.verdict() == ("failed" if fails else "delivered")


def test_a_whole_run_is_started_twice_at_once(ordeal):
    for _ in range(3):
        ordeal.start()
        at_once(ordeal.attempt)
        assert ordeal.verdict() == "delivered"


def spoiling(ordeal, spoilt, damage):
    def watch(moment, operation, key, _content):
        if (moment, key) == ("after", spoilt) and operation in WRITES:
            path = ordeal.store.root / key
            path.unlink() if damage == "missing" else os.truncate(path, path.stat().st_size // 2)

    return WatchedStore(ordeal.store, watch)


@pytest.mark.parametrize("damage", ["missing", "truncated"])
def test_a_damaged_intermediate_is_caught_before_anything_is_delivered(ordeal, damage):
    calls = store_calls(ordeal)
    written = {key: stage for _, stage, _, operation, key in calls if operation in WRITES and stage != "deliver"}
    # What a later stage reads. The document itself is read only to be sent.
    needed = {key for _, stage, _, call, key in calls if call not in WRITES and written.get(key, stage) != stage}
    assert len(needed) > 20
    endings = Counter()
    for key in sorted(needed):
        with schedule(key):
            ordeal.start()
            ordeal.attempt(spoiling(ordeal, key, damage))
            if ordeal.summary.status == "failed":
                assert (ordeal.recipient.requests, ordeal.file.exists()) == ([], False)
                assert "damaged" in ordeal.summary.reason or "missing" in ordeal.summary.reason
            endings[ordeal.verdict()] += 1
    # The report does without its examples, and a file's end may be a section that no step needs.
    assert endings["failed"] >= len(needed) - 3


def test_a_damaged_range_or_refiled_record_is_caught_too(intricate):
    calls = store_calls(intricate)
    written = {key for _, stage, _, operation, key in calls if operation in WRITES and stage in ("split", "refile")}
    assert len(written) >= 8
    for key in sorted(written):
        with schedule(key):
            intricate.start()
            intricate.attempt(spoiling(intricate, key, "truncated"))
            assert intricate.recipient.requests == []
            assert intricate.verdict() == "failed"


@pytest.mark.parametrize("idempotent", [False, True])
def test_a_web_recipient_and_the_store_both_misbehave(tmp_path, web, idempotent):
    ordeal = Ordeal(tmp_path, web, json.dumps({"url": web.url, "idempotent": idempotent}))
    web.honours_keys = idempotent
    misbehave(ordeal, [429, 503, 400, 504, "cut", "lose", "crash"], schedules=15)


def test_an_sftp_server_and_the_store_both_misbehave(tmp_path, sftp):
    ordeal = Ordeal(tmp_path, sftp, json.dumps(sftp.settings))
    misbehave(ordeal, ["cut-write", "full", "cut-before-rename", "cut-after-rename"], schedules=8)


def misbehave(ordeal, faults, schedules):
    chance = random.Random(11)
    moments = [number for number, stage, _, _, key in store_calls(ordeal) if stage == "deliver" and "state/" in key]
    for _ in range(schedules):
        script, number = chance.choices(faults, k=chance.randint(1, 2)), chance.choice([*moments, *[10**6] * 30])
        fault = chance.choice(["throttled", "killed"])
        with schedule(script, fault, number):
            ordeal.start()
            ordeal.recipient.script = list(script)
            ended = ordeal.attempt(failing(ordeal, number, fault))
            ordeal.recipient.script = []
            ordeal.verdict(ended)


@pytest.mark.parametrize("fault", FAULTS)
def test_every_fault_strikes_every_write_of_a_receipt(ordeal, monkeypatch, fault):
    """A receipt that was written, though the store said otherwise, names a temporary file that must not be swept."""
    skip_waiting(monkeypatch, ordeal.store, ordeal.keys.job)
    writes = [each for each in store_calls(ordeal) if each[3] in WRITES and "/receipts/" in each[4]]
    assert len(writes) >= 8
    for number, _, moment, operation, key in writes:
        with schedule(fault, moment, operation, key):
            ordeal.start()
            ordeal.verdict(ordeal.attempt(failing(ordeal, number, fault)))


def test_a_local_run_dies_after_it_has_discarded_what_it_read(tmp_path, web):
    ordeal = Ordeal(tmp_path, web, json.dumps({"url": web.url}), store=FrugalDirectoryStore(tmp_path / "history"))
    assert not [key for key in ordeal.store.keys("work/map/") if "/documents-" in key]
    for number, stage, moment, operation, key in store_calls(ordeal):
        if stage in ("link", "serialise", "assemble") and (moment, operation in WRITES) == ("before", True):
            with schedule(fault := ("killed", "disk full")[number // 2 % 2], operation, key):
                ordeal.start()
                assert ordeal.verdict(ordeal.attempt(failing(ordeal, number, fault))) != "delivered"


def test_each_store_call_of_a_harvest_and_a_lookup_fails_in_turn(tmp_path, web):
    repository = oai_repository([(number, "2025-01-01", f"Bog {number}") for number in range(3)])
    registry = crossref([work(2, title=["Moss on slate roofs"])])
    chance, reached = random.Random(3), set()
    with serving(WebService()) as service:
        service.answer = lambda path, query: (repository if path == "/oai" else registry)(path, query)
        sources = f"""{{path: outputs.csv, crossref: {{mailto: office@example.org, url: "{service.url}/works"}}}}
  harvest: {{url: "{service.url}/oai?verb=ListRecords&metadataPrefix=oai_dc"}}"""
        ordeal = Ordeal(tmp_path, web, json.dumps({"url": web.url}), job=JOB.replace("{path: outputs.csv}", sources))
        assert b"Bog 2" in ordeal.document
        assert b"Moss Letters" in ordeal.document
        for number, stage, moment, operation, key in store_calls(ordeal):
            if stage in ("fetch", "lookup") and operation in WRITES:
                with schedule(fault := chance.choice(list(FAULTS)), moment, operation, key):
                    ordeal.start()
                    ordeal.verdict(ordeal.attempt(failing(ordeal, number, fault)))
                reached.add(stage)
    assert reached == {"fetch", "lookup"}
