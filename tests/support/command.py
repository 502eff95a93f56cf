"""Runs the `crosswalk` command, in this process, and reads what it left."""

import csv
import io
import json
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

from lxml import etree

from cerif_crosswalk.cli.main import main


@dataclass
class Outcome:
    code: int
    stdout: str
    stderr: str
    out: Path | None

    @property
    def summary(self):
        return json.loads((self.out / "summary.json").read_bytes())

    @property
    def counts(self):
        return {name: count for name, count in self.summary["records"].items() if count}

    @property
    def records(self):
        """By title or name."""
        records = map(json.loads, (self.out / "cdm.jsonl").read_bytes().splitlines())
        return sorted(records, key=lambda record: record.get("title") or record.get("family_name", ""))

    @property
    def findings(self):
        with (self.out / "findings.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    @property
    def xml(self):
        return (self.out / "cerif.xml").read_bytes()

    def found(self, rule):
        return [finding for finding in self.findings if finding["rule"] == rule]

    def entities(self, tag):
        return etree.fromstring(self.xml).findall(f"{{*}}{tag}")


def crosswalk(*arguments, out=None):
    argv = ["crosswalk", *map(str, arguments), *(["--out", str(out)] if out else [])]
    stdout, stderr, code = io.StringIO(), io.StringIO(), 0
    with mock.patch.object(sys, "argv", argv), redirect_stdout(stdout), redirect_stderr(stderr):
        try:
            main()
        except SystemExit as end:
            code = end.code or 0
    return Outcome(code, stdout.getvalue(), stderr.getvalue(), out)


def capped(caps, *arguments, cwd):
    """In a process of its own, under the system's limits of these names."""
    setting = "".join(f"resource.setrlimit(resource.{name}, ({cap}, {cap})); " for name, cap in caps.items())
    program = f"import resource; {setting}from cerif_crosswalk.cli.main import main; main()"
    done = subprocess.run([sys.executable, "-c", program, *arguments], cwd=cwd, capture_output=True, text=True)
    return Outcome(done.returncode, done.stdout, done.stderr, cwd / "out")


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content, encoding="utf-8")


def convert(folder, files, *options):
    write(folder, files)
    data = [folder / name for name in files if not name.endswith(".yaml")]
    return crosswalk("convert", *data, "--run-date", "2026-01-15", *options, out=folder / "out")


def run(folder, files, *options, out="out"):
    write(folder, files)
    return crosswalk("run", folder / "job.yaml", "--run-date", "2026-01-15", *options, out=folder / out)


def checked_by_recipient(reference, document, tool="check_cerif.py"):
    """The entity counts that the reference checker finds, if it finds no fault."""
    check = subprocess.run([sys.executable, reference / "tools" / tool, document], capture_output=True, text=True)
    assert check.returncode == 0, check.stdout + check.stderr
    return json.loads(check.stdout)
