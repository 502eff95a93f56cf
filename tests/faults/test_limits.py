"""Input past the real limits, given to a command that the system stops at 500 MB or 20 s of CPU."""

import gzip
import os

import pytest

from cerif_crosswalk.readers import limits
from tests.support.command import capped

ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
TOO_MUCH = {
    "field.csv": lambda: b"ID,Title\n1," + b"m" * (limits.FIELD_CHARACTERS + 1) + b"\n",
    "line.ris": lambda: b"TY  - JOUR\nTI  - " + b"m" * (limits.RECORD_CHARACTERS + 1),
    "columns.csv": lambda: b"Title" + b",Note" * limits.COLUMNS + b"\nMoss" + b",a" * limits.COLUMNS + b"\n",
    "packed.csv.gz": lambda: gzip.compress(b"a\n" * 5_000_000) * 200,
    "nested.json": lambda: b"[" * 1_000_000,
    "nested.xml": lambda: b"<a>" * 1_000_000,
    "entities.xml": lambda: f'<!DOCTYPE o [<!ENTITY e0 "moss">{ENTITIES}]><o><title>&e9;</title></o>'.encode(),
    "huge.csv": lambda: b"Title\nMoss\n",
}


@pytest.mark.parametrize("name", TOO_MUCH)
def test_input_past_a_limit_is_refused_within_the_caps(tmp_path, name):
    (tmp_path / name).write_bytes(TOO_MUCH[name]())
    if name == "huge.csv":
        os.truncate(tmp_path / name, limits.FILE_BYTES + 1)  # Sparse, so it takes no disk.
    outcome = capped({"RLIMIT_DATA": 500 * limits.MB, "RLIMIT_CPU": 20}, "convert", name, cwd=tmp_path)
    assert outcome.code == 2, outcome.stderr
    assert ("amplification" if name == "entities.xml" else "over the limit") in outcome.stdout + outcome.stderr
