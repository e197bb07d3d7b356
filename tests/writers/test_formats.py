import csv
import datetime
import io
import json

import openpyxl
import pytest
import rispy
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import movetag
from movetag.writers import output, text
from movetag.writers.layout import Layout, colours
from tests import fakes

tagger = movetag.Tagger(fakes.FakeModel())
TEXT = "We measured it. It rose. It rose again."


@pytest.fixture
def write(tmp_path):
    def label_and_write(name, records, per_sentence=False, tagger=tagger):
        plan = output.plan(str(tmp_path / name), per_sentence=per_sentence)
        plan.write(tagger.pipe(records), tagger.labels)
        return tmp_path / name

    return label_and_write


def table(path):
    if path.suffix == ".csv":
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))
    header, *rows = openpyxl.load_workbook(path).active.values
    return [{name: cell or "" for name, cell in zip(header, row, strict=True)} for row in rows]


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_a_table_keeps_its_columns_and_gains_one_for_each_move(write, name):
    fields = (("Title", "T"), ("Results", "mine"), ("Abstract", TEXT))
    row = movetag.Record(TEXT, id="1", title="T", fields=fields, format="csv")
    first, second = table(write(name, [movetag.Record(id="0", title="U"), row]))
    assert list(first)[:4] == ["Title", "Results", "Abstract", "id"]
    assert (first["Title"], first["note"]) == ("U", "No abstract.")
    assert (second["Results"], second["METHODS"]) == ("mine", "We measured it.")
    assert second["RESULTS (movetag)"] == "It rose. It rose again."


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_a_row_for_each_sentence_and_one_for_a_record_with_none(write, name):
    rows = table(write(name, [TEXT, ""], per_sentence=True))
    assert [row["label"] for row in rows] == ["METHODS", "RESULTS", "RESULTS", ""]
    assert (rows[1]["sentence"], float(rows[1]["confidence"])) == ("It rose.", 0.9)


@pytest.mark.parametrize("cell", ["=1+1", "+A1", "-A1", "@SUM(A1)", "\t=1", " =1"])
def test_no_cell_is_a_formula(write, cell):
    record = movetag.Record("=A1 rose", title=cell, fields=((cell, cell),), format="csv")
    [row] = table(write("a.csv", [record]))
    assert (row["'" + cell], row["title"], row["RESULTS"]) == ("'" + cell,) * 2 + ("'=A1 rose",)
    sheet = openpyxl.load_workbook(write("a.xlsx", [record])).active
    assert {c.data_type for cells in sheet for c in cells if c.value} == {"s"}
    assert sheet["A2"].value == cell


def test_a_workbook_keeps_types_and_says_what_it_cut(write, caplog):
    day = datetime.datetime(2024, 1, 31)
    fields = (("n", -5), ("day", day), ("long", "😀" * 20_000), ("nul", "a\0b"))
    [row] = table(write("a.xlsx", [movetag.Record(fields=fields, format="xlsx")]))
    assert (row["n"], row["day"], row["nul"]) == (-5, day, "ab")
    assert row["long"].endswith("😀 [cut to fit the cell]") and "1 cell(s) were cut" in caplog.text


def test_ris_keeps_every_other_field_in_its_place(write, tmp_path):
    source = "TY  - BOOK\nAU  - A\nAD  - X\nAU  - B\nN2  - {}\nKW  - one\ntwo\nZZ  - z\nER  - \n\n"
    (tmp_path / "in.ris").write_text(source.format(TEXT))
    written = write("a.ris", movetag.read(tmp_path / "in.ris")).read_text()
    rewritten = "METHODS: We measured it. RESULTS: It rose. It rose again."
    assert written == source.replace("N2", "AB").format(rewritten)


@pytest.mark.parametrize(
    "source",
    [
        "PMID- 7\nIS  - 1234-5678\nIP  - 2\nDP  - 2020 May\nFAU - A, B\nFAU - C, D\nJT  - J\n",
        "@article{k, author={A, B and\n C, D}, year=2020, journal={J}, number={2}}",
        'Authors,Year,Source title,Issue,Abstract\n"A, B; C, D",2020,J,2,\n',
        '{"DOI": "10.1/x", "issue": "2", "issued": {"date-parts": [[2020]]}, "container-title": '
        '["J"], "author": [{"family": "A", "given": "B"}, {"family": "C", "given": "D"}]}',
    ],
)
def test_ris_from_another_format_has_the_citation(write, tmp_path, source):
    (tmp_path / "in.txt").write_text(source)
    [entry] = rispy.load(write("a.ris", movetag.read(tmp_path / "in.txt")))
    assert entry["authors"] == ["A, B", "C, D"]
    assert (entry["year"], entry["secondary_title"], entry["number"]) == ("2020", "J", "2")


@pytest.mark.parametrize("name", ["a.txt", "a.jsonl", "a.csv", "a.html", "a.ris"])
def test_any_labels_can_be_written(write, name):
    other = movetag.Tagger(fakes.FakeModel(fakes.NICTA))
    assert "study design" in write(name, ["We suggest it."], tagger=other).read_text().lower()
    assert len(set(colours(fakes.NICTA).values())) == 6


def test_text_is_in_colour_on_a_terminal_only(monkeypatch):
    def written(terminal):
        file = io.BytesIO()
        record = movetag.Record("It rose.", id="7", title="T\x1b[2J")
        text.write([tagger(record)], file, Layout(tagger.labels, terminal=terminal))
        return file.getvalue().decode()

    monkeypatch.delenv("NO_COLOR", raising=False)
    assert written(False) == "# 7 T[2J\nRESULTS      0.90  It rose.\n"
    assert "\x1b[38;5;16;48;5;221mRESULTS" in written(True)
    monkeypatch.setenv("NO_COLOR", "1")
    assert written(True) == written(False)


def test_json_lines_has_one_line_for_each_record(write):
    [line] = write("a.jsonl", [movetag.Record(sentences=("a\u2028b",))]).read_text().splitlines()
    assert json.loads(line)["text"] == "a\u2028b"


WORDS = ["It", "rose", "measured", "=A1", "-", '"', ",", ";", "é😀", "\nER  - \n", "p<0.05", "'"]
sentences = st.lists(st.sampled_from(WORDS), max_size=5).map(lambda w: f"We {' '.join(w)} so.")
abstracts = st.lists(sentences, max_size=4).map(" ".join)


@settings(
    max_examples=40,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(st.tuples(abstracts, st.sampled_from(WORDS)), min_size=1, max_size=4))
@pytest.mark.parametrize("name", ["a.ris", "a.csv", "a.jsonl", "a.xlsx"])
def test_what_is_written_reads_back(write, name, pairs):
    def summary(records):
        return [
            (r.id, r.title, [(s.text, s.label) for s in r.sentences]) for r in tagger.pipe(records)
        ]

    records = [
        movetag.Record(abstract, id=f"r{n}", title=" ".join(title.split()))
        for n, (abstract, title) in enumerate(pairs)
    ]
    assert summary(movetag.read(write(name, records))) == summary(records)
