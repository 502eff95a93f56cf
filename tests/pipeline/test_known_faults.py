"""Faults that converters are known for, each followed from the file to cerif.xml.

Those of identity and merging are in test_identity.py.
"""

import datetime
import json

import pytest
import xlsxwriter
from lxml import etree

from tests.support.command import convert, crosswalk, run

ORCID = "0009-0009-9999-997X"
DUBLIN_CORE = """<dc xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>Moss</dc:title><dc:creator>Luo</dc:creator>
<dc:date>2015-06-01T09:12:44Z</dc:date><dc:date>2011</dc:date></dc>"""


def crossref(**fields):
    return {"work.json": json.dumps({"DOI": "10.5555/a", "type": "journal-article", "title": ["Moss"], **fields})}


def on(*parts):
    return {"date-parts": [list(parts)]}


def written(outcome, tag):
    return sorted(element.text for element in etree.fromstring(outcome.xml).iter(f"{{*}}{tag}"))


@pytest.mark.parametrize(
    ("files", "date", "in_cerif"),
    [
        ({"a.csv": "Title,Year\nMoss,2017.0\n"}, "2017", ["2017-01-01"]),
        ({"a.csv": "Title,Date\nMoss,Mar 2017\n"}, "2017-03", ["2017-03-01"]),
        ({"a.csv": "Title,Date\nMoss,2017 Spring\n"}, "2017", ["2017-01-01"]),
        (crossref(created=on(2003, 7, 25), issued=on(1987)), "1987", ["1987-01-01"]),
        (crossref(created=on(2003, 7, 25), issued=on(None)), None, []),
        ({"dc.xml": DUBLIN_CORE}, "2011", ["2011-01-01"]),
    ],
)
def test_the_date_of_publication(tmp_path, files, date, in_cerif):
    outcome = convert(tmp_path, files)
    assert (outcome.records[0].get("date"), written(outcome, "cfResPublDate")) == (date, in_cerif)


def test_online_and_print_dates_are_both_kept(tmp_path):
    outcome = convert(tmp_path, crossref(**{"published-online": on(2022, 11, 7), "published-print": on(2023, 1)}))
    assert written(outcome, "cfResPublDate") == ["2022-11-07"]
    assert [start[:10] for start in written(outcome, "cfStartDate")] == ["2022-11-07", "2023-01-01"]


def test_an_impossible_date_is_a_finding(tmp_path):
    outcome = convert(tmp_path, {"a.csv": "Title,Date\nMoss,2024-04-45\n"})
    [finding] = outcome.found("invalid-date")
    assert (finding["row"], finding["value"], written(outcome, "cfResPublDate")) == ("2", "2024-04-45", [])


@pytest.mark.parametrize("chunk_size", [7, 1000])
def test_a_late_cell_settles_the_whole_column(tmp_path, chunk_size):
    rows = "".join(f'Moss {n},03/04/2020,"Ruiz Mora, Maria Jose"\n' for n in range(30))
    job = "version: 1\nname: cases\nsources: {outputs: {path: a.csv}}\n"
    files = {"job.yaml": job, "a.csv": f'Title,Date,Author\n{rows}Slate,25/04/2020,"Pike, Tom"\n'}
    outcome = run(tmp_path, files, "--chunk-size", chunk_size)
    assert set(written(outcome, "cfResPublDate")) == {"2020-04-03", "2020-04-25"}
    assert set(written(outcome, "cfFamilyNames")) == {"Ruiz Mora", "Pike"}


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("Title,Date\nA,03/04/2020\n", ["'Date'", "--date-order"]),
        ("Title,Date\nA,25/04/2020\nB,04/25/2020\n", ["'Date'", "--date-order"]),
        ("Title,DOI,DOI\nA,10.5555/a,10.5555/a\nB,10.5555/b,10.5555/c\n", ["a.csv, row 3", "named 'DOI'"]),
    ],
)
def test_what_can_be_read_two_ways_stops_the_run(tmp_path, table, message):
    outcome = convert(tmp_path, {"a.csv": table})
    assert outcome.code == 2
    assert all(part in outcome.stderr for part in message)


@pytest.mark.parametrize(
    ("cell", "family_names", "groups"),
    [
        ("Varnholt, I.K., Oyelaran-Pike, T.", ["Oyelaran-Pike", "Varnholt"], []),
        ("Varnholt I.K.; Oyelaran-Pike T.", ["Oyelaran-Pike", "Varnholt"], []),
        ("Varnholt IK, Oyelaran-Pike T.", ["Oyelaran-Pike", "Varnholt"], []),
        ("van der Berg, Anna; The Moss Consortium", ["van der Berg"], ["The Moss Consortium"]),
    ],
)
def test_a_list_of_authors(tmp_path, cell, family_names, groups):
    outcome = convert(tmp_path, {"a.csv": f'Title,Authors\nMoss,"{cell}"\n'})
    assert written(outcome, "cfFamilyNames") == family_names
    assert [unit.findtext("{*}cfName") for unit in outcome.entities("cfOrgUnit")] == groups


def test_a_list_that_openalex_cut_short(tmp_path):
    authorships = [{"author": {"display_name": f"Tom Pike{n}"}} for n in range(100)]
    work = {"id": "https://openalex.org/W1", "title": "Moss", "authorships": authorships, "is_authors_truncated": True}
    outcome = convert(tmp_path, {"work.json": json.dumps(work)})
    assert (len(outcome.entities("cfPers")), len(outcome.found("authors-incomplete"))) == (100, 1)


@pytest.mark.parametrize(
    ("cell", "identifiers"),
    [
        ("doi: 10.5555/a", ["10.5555/a"]),
        ("10.5555%2Fa", ["10.5555/a"]),
        ("none", []),
        ("http://doi.org/f3s5pp", ["http://doi.org/f3s5pp"]),
    ],
)
def test_a_doi_cell(tmp_path, cell, identifiers):
    outcome = convert(tmp_path, {"a.csv": f"Title,DOI\nMoss,{cell}\n"})
    assert ("doi" in outcome.records[0]) == ("10.5555" in cell)
    texts = etree.fromstring(outcome.xml).itertext()
    assert [text for text in texts if "10.5555" in text or "f3s" in text] == identifiers


def test_an_orcid_is_written_as_each_profile_asks(tmp_path):
    files = {"a.csv": f'Title,Author,ORCID\nMoss,"Luo, Y.",http://orcid.org/{ORCID.lower()}\n'}
    assert ORCID.encode() in convert(tmp_path, files).xml
    outcome = convert(tmp_path, files, "--profile", "openaire-1.2", "--repository-id", "example.ac.uk")
    assert f">https://orcid.org/{ORCID}<" in (outcome.out / "openaire.xml").read_text("utf-8")


def test_an_orcid_that_only_the_staff_list_holds(tmp_path):
    files = {
        "job.yaml": "version: 1\nname: a\nsources: {outputs: {path: a.csv, mapping: {link: {authors: staff.csv}}}}\n",
        "a.csv": 'Title,Author,Staff ID\nMoss,"Luo, Y.",7\n',
        "staff.csv": f"Staff ID,Surname,Forename,ORCID\n7,Luo,Yan,{ORCID}\n",
    }
    [person] = run(tmp_path, files).entities("cfPers")
    assert ORCID.encode() in etree.tostring(person)


@pytest.mark.parametrize(
    ("files", "titles", "rules"),
    [
        ({"a.csv": "Title,Year\nMo\x03ss\ufffe,2020\nSlate,2020\n"}, ["Moss", "Slate"], ["forbidden-character"]),
        ({"a.csv": "Title,Year\nWhy a<b and c>d,2020\n"}, ["Why a<b and c>d"], []),
        (
            crossref(
                title=["Waves in<mml:math><mml:mi>N</mml:mi></mml:math>-layer moss"],
                **{"container-title": ["Moss &amp; Slate"]},
            ),
            ["Moss & Slate", "Waves in N-layer moss"],
            [],
        ),
        (
            {"a.ris": "1.\nTY  - JOUR\nTI  - Moss\nER  -\nLink to full text: x\n\n2.\nTY  - JOUR\nTI  - Slate\n"},
            ["Moss", "Slate"],
            [],
        ),
    ],
)
def test_titles(tmp_path, files, titles, rules):
    outcome = convert(tmp_path, files)
    assert (outcome.code, written(outcome, "cfTitle")) == (0, titles)
    assert [finding["rule"] for finding in outcome.findings if finding["field"]] == rules


@pytest.mark.parametrize(
    "content",
    [
        "Title,DOI\nCafé,10.5555/a\n".encode("utf-8-sig"),
        "Title\tDOI\r\nCafé\t10.5555/a\r\n".encode("utf-16"),
        "Outputs 2025\n\nTitle;DOI;DOI\nCafé;10.5555/a;10.5555/A\n".encode("cp1252"),
    ],
)
def test_a_file_saved_another_way_gives_the_same_document(tmp_path, content):
    clean = convert(tmp_path, {"a.csv": "Title,DOI\nCafé,10.5555/a\n"}).xml
    (tmp_path / "a.csv").write_bytes(content)
    assert crosswalk("convert", tmp_path / "a.csv", "--run-date", "2026-01-15", out=tmp_path / "again").xml == clean


def test_a_date_cell_on_the_second_sheet(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx", {"default_date_format": "mm/dd/yyyy"}) as book:
        book.add_worksheet("Notes").write(0, 0, "Fill in the next sheet.")
        sheet = book.add_worksheet("Outputs")
        for number, row in enumerate([["Title", "Date"], ["Moss", datetime.date(2020, 4, 3)], ["Slate", 42819]]):
            sheet.write_row(number, 0, row)
    outcome = crosswalk("convert", tmp_path / "a.xlsx", out=tmp_path / "out")
    assert written(outcome, "cfResPublDate") == ["2017-03-25", "2020-04-03"]


def test_a_rejected_title_stays_text_in_what_people_open(tmp_path):
    rules = (
        "version: 1\ngroups:\n  - {name: dated, on_failure: reject, rules: [{name: a, field: date, check: present}]}\n"
    )
    files = {"a.csv": "Title,Year\n=SUM(A1),\n<script>x</script>,\n", "rules.yaml": rules}
    outcome = convert(tmp_path, files, "--rules", tmp_path / "rules.yaml")
    assert outcome.counts == {"read": 2, "rejected": 2}
    assert {finding["record"] for finding in outcome.findings} == {"'=SUM(A1)", "<script>x</script>"}
    assert "<script>x" not in (outcome.out / "report.html").read_text("utf-8")


def test_a_project_goes_out_without_its_student_or_a_warning_on_its_status(tmp_path):
    table = "FundingOrgName,ProjectReference,Title,Status,StudentSurname\nNERC,2000001,Moss,Active,Learner\n"
    outcome = convert(tmp_path, {"a.csv": table}, "--profile", "openaire-1.2", "--repository-id", "example.ac.uk")
    document = (outcome.out / "openaire.xml").read_text("utf-8")
    assert ("Moss" in document, "Learner" in document, outcome.findings) == (True, False, [])


@pytest.mark.parametrize("fault", [{"kind": "poem"}, {"kind": {"name": "poem"}}])
def test_a_cdm_record_of_no_known_kind_is_rejected_alone(tmp_path, fault):
    records = [{"cdm_version": 1, "kind": "publication", "title": title} for title in ("Moss", "Slate", "Fern")]
    lines = [json.dumps(record) + "\n" for record in (records[0] | fault, records[1], records[2] | fault)]
    outcome = convert(tmp_path, {"cdm.jsonl": "".join(lines)})
    assert [finding["row"] for finding in outcome.found("invalid-record")] == ["1", "3"]
    assert outcome.counts == {"read": 3, "accepted": 1, "rejected": 2}
