"""Faults below boto3, whose own retries repeat a request that may have taken effect."""

import json
import random
from itertools import count

import pytest
from botocore.exceptions import ConnectionClosedError
from moto.core.botocore_stubber import BotocoreStubber

from cerif_crosswalk.runners.moto import rehearsal
from tests.support.ordeal import Ordeal
from tests.support.pace import skip_waiting
from tests.support.schedules import schedule

ANSWER = BotocoreStubber.process_request
CONDITIONS = {"If-Match", "If-None-Match"}


@pytest.fixture
def ordeal(tmp_path, web, monkeypatch):
    monkeypatch.setattr("botocore.retries.standard.ExponentialBackoff.delay_amount", lambda *_: 0)
    with rehearsal() as store:
        skip_waiting(monkeypatch, store, "ordeal")
        yield Ordeal(tmp_path, web, json.dumps({"url": web.url}), store=store)


def attempt(ordeal, lost=()):
    """S3 acts on the requests with these numbers, but its answer is lost. Gives all, and if the run ended."""
    numbers, requests = count(), []

    def answer(stubber, request):
        requests.append(request)
        reply = ANSWER(stubber, request)
        if next(numbers) in lost:
            raise ConnectionClosedError(endpoint_url=request.url)
        return reply

    ordeal.start()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(BotocoreStubber, "process_request", answer)
        return requests, ordeal.attempt()


def test_the_answer_to_each_conditional_write_is_lost(ordeal):
    requests, _ = attempt(ordeal)
    conditional = [n for n, each in enumerate(requests) if each.method == "PUT" and CONDITIONS & {*each.headers}]
    assert len(conditional) >= 5
    for number in conditional:
        with schedule(number, requests[number].url):
            assert ordeal.verdict(attempt(ordeal, [number])[1]) == "delivered"


def test_an_outage_outlasts_the_retries_of_boto3(ordeal):
    requests, _ = attempt(ordeal)
    for number in random.Random(2).sample(range(len(requests)), 5):
        with schedule(number, requests[number].url):
            assert ordeal.verdict(attempt(ordeal, range(number, number + 7))[1]) == "delivered"
