import gzip
import random

import pytest

import movetag
from movetag.readers import streams

SAMPLES = {
    "ris": "TY  - JOUR\nTI  - Café\nDO  - 10.1/x\nAB  - It rose – 5 µg.\nER  - \n",
    "medline": "PMID- 7\nTI  - Café\nAB  - It rose\n      – 5 µg.\n",
    "wos": "FN Web of Science\nVR 1.0\nPT J\nTI Café\nAB It rose – 5 µg.\nPM 7\nER\n\nEF\n",
    "bibtex": "% Saved\n@article{a, title={Caf{\\'e}}, doi={10.1/x}, abstract={It rose – 5 µg.}}",
    "csv": "PubMed ID;Title;Abstract\n7;Café;It rose – 5 µg.\n",
    "json": '[\n {"DOI": "10.1/x", "title": ["Café"], "abstract": "It rose – 5 µg."}\n]',
    "pubmed": '<?xml version="1.0" encoding="UTF-8"?><PubmedArticle><MedlineCitation><PMID>7</PMID>'
    "<Article><ArticleTitle>Café</ArticleTitle><Abstract><AbstractText>It rose – 5 µg."
    "</AbstractText></Abstract></Article></MedlineCitation></PubmedArticle>",
    "endnote": "<xml><records><record><ref-type/>"
    "<titles><title><style>Café</style></title></titles>"
    "<electronic-resource-num>10.1/x</electronic-resource-num>"
    "<abstract>It rose – 5 µg.</abstract></record></records></xml>",
}


@pytest.mark.parametrize("format", SAMPLES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_the_content_tells_the_format(read, format, encoding, pack):
    [record] = read("a.txt", pack(SAMPLES[format].replace("\n", "\r\n").encode(encoding)))
    assert (record.format, record.title, record.error) == (format, "Café", None)
    assert record.abstract == "It rose – 5 µg."
    assert record.id in ("7", "10.1/x")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("shift", range(4))
def test_a_sample_that_ends_inside_a_character(read, monkeypatch, encoding, shift):
    monkeypatch.setattr(streams, "HEAD_BYTES", 40 + shift)
    text = "It is ≥95% " + "😀≥" * 20
    assert [record.abstract for record in read("a.txt", text.encode(encoding))] == [text]


@pytest.mark.parametrize(
    "text",
    [
        "We searched by title, abstract, and\nkeyword in five, maybe six, databases.",
        "[Background] It rose.",
        "<p>It rose.</p>",
        "Abstract\nIt rose, we say.",
        "1. It rose.\n2. It fell.",
    ],
)
def test_prose_is_not_taken_for_another_format(read, text):
    assert [record.abstract for record in read("a.txt", text)] == [text.replace("\n", " ")]


def test_a_blank_line_separates_abstracts(read):
    records = read("a.txt", "\nOne\ntwo.\n  \n\nThree.")
    assert [(r.id, r.place, r.abstract) for r in records] == [
        ("1", "a.txt:2", "One two."),
        ("2", "a.txt:6", "Three."),
    ]


@pytest.mark.parametrize("content", [b"", b"\xef\xbb\xbf", b" \r\n"])
def test_an_empty_file_has_no_records(read, content):
    assert read("a.csv", content) == []


@pytest.mark.parametrize(
    "name, content, cause",
    [
        ("a.pdf", b"%PDF-1.7", "PDF"),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1", "plain .xlsx"),
        ("a.xlsx", b"PK\x03\x04 cut", "damaged"),
        ("a.txt", "It rose a lot.".encode("utf-16-le"), "byte order mark"),
        ("a.ris", "<!DOCTYPE html><html>Please sign in", "web page"),
        ("a.ris", "Please sign in", "no .ris record"),
        ("a.txt", "1. A Journal. 2020.\n\nA title.\n\nIt rose.\n\nPMID: 7\n", "Format: PubMed"),
        ("a.enw", "%0 Journal Article\n%X It rose.\n", "Export as RIS"),
        ("a.xml", "<?xml version='1.0'?><feed/>", "not PubMed, JATS"),
        ("a.gz", gzip.compress(b"x" * 5_000_000), "expands more than"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_refusals_name_the_file_and_the_cause(read, name, content, cause):
    with pytest.raises(movetag.InputError, match=f"^{name}: .*{cause}"):
        read(name, content)


@pytest.mark.parametrize("start", ["", "TY  - JOUR\n", "PMID- 1\nAB  - ", "<article>"])
@pytest.mark.parametrize("filler", ["x", "x\n"])
def test_a_record_past_the_limit_is_refused(read, monkeypatch, start, filler):
    monkeypatch.setattr(streams, "MAX_RECORD_CHARACTERS", 1000)
    with pytest.raises(movetag.InputError, match="past the limit"):
        read("a.txt", start + filler * 2000)


def test_a_cut_gzip_file_gives_its_first_records(tmp_path):
    text = "".join(f"It rose by {n}.\n\n" for n in random.Random(0).sample(range(10**9), 5000))
    (tmp_path / "a.gz").write_bytes(gzip.compress(text.encode())[:-2000])
    records = []
    with pytest.raises(movetag.InputError, match="cut short"):
        records.extend(movetag.read(tmp_path / "a.gz"))
    assert len(records) > 4000


def test_a_folder_is_read_in_order(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in/sub").mkdir(parents=True)
    for name in ["sub/c.txt", "b.TXT", ".hidden.txt", "~$lock.xlsx", "paper.pdf"]:
        (tmp_path / "in" / name).write_text("It rose.")
    assert [record.id for record in movetag.read("in")] == ["in/b.TXT#1", "in/sub/c.txt#1"]
    assert "paper.pdf" in caplog.text


def test_a_wrong_path_is_refused_at_once():
    with pytest.raises(movetag.UsageError, match="nowhere.ris does not exist"):
        movetag.read("nowhere.ris")
