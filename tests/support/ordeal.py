"""A small real job, and the promises that must hold however its run is disturbed."""

import shutil
from contextlib import suppress
from datetime import date

from cerif_crosswalk import workflow
from cerif_crosswalk.errors import CrosswalkError
from cerif_crosswalk.history.state import load_state, state_key
from cerif_crosswalk.oai.published import pointer
from cerif_crosswalk.runners import recovery
from cerif_crosswalk.runners.local import execute
from cerif_crosswalk.runners.requests import load_for_run, new_request
from cerif_crosswalk.steps.launch import launch
from cerif_crosswalk.steps.publish import published
from cerif_crosswalk.steps.run import Run
from cerif_crosswalk.store.directory import DirectoryStore
from cerif_crosswalk.store.keys import RunKeys
from tests.support.faulty_store import Killed
from tests.support.pace import lapse_claim

# The two chunks share a paper and a person; one row earns a warning, and one is rejected.
OUTPUTS = """\
Title,DOI,Year,Authors,ISSN
Tidal power in narrow straits,10.5555/tidal.1,2024,"Okafor, N.",
Moss on slate roofs,10.5555/moss.2,2023,"Lindqvist, S.; Okafor, N.",1234-0000
,,2024,,
Tidal power in narrow straits,10.5555/TIDAL.1,2024,"Okafor, N.",
A census of harbour seals,,2022,"Marsh, T.",
"""
JOB = """\
name: ordeal
sources:
  outputs: {path: outputs.csv}
delivery:
  tolerate: {rejected: 2, withdrawn: 1}
  to:
    - directory: sent
    - %s
"""
HARVESTED = """\
  changes_only: true
output:
  profiles: openaire-1.2
  repository_id: example.ac.uk
  endpoint: {admin_email: library@example.ac.uk}
"""
# Records that are known by an id in one half of the file and by a DOI in the other must be refiled.
INTRICATE = "ID,Title,DOI\n" + "".join(
    f"{f'r{n}' if half else ''},Survey of site {n},10.5555/site.{n}\n" for half in (0, 1) for n in range(6)
)
RULES = """\
rules:
  - groups:
      - name: Sites
        on_failure: reject
        rules: [{name: Not site 0, field: title, check: not_equals, value: Survey of site 0}]
"""


class Ordeal:
    """One run after another of the job, to a directory and to a recipient on loopback, each from a clean slate."""

    def __init__(self, folder, recipient, destination, *, follow_up=False, intricate=False, store=None, job=JOB):
        """A `follow_up` is the job's second run, which delivers changes and replaces what an endpoint serves.

        An `intricate` run has rules, and records that change their identity.
        """
        self.folder, self.recipient = folder, recipient
        self.store, self._past = store or DirectoryStore(folder / "history"), {}
        job = job % destination + HARVESTED * follow_up + RULES * intricate
        (folder / "job.yaml").write_text(job, encoding="utf-8")
        self.job = load_for_run(folder / "job.yaml", {})
        if follow_up:
            self._run_undisturbed(OUTPUTS.replace("harbour seals", "grey seals").replace("2023", "2021"))
            kept = [*self.store.keys("state/"), *self.store.keys("published/")]
            self._past = {key: self.store.get(key) for key in kept}
        self._run_undisturbed(INTRICATE if intricate else OUTPUTS)
        [self.file] = (folder / "sent").iterdir()
        self.document, self.expected = self.file.read_bytes(), self.results()

    def _run_undisturbed(self, outputs):
        (self.folder / "outputs.csv").write_text(outputs, encoding="utf-8")
        self.request = new_request(self.job, self.folder, date(2025, 7, 1), chunk_size=3).model_copy(
            update={"workers": 2}
        )
        self.keys = RunKeys(self.request.job, self.request.run_id)
        self.run = Run(self.store, self.keys)
        self.start()
        execute(self.run)
        assert self.summary.status == "delivered", self.summary.reason

    @property
    def summary(self):
        return published(self.store, self.keys)

    def results(self):
        """What no disturbance may change: the files, the counts, and the history that the next run builds on."""
        summary, served = self.summary, pointer(self.store, self.keys.job).value
        files = {
            name: self.store.get(self.keys.result(name))
            for name in summary.files
            if not name.endswith((".html", ".xlsx"))
        }
        state = load_state(
            self.store, state_key(self.keys.job, self.job.spec.delivery, self.request.base, endpoint=False)
        )
        indexes = [self.store.get(key) for key in (state.index, *(served.snapshots.values() if served else ()))]
        return files, summary.records, summary.changes, state, indexes, served and len(served.went_public)

    def start(self):
        shutil.rmtree(self.folder / "sent", ignore_errors=True)
        self.store.delete("")
        for key, content in self._past.items():
            self.store.put(key, content)
        self.recipient.reset()
        launch(self.store, self.job, self.request)

    def attempt(self, store=None, stages=workflow.STAGES):
        """Returns whether the run came to an end of its own, with a summary."""
        with suppress(Killed, OSError, CrosswalkError):  # The failure path needs the store too.
            execute(Run(store or self.store, self.keys), stages)
            return True
        return False

    def verdict(self, ended=True):
        """Checks the ending, has the run resumed as a person would, and checks that. Returns the first ending."""
        summary = self.summary
        ending = summary.status if ended else "died"
        self._check_nothing_wrong_arrived()
        if ending in ("failed", "unconfirmed"):
            assert summary.reason
            self._check_receipts_are_true(summary)
        else:
            assert ending in ("delivered", "died")
        first_file = self.file.stat() if self.file.exists() else None
        lapse_claim(self.store, self.keys.job)
        if ending != "delivered":
            self._resume()
        if self.summary.status == "unconfirmed":
            ending = "unconfirmed"
            doubts = [receipt for receipt in self.summary.receipts if receipt["outcome"] == "unconfirmed"]
            assert [receipt["destination"][:4] for receipt in doubts] == ["http"]
            self._resume(received=bool(self.recipient.documents))

        assert self.summary.status == "delivered", self.summary.reason
        assert self.results() == self.expected
        assert self.recipient.documents == [self.document]
        assert [path.read_bytes() for path in self.file.parent.iterdir()] == [self.document]
        assert first_file is None or first_file.st_ino == self.file.stat().st_ino, "the file was delivered twice"
        return ending

    def _resume(self, received=None):
        assert self.attempt(stages=workflow.stages_from(recovery.resume(self.run, "a test", received)))

    def _check_nothing_wrong_arrived(self):
        assert self.recipient.documents in ([], [self.document])
        assert not self.file.exists() or self.file.read_bytes() == self.document

    def _check_receipts_are_true(self, summary):
        for is_directory, arrived in ((True, self.file.exists()), (False, bool(self.recipient.documents))):
            outcomes = {r["outcome"] for r in summary.receipts if ("://" not in r["destination"]) == is_directory}
            assert outcomes & {"sending", "unconfirmed"} or arrived == ("delivered" in outcomes)
