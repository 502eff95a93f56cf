import pytest

from tests.support.mapping import ORCID_1, ORCID_2, mapped, orgunit, person


def authors(names, orcids=""):
    result = mapped([["Title", "Authors", "ORCIDs"], ["Moss", names, orcids]])
    return result.one.get("authors"), result.rules


@pytest.mark.parametrize(
    "cell", ["Varnholt, I.K., Oyelaran-Pike, T.", "Varnholt I.K.; Oyelaran-Pike T.", "Varnholt IK, Oyelaran-Pike T."]
)
def test_a_list_of_authors_however_punctuated(cell):
    people, notes = authors(cell)
    assert ([each["family_name"] for each in people], notes) == (["Varnholt", "Oyelaran-Pike"], [])


def test_a_group_is_not_split_into_names():
    expected = [person("van der Berg", "Anna"), orgunit("The Moss Consortium")]
    assert authors("van der Berg, Anna; The Moss Consortium; et al.") == (expected, [])


@pytest.mark.parametrize(
    ("orcids", "expected"),
    [
        (f"http://orcid.org/{ORCID_1.lower()}; {ORCID_2}", [ORCID_1, ORCID_2]),
        (f"{ORCID_1}, {ORCID_2}", [ORCID_1, ORCID_2]),
        (f"; {ORCID_2}", [None, ORCID_2]),
        (f"{ORCID_1};", [ORCID_1, None]),
        (f"none; {ORCID_2};", [None, ORCID_2]),
        ("n/a", [None, None]),
    ],
)
def test_parallel_lists_pair_by_place(orcids, expected):
    people, notes = authors("Luo, Y.; Pike, T.;", orcids)
    assert ([each.get("orcid") for each in people], notes) == (expected, [])


@pytest.mark.parametrize("orcids", [ORCID_1, f"{ORCID_1}; {ORCID_2}", f";;{ORCID_1};{ORCID_2}"])
def test_lists_of_unequal_length_are_never_paired(orcids):
    expected = [person("Luo", "Y."), person("Pike", "T."), person("Berg", "A.")]
    assert authors("Luo, Y.; Pike, T.; Berg, A.", orcids) == (expected, ["unequal-lists"])


def test_one_identifier_beside_a_list_in_a_record_goes_to_nobody():
    result = mapped([{"by": ["Luo, Y.", "Pike, T."], "id": ORCID_1}], "fields: {authors: {name: by, orcid: id}}")
    assert (result.one["authors"], result.rules) == ([person("Luo", "Y."), person("Pike", "T.")], ["ambiguous-owner"])


def test_a_sole_author_keeps_all_affiliations():
    record = mapped([["Title", "Authors", "Affiliations"], ["Moss", "Luo, Y.", "Botany; Geology"]]).one
    assert record["authors"] == [person("Luo", "Y.", affiliations=[orgunit("Botany"), orgunit("Geology")])]


def test_a_separator_of_ones_own_and_a_whole_cell():
    mapping = "fields: {authors: {split: /, name: A, staff_id: B, affiliations: $.C}}"
    people = mapped([["A", "B", "C"], ["Luo, Y./Pike, T.", "/7", "R/D"]], mapping).one["authors"]
    unit = [orgunit("R/D")]
    assert people == [person("Luo", "Y.", affiliations=unit), person("Pike", "T.", staff_id="7", affiliations=unit)]


def test_nested_lists():
    record = {
        "by": [
            {"last": "Luo", "at": [{"name": "Botany"}, {"name": "Geology"}], "role": "author"},
            {"team": "Smith, Jones and Moss", "role": "author"},
            {"last": "Pike", "role": "chair"},
        ],
        "land": "Wales",
        "funder": [{"name": "NERC", "award": ["N1", "N2"]}, {"name": "MRC"}],
        "arxiv": "2001.1",
    }
    mapping = """
        fields:
          authors:
            each: by
            where: {field: role, check: equals, value: author}
            family_name: last
            group_name: team
            affiliations: {each: at, name: name, acronym: $.land}
          funding: {each: funder, reference: award, funders: name}
          other_ids:
            - {scheme: {value: arXiv}, value: arxiv}
            - {scheme: {value: Other}, value: absent}
    """
    result = mapped([record], mapping).one
    units = [orgunit("Botany", acronym="Wales"), orgunit("Geology", acronym="Wales")]
    assert result["authors"] == [person("Luo", affiliations=units), orgunit("Smith, Jones and Moss")]
    assert grants(result) == [("N1", ["NERC"]), ("N2", ["NERC"]), (None, ["MRC"])]
    assert result["other_ids"] == [{"scheme": "arXiv", "value": "2001.1"}]


def grants(record):
    return [(each.get("reference"), [f["name"] for f in each.get("funders", ())]) for each in record["funding"]]


@pytest.mark.parametrize(
    ("funders", "references", "expected", "notes"),
    [
        ("NERC", "N1; N2", [("N1", ["NERC"]), ("N2", ["NERC"])], []),
        ("NERC; MRC", "N1, N2; M1", [("N1", ["NERC"]), ("N2", ["NERC"]), ("M1", ["MRC"])], []),
        ("NERC; MRC", "N1", [("N1", ["NERC", "MRC"])], []),
        ("NERC; MRC", "; M1", [(None, ["NERC"]), ("M1", ["MRC"])], []),
        ("NERC", "none", [(None, ["NERC"])], []),
        ("NERC;MRC", "A;B;C", [("A", []), ("B", []), ("C", []), (None, ["NERC", "MRC"])], ["unequal-lists"]),
    ],
)
def test_grants_packed_into_a_cell(funders, references, expected, notes):
    result = mapped([["DOI", "Funder", "Grant number"], ["10.5555/a", funders, references]])
    assert (grants(result.one), result.rules) == (expected, notes)


def test_constants_alone_make_no_entity_unless_it_is_constant_throughout():
    mapping = "fields: {container: {title: J, type: {value: journal}}, publishers: {value: Moss Press}}"
    result = mapped([["J"], ["Slate"], [""]], mapping)
    assert result.column("container") == [{"kind": "publication", "title": "Slate", "type": "journal"}, None]
    assert result.column("publishers") == [[orgunit("Moss Press")]] * 2


def test_the_first_link_that_gives_anyone():
    result = mapped([["A", "B"], ["Luo, Y.", "Luo Y"], ["", "Pike T"]], "fields: {authors: {first: [A, B]}}")
    assert result.column("authors") == [[person("Luo", "Y.")], [person("Pike", "T")]]


def test_a_repeated_entity_is_shared_but_its_notes_are_given_each_time():
    rows = [["Moss", "Slate", "0317-8471"]] * 2 + [["Moss", "Slate", "0317-8472"]] * 2
    result = mapped([["Title", "Journal", "ISSN"], *rows])
    assert result.records[0]["container"] is result.records[1]["container"]
    assert result.rules == ["invalid-issn"] * 2


def test_a_repeated_item_is_shared_unless_it_takes_a_value_from_its_record():
    author = {"last": "Luo", "at": [{"name": "Botany"}]}
    records = [{"by": [author], "land": land} for land in ("Wales", "Fiji")]
    mapping = "fields: {authors: {each: by, family_name: last, affiliations: {each: at, name: name, acronym: %s}}}"
    [[first], [second]] = mapped(records, mapping % "name").column("authors")
    assert first is second
    authors = mapped(records, mapping % "$.land").column("authors")
    assert [each["affiliations"][0]["acronym"] for [each] in authors] == ["Wales", "Fiji"]


def test_an_entity_is_not_taken_for_another_that_differs_only_in_its_condition():
    mapping = "fields: {container: {title: J, when: {field: T, check: equals, value: a}}}"
    assert [bool(each) for each in mapped([["J", "T"], ["S", "a"], ["S", "b"]], mapping).column("container")] == [1, 0]


def test_the_type_chooses_the_kind():
    rows = [["Moss", type_, "Luo, Y.", ""] for type_ in ("Journal Article", "Dataset", "Patent")]
    result = mapped([["Title", "Type", "Authors", "Volume"], *rows, ["Moss", "Software", "", "3"]])
    assert result.column("kind") == ["publication", "product", "patent", "product"]
    assert result.records[2]["inventors"] == [person("Luo", "Y.")]
    assert [(note.rule, note.field, note.value) for note in result.notes] == [("not-for-kind", "volume", "3")]


def test_a_value_table_chooses_the_kind_and_kinds_have_fields_of_their_own():
    mapping = """
        kind: {from: K, table: {kit: equipment, grant: project}}
        fields: {title: T}
        fields_for: {equipment: {owners: O}, project: {partners: O}}
    """
    result = mapped([["K", "T", "O"], ["Kit", "A", "Botany"], ["grant", "B", "Botany"], ["?", "C", ""]], mapping)
    assert result.records == [
        {"kind": "equipment", "title": "A", "owners": [orgunit("Botany")]},
        {"kind": "project", "title": "B", "partners": [orgunit("Botany")]},
        {"kind": "publication", "title": "C"},
    ]
    assert result.rules == ["invalid-kind"]


def test_a_nameless_author_holds_a_place():
    assert authors("Anonymous; Luo, Y.", f"{ORCID_1};")[0][-1] == person("Luo", "Y.")
    assert authors("Pike, T.; ; Luo, Y.", f";;{ORCID_2}") == (
        [person("Pike", "T."), person("Luo", "Y.", orcid=ORCID_2)],
        [],
    )


def test_identifiers_alone_are_a_list_of_people_but_two_are_not_one_persons():
    people = mapped([["Title", "Staff IDs"], ["Moss", "7, 8"]]).one["authors"]
    assert [each["staff_id"] for each in people] == ["7", "8"]
    result = mapped([["Title", "Authors", "Staff IDs"], ["Moss", "Luo, Y.", "7; 8"]])
    assert (result.one["authors"], result.rules) == ([person("Luo", "Y.")], ["unequal-lists"])
