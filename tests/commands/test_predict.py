import io
import json
import logging
import sys
from pathlib import Path

import pytest

from movetag import cli
from movetag.errors import UsageError
from movetag.serving import loading
from tests import fakes

LIBRARY = str(Path(__file__).parents[2] / "examples" / "library.ris")


@pytest.fixture(autouse=True)
def loads(monkeypatch, tmp_path, caplog):
    """The models that were asked for."""
    asked = []
    monkeypatch.setattr(loading, "open_model", lambda name: asked.append(name) or fakes.FakeModel())
    monkeypatch.setattr(logging.getLogger("movetag"), "propagate", True)
    caplog.set_level(logging.INFO, "movetag")
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text("We measured it. It rose.\n\nWe suggest it.\n")
    return asked


def predict(*arguments):
    return cli.dispatch(["predict", *arguments])


def results():
    return [json.loads(line) for line in Path("out.jsonl").read_bytes().splitlines()]


def test_standard_input_to_standard_output(monkeypatch, capsys, loads):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"It rose.")))
    assert predict("-", "--model=mine") == 0
    assert capsys.readouterr().out == "# 1\nRESULTS      0.90  It rose.\n"
    assert loads == ["mine"]


def test_nothing_is_lost(caplog):
    Path("b.jsonl").write_text('{"id": "x", "abstract": "It rose."}\n{broken\n')
    Path("c.csv").write_text("Title,Year\nT,2020\n")
    assert predict("b.jsonl", "c.csv", LIBRARY, "--output=out.jsonl") == 1
    assert [r["id"] for r in results()] == ["x", "b.jsonl#2"] + [f"example-{n}" for n in "123456"]
    assert "b.jsonl:2: The line is not JSON" in caplog.text
    assert "c.csv: no abstract column" in caplog.text
    assert caplog.messages[-1] == (
        "8 records read: 6 labelled, 1 without an abstract, 1 failed. 1 file had errors."
    )


def test_moves_keeps_only_those_sentences():
    assert predict("a.txt", "--moves=results,OTHER", "--output=out.jsonl") == 0
    first, second = results()
    assert [sentence["text"] for sentence in first["sentences"]] == ["It rose."]
    assert (second["sentences"], second["note"]) == ([], "No sentence is RESULTS or OTHER.")
    with pytest.raises(UsageError, match="no label 'RESULT'. Choose from BACKGROUND"):
        predict("a.txt", "--moves=RESULT")


def test_ignore_headings_and_column():
    Path("b.csv").write_text("Body\nMethods: It rose.\n")
    for flags, label in [([], "METHODS"), (["--ignore_headings"], "RESULTS")]:
        assert predict("b.csv", "--column=Body", "--output=out.jsonl", *flags) == 0
        assert results()[0]["sentences"][0]["label"] == label


@pytest.mark.parametrize(
    "arguments, message",
    [
        ([], "no input"),
        (["a.txt", "nowhere.ris"], "nowhere.ris does not exist"),
        (["a.txt", "--output=out.doc"], "tells no format"),
        (["a.txt", "--output=."], "is a folder"),
        (["a.txt", "--output=a.txt/out.csv"], "not a writable folder"),
        (["a.txt", "--per_sentence"], "is for tables"),
        (["a.txt", "--output=./a.txt"], "also an input"),
        (["a.txt", "--output=.link.txt"], "also an input"),
        ([".", "--output=a.txt"], "also an input"),
    ],
)
def test_misuse_is_refused_before_the_model_loads(arguments, message, loads):
    Path(".link.txt").symlink_to("a.txt")
    with pytest.raises(UsageError, match=message):
        predict(*arguments)
    assert loads == []


def test_unreadable_input_leaves_an_earlier_output(loads):
    Path("b.pdf").write_text("%PDF")
    Path("out.csv").write_text("earlier")
    assert predict("b.pdf", "--output=out.csv") == 1
    assert (Path("out.csv").read_text(), loads) == ("earlier", [])


@pytest.mark.parametrize("name", ["out.jsonl", "out.xlsx"])
def test_an_interrupted_run_leaves_an_earlier_output(monkeypatch, name):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(fakes.FakeModel, "run", interrupt)
    Path(name).write_text("earlier")
    with pytest.raises(KeyboardInterrupt):
        predict("a.txt", f"--output={name}")
    assert sorted(path.name for path in Path().iterdir()) == ["a.txt", name]
    assert Path(name).read_text() == "earlier"
