import tracemalloc

import pytest

import movetag
from movetag.readers import streams, xml


def article(pmid, abstract, label=""):
    return (
        f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article><Abstract>"
        f'<AbstractText Label="{label}">{abstract}</AbstractText>'
        "<CopyrightInformation>Ours.</CopyrightInformation>"
        "</Abstract></Article></MedlineCitation></PubmedArticle>\n"
    )


def pubmed(*articles, doctype=""):
    return f"{doctype}<PubmedArticleSet>\n{''.join(articles)}</PubmedArticleSet>\n"


@pytest.mark.parametrize("chunk", [1, 7, 1 << 16])
def test_a_broken_record_spoils_no_other(read, monkeypatch, chunk):
    monkeypatch.setattr(xml, "_CHUNK", chunk)
    unclosed = article(3, "C").replace("</PubmedArticle>", "")
    content = pubmed(
        article(1, "<![CDATA[</PubmedArticle>]]>"),
        article(2, "p < 0.05"),
        unclosed,
        f"<!-- {article(9, 'Z')} -->",
        article(4, "D", "WHY US"),
    )
    records = read("a.xml", content * 2)
    assert [(r.id, bool(r.error)) for r in records] == [
        ("1", False),
        ("2", True),
        ("3", True),
        ("4", False),
    ] * 2
    assert records[0].abstract == "</PubmedArticle>" and "line 3" in records[1].error
    assert (records[3].abstract, records[3].headings) == ("WHY US: D", ("WHY US",))
    assert records[3].place == "a.xml:6"


def test_a_file_cut_between_records_is_reported(read):
    with pytest.raises(movetag.InputError, match="cut short"):
        read("a.xml", "<PubmedArticleSet>" + article(1, "A"))


def test_a_search_with_no_hits(read):
    assert read("a.xml", "<?xml version='1.0'?><PubmedArticleSet/>") == []


def test_no_entity_of_the_file_is_resolved(read, tmp_path):
    (tmp_path / "private.txt").write_text("private")
    doctype = f'<!DOCTYPE x [<!ENTITY e SYSTEM "{tmp_path / "private.txt"}">]>'
    [record] = read("a.xml", pubmed(article(1, "&e; &alpha; &amp; &#181;"), doctype=doctype))
    assert (record.abstract, record.error) == ("&e; α & µ", None)


def test_jats_sections_and_formulas(read):
    [record] = read(
        "a.xml",
        """<pmc-articleset xmlns:mml="urn:m"><article xmlns="urn:jats"><front><article-meta>
        <article-id pub-id-type="doi">10.1/x</article-id>
        <abstract abstract-type="summary"><p>For everyone.</p></abstract>
        <abstract><sec><title>Our aim.</title><p>Count 10<sup>5</sup> of

        <alternatives><mml:math> <mml:mi>x</mml:mi> </mml:math><tex-math>x</tex-math></alternatives>
        </p></sec></abstract></article-meta></front></article></pmc-articleset>""",
    )
    assert (record.id, record.headings, record.error) == ("10.1/x", ("Our aim",), None)
    assert " ".join(record.abstract.split()) == "Our aim: Count 10^5 of x"


def test_memory_does_not_grow_with_the_file(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "HEAD_BYTES", 1000)
    path = tmp_path / "a.xml"
    path.write_text(pubmed(article(1, "A")))
    list(movetag.read(path))  # The imports are not to be counted.
    path.write_text(pubmed(*[article(1, "word " * 4000)] * 500))
    tracemalloc.start()
    try:
        assert sum(1 for _ in movetag.read(path)) == 500
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 5
    finally:
        tracemalloc.stop()
