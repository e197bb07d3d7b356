import logging
import sys
import types
from pathlib import Path

import pytest

import movetag.text
from movetag import cli
from movetag.data import corpus
from movetag.errors import InputError, UsageError
from tests import fakes

SPLITS = ("train", "dev", "test")


@pytest.fixture(autouse=True)
def surroundings(monkeypatch, tmp_path, caplog):
    splitting = types.SimpleNamespace(split_texts=lambda texts: list(map(fakes.split, texts)))
    monkeypatch.setitem(sys.modules, "movetag.text.splitting", splitting)
    monkeypatch.setattr(movetag.text, "splitting", splitting, raising=False)
    monkeypatch.setattr(logging.getLogger("movetag"), "propagate", True)
    caplog.set_level(logging.INFO, "movetag")
    monkeypatch.chdir(tmp_path)


def structured(n):
    return f"Background and aims: Test {n}. Design: A trial. It was small. Results: Good."


def build(texts, folder="out"):
    Path("in.txt").write_text("\n\n".join(texts), encoding="utf-8")
    status = cli.dispatch(["corpus", "in.txt", f"--output={folder}"])
    return status, [corpus.read_corpus(Path(folder, f"{name}.jsonl")) for name in SPLITS]


def test_it_keeps_structured_abstracts_and_says_why_it_dropped_the_rest(caplog):
    dropped = {
        "duplicate": structured(3).replace("Design", "METHODS") + " © 2020 Acme Ltd.",
        "no abstract": "N/A",
        "no headings": "It rose.",
        "not in English": "Methods: Мы измерили продолжительность сна.",
        "text before the first heading": "It matters. " + structured(50),
        "a heading that names no move": structured(51) + " Summary: Fine.",
        "a heading that spans moves": "Aim: A. Methods and results: B. Conclusion: C.",
        "fewer than 3 moves": "Methods: A. Results: B.",
    }
    status, splits = build([*map(structured, range(20)), *dropped.values()])
    assert (status, [len(split) for split in splits]) == (0, [16, 2, 2])
    abstracts = sum(splits, [])
    assert {a.sentences[0] for a in abstracts} == {f"Test {n}." for n in range(20)}
    assert {a.labels for a in abstracts} == {("BACKGROUND", "METHODS", "METHODS", "RESULTS")}
    assert "28 records read: 20 kept, 8 dropped." in caplog.text
    assert all(f" 1  {reason}" in caplog.text for reason in dropped)


def test_splits_do_not_depend_on_order_and_train_has_every_label():
    texts = [*map(structured, range(5)), structured(5) + " Funding: None."]
    one, other = build(texts, "one")[1], build(texts[::-1], "other")[1]
    assert [[a.sentences for a in s] for s in one] == [[a.sentences for a in s] for s in other]
    assert any("OTHER" in abstract.labels for abstract in one[0])


def test_too_few_abstracts_write_nothing():
    with pytest.raises(InputError, match=r"(?s)at least 3.*1  no headings"):
        build([structured(1), "It rose."])
    assert not Path("out").exists()


def test_a_folder_in_use_is_refused():
    with pytest.raises(UsageError, match="new or empty folder"):
        build([structured(1)], ".")
