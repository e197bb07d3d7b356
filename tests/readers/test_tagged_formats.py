import pytest


def test_a_ris_record_with_no_end_is_broken_and_spoils_no_other(read):
    records = read(
        "a.ris", "TY  - JOUR\nAB  - A\nTY  - JOUR\nAB  - B\nER  -\n\nTY  - JOUR\nAB  - C"
    )
    assert [(r.abstract, r.place, bool(r.error)) for r in records] == [
        ("A", "a.ris:1", True),
        ("B", "a.ris:3", False),
        ("C", "a.ris:7", True),
    ]


@pytest.mark.parametrize(
    "lines, id",
    [
        ("DB  - Scopus\nC2  - 123\nDO  - 10.1/x", "123"),
        ("DB  - Embase\nDB  - Medline\nC5  - 123", "123"),
        ("DP  - NLM\nAN  - 123", "123"),
        ("DB  - aph\nAN  - 123\nDO  - https://doi.org/10.1/x", "10.1/x"),
        ("ID  - mine", "mine"),
    ],
)
def test_ris_ids(read, lines, id):
    assert read("a.ris", f"TY  - JOUR\n{lines}\nER  - \n")[0].id == id


def test_ris_with_changed_spacing_and_joined_files(read):
    records = read("a.ris", "TY - JOUR\nAB - A\nER -\n\ufeffTY  - JOUR\nAB  - B\nUK - C\nER  - \n")
    assert [record.abstract for record in records] == ["A", "B\nUK - C"]


def test_medline_needs_no_blank_lines_or_indents(read):
    text = "PMID- 1\nAB  - One\n\ntwo.\nPMID- 2\nBTI - A book\nOAB - Three.\n"
    assert [(r.id, r.title, r.abstract, r.place) for r in read("a.ris", text)] == [
        ("1", None, "One two.", "a.ris:1"),
        ("2", "A book", "Three.", "a.ris:5"),
    ]


def test_web_of_science_keywords_are_not_an_id(read):
    [record] = read("a.txt", "PT J\nTI One\n   two\nID SLEEP\nUT WOS:1\nER\nEF")
    assert (record.id, record.title) == ("WOS:1", "One two")


def test_a_broken_bibtex_entry_spoils_no_other(read):
    text = '@string{s = "It rose."}\n@article{a, abstract={x {y}\n@Book{b, ABSTRACT = s}\n'
    broken, whole = read("a.bib", text)
    assert (broken.place, "unmatched brace" in broken.error) == ("a.bib:2", True)
    assert (whole.id, whole.abstract) == ("b", "It rose.")
