"""The same bytes at any chunk size, and wherever the job runs."""

import csv
import io
import random

import pytest

from tests.support.command import checked_by_recipient, crosswalk, run
from tests.support.needs import ROOT

JOB = """
name: tangle
sources:
  own:
    path: own.csv
    mapping: &fields
      fields:
        source_id: Id
        title: Title
        doi: DOI
        pmid: PMID
        date: Date
        container: {title: Journal, issns: ISSN}
        authors: {name: Author, orcid: ORCID, scopus_author_id: Scopus, affiliations: Unit}
        funding: {reference: Grant, funders: Funder}
  index: {path: index.csv, mapping: *fields}
rules:
  - groups:
      - {name: Recent, on_failure: reject, rules: [{field: date, check: at_least, value: 2010}]}
      - {name: Distinct, rules: [{field: title, check: unique}]}
output: {profiles: [cerif-1.6, openaire-1.2], repository_id: example.org}
delivery: {tolerate: {rejected: 50%}}
"""
FILES = ("cerif.xml", "openaire.xml", "cdm.jsonl", "findings.csv", "rows.csv", "results.csv")
WORDS = ["moss", "slate", "lichen", "fern", "peat", "granite", "heather", "estuary", "kelp", "otter"]


def orcid(number):
    digits, total = f"0009000999{number:05}", 0
    for digit in digits:
        total = (total + int(digit)) * 2
    return digits + "0123456789X"[(12 - total % 11) % 11]


def tangle(seed, rows):
    """Records and people that each row knows by a different choice of their identifiers."""
    rng = random.Random(seed)
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(
        [
            "Id",
            "Title",
            "DOI",
            "PMID",
            "Date",
            "Journal",
            "ISSN",
            "Author",
            "ORCID",
            "Scopus",
            "Unit",
            "Grant",
            "Funder",
        ]
    )

    def maybe(value):
        return value if rng.random() < 0.6 else ""

    for _ in range(rows):
        work, person = rng.randrange(25), rng.randrange(12)
        title = " ".join(random.Random(work + (rng.random() < 0.05) * 99).sample(WORDS, 3))
        table.writerow(
            [
                *(maybe(f"W{work}"), title, maybe(f"10.5555/{work}"), maybe(1000 + work), f"25/03/{2008 + work % 12}"),
                *(maybe(rng.choice(["Moss Letters", "Moss Lett"])), maybe("0317-8471")),
                *(f"{WORDS[person % 10].title()}son, {rng.choice(['A.', 'Ada', 'Bo'])}", maybe(orcid(person))),
                *(maybe(7000000000 + person), maybe(rng.choice(WORDS)), maybe(f"G/{work % 4}"), maybe("NERC")),
            ]
        )
    return text.getvalue()


def contents(result):
    assert result.code == 0, result.stderr
    return {name: (result.out / name).read_bytes() for name in FILES}


@pytest.mark.parametrize("seed", range(4))
def test_chunk_size_changes_nothing(tmp_path, seed):
    files = {"job.yaml": JOB, "own.csv": tangle(seed, 50), "index.csv": tangle(seed + 100, 40)}
    whole = run(tmp_path, files)
    assert whole.counts["merged"] > 20
    for size in (1, 7):
        assert contents(run(tmp_path, {}, "--chunk-size", size, out=f"out-{size}")) == contents(whole)
    assert crosswalk("validate", whole.out / "cerif.xml").code == 0


def test_moto_gives_the_bytes_of_a_local_run(tmp_path):
    files = {"job.yaml": JOB, "own.csv": tangle(7, 20), "index.csv": tangle(8, 10)}
    local = run(tmp_path, files)
    rehearsed = run(tmp_path, {}, "--on", "moto", "--chunk-size", 7, out="moto")
    assert contents(rehearsed) == contents(local)
    assert "Nothing was sent" in rehearsed.stdout


def test_a_person_known_by_two_identifiers_in_different_chunks_stands_once(tmp_path):
    header = "Id,Title,DOI,PMID,Date,Journal,ISSN,Author,ORCID,Scopus,Unit,Grant,Funder\n"
    own = f"{header}1,Moss,,,2020,,,Luo Y,{orcid(1)},,,,\n2,Slate,,,2020,,,Luo Y,,7000000001,,,\n"
    index = f"{header}9,Fern,,,2020,,,Luo Y,{orcid(1)},7000000001,,,\n"
    result = run(tmp_path, {"job.yaml": JOB, "own.csv": own, "index.csv": index}, "--chunk-size", 1)
    assert len(result.entities("cfPers")) == 1
    assert len({record["authors"][0]["id"] for record in result.records}) == 1


def test_worker_processes_give_the_bytes_of_one(tmp_path, monkeypatch):
    files = {"job.yaml": JOB, "own.csv": tangle(1, 50), "index.csv": tangle(2, 40)}
    alone = run(tmp_path, files)
    monkeypatch.setattr("cerif_crosswalk.runners.local._ROWS_WORTH_A_POOL", 1)
    assert contents(run(tmp_path, {}, "--chunk-size", 10, out="pool")) == contents(alone)


def test_the_demo_rehearses_and_satisfies_a_recipient(tmp_path, reference):
    result = crosswalk("run", ROOT / "examples/annual-return/job.yaml", "--on", "moto", out=tmp_path)
    assert result.code == 0, result.stderr
    assert result.counts == {"read": 22, "accepted": 17, "merged": 2, "excluded": 2, "rejected": 1}
    assert checked_by_recipient(reference, tmp_path / "cerif.xml")["cfProj"] == 4
    assert checked_by_recipient(reference, tmp_path / "openaire.xml", "check_openaire.py")["Product"] == 2


@pytest.mark.parametrize(
    ("name", "read", "order"), [("wellcome-apc-2012-13.csv", 2129, "dmy"), ("jisc-apc-2018.csv", 2000, "mdy")]
)
def test_real_returns_run_on_moto(tmp_path, reference, name, read, order):
    path = (reference / "corpus/institutional" / name).as_posix()
    job = f"name: real\nsources:\n  apc: {{path: '{path}', date_order: {order}}}\n"
    result = run(tmp_path, {"job.yaml": job}, "--on", "moto")
    counts = result.summary["records"]
    assert counts.pop("read") == read == sum(counts.values())
    assert checked_by_recipient(reference, result.out / "cerif.xml")["cfResPubl"] >= counts["accepted"]


def test_a_person_known_only_by_name_has_one_id_whatever_rows_came_before(tmp_path):
    job = """name: staff
sources: {staff: {path: a.csv, mapping: {kind: person, fields: {name: Name, affiliations: Unit}}}}"""
    files = {"job.yaml": job, "a.csv": 'Name,Unit\n"Orr, Ann",Geology\n"Pike, Tom",Geology\n"Orr, Ann",Geology\n'}
    together, apart = (run(tmp_path, files, "--chunk-size", size, out=f"out-{size}") for size in (9, 1))
    assert together.counts == {"read": 3, "accepted": 2, "merged": 1}
    assert together.xml == apart.xml
