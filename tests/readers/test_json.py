import json

import pytest

import movetag

CROSSREF = {"DOI": "10.1/x", "title": ["T"], "abstract": "It rose."}
OPENALEX = {
    "id": "W1",
    "doi": "https://doi.org/10.1/x",
    "display_name": "T",
    "abstract_inverted_index": {"rose.": [1], "It": [0]},
}


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "value",
    [
        CROSSREF,
        [OPENALEX],
        {"status": "ok", "message": CROSSREF},
        {"status": "ok", "message": {"items": [CROSSREF]}},
        {"meta": {}, "results": [OPENALEX]},
        {"resultList": {"result": [{"doi": "10.1/x", "title": "T", "abstractText": "It rose."}]}},
    ],
)
def test_shapes(read, value, indent):
    [record] = read("a.json", json.dumps(value, indent=indent))
    assert (record.id, record.title, record.abstract) == ("10.1/x", "T", "It rose.")


def test_each_line_stands_alone(read):
    lines = [
        '{"id": "cut',
        '{"id": 0, "abstract": NaN}',
        '{"id": "s", "sentences": ["A", "B"]}',
        '{"abstract": 5}',
        '{"sentences": "A"}',
        "7",
        "[" * 100_000,
    ]
    records = read("a.jsonl", "\n".join(lines))
    assert [bool(record.error) for record in records] == [True, False, False] + [True] * 4
    assert (records[1].id, records[1].abstract, records[2].sentences) == ("0", "", ("A", "B"))
    assert records[3].place == "a.jsonl:4"


def test_an_unknown_field_is_named(read):
    with pytest.raises(movetag.InputError, match="'id', 'body'.*--column"):
        read("a.jsonl", '{"id": 1, "body": "It rose."}')
    assert read("a.jsonl", '{"id": 1, "body": "It rose."}', column="body")[0].abstract == "It rose."


def test_a_cut_array_gives_its_first_records(tmp_path):
    (tmp_path / "a.json").write_text('[\n{"abstract": "A"},\n{"abstract": "B')
    records = movetag.read(tmp_path / "a.json")
    assert next(records).abstract == "A"
    with pytest.raises(movetag.InputError, match="line 3"):
        next(records)
