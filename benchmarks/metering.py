"""Runs a job through the state machine and the handlers on moto, and notes what each task used."""

import gc
import io
import json
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from unittest import mock

from botocore.response import StreamingBody
from moto.core.botocore_stubber import BotocoreStubber

from cerif_crosswalk.report.summary import Summary
from cerif_crosswalk.runners.moto import execute_on_moto, invoke_handler, rehearsal
from cerif_crosswalk.runners.requests import load_for_run, new_request
from cerif_crosswalk.runners.results import send_inputs
from cerif_crosswalk.steps.launch import launch
from cerif_crosswalk.steps.publish import published
from cerif_crosswalk.store.aws import client
from cerif_crosswalk.store.keys import RunKeys
from cerif_crosswalk.store.s3 import S3Store


@dataclass
class Task:
    stage: str
    number: int = 0
    cpu: float = 0
    """In seconds, with boto3's and without moto's."""
    moto_cpu: float = 0
    reads: int = 0
    writes: int = 0
    """Requests at the price of a PUT, which a listing is too."""
    overlapped: int = 0
    """Of the reads and writes, those made side by side."""
    moved: int = 0
    """Bytes, to and from S3."""
    payload: int = 0
    thread: int = field(default_factory=threading.get_ident)


@dataclass
class Meter:
    tasks: list[Task] = field(default_factory=list)
    history: list[str] = field(default_factory=list)
    """The type of each event in the execution's history."""
    _current: Task = field(default_factory=lambda: Task(""))
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def invoke(self, function: str, event: dict[str, Any]) -> Any:
        task = self._current = Task(event.get("stage", function), event.get("task", 0))
        started = time.process_time()
        with redirect_stdout(io.StringIO()):
            reply = invoke_handler(function, event)
        self._current = Task("")
        task.cpu = time.process_time() - started - task.moto_cpu
        task.payload = len(json.dumps([event, reply]))
        self.tasks.append(task)
        return reply

    @contextmanager
    def watching(self) -> Iterator[None]:
        answer, read = BotocoreStubber.process_request, StreamingBody.read

        def answered(stubber: BotocoreStubber, request: Any) -> Any:
            started = time.thread_time()
            reply = answer(stubber, request)
            with self._lock:
                task = self._current
                task.moto_cpu += time.thread_time() - started
                if ".s3." in request.url:
                    is_read = request.method in ("GET", "HEAD") and "list-type" not in request.url
                    task.reads += is_read
                    task.writes += not is_read
                    task.overlapped += threading.get_ident() != task.thread
                    task.moved += int(request.headers.get("Content-Length", 0))
            return reply

        def counted(body: StreamingBody, amt: int | None = None) -> bytes:
            content = read(body, amt)
            with self._lock:
                self._current.moved += len(content)
            return content

        with (
            mock.patch.object(BotocoreStubber, "process_request", answered),
            mock.patch.object(StreamingBody, "read", counted),
        ):
            yield


def execute(
    store: S3Store, job_file: Path, given: dict[str, str] | None = None, **settings: Any
) -> tuple[Summary, str]:
    """Runs a job within a rehearsal. Gives its summary and the execution's ARN."""
    job = load_for_run(job_file, given or {})
    request = new_request(job, job_file.parent, log_level="ERROR", **settings)
    launch(store, job, send_inputs(store, job, request))
    execution = execute_on_moto({"job": request.job, "run_id": request.run_id})
    summary = published(store, RunKeys(request.job, request.run_id))
    if summary is None or summary.status != "delivered":
        raise RuntimeError(f"{job_file} was not delivered on moto: {summary and summary.reason}")
    return summary, execution["executionArn"]


def metered(
    job_file: Path,
    given: dict[str, str] | None = None,
    afterwards: Callable[[Meter], None] | None = None,
    **settings: Any,
) -> Meter:
    """`afterwards` is called while the bucket still stands."""
    meter = Meter()
    gc.collect()  # Or a task would pay for collecting what earlier rehearsals left.
    with meter.watching(), rehearsal(meter.invoke) as store:
        _, arn = execute(store, job_file, given, **settings)
        pages = client("stepfunctions").get_paginator("get_execution_history").paginate(executionArn=arn)
        meter.history = [event["type"] for page in pages for event in page["events"]]
        if afterwards:
            afterwards(meter)
    return meter
