import json

import pytest

import movetag
from movetag import cli
from movetag.data.labels import MOVES, OTHER
from movetag.serving import store
from movetag.training import config as configs
from tests import tiny


def test_it_is_small_and_was_trained_from_the_shipped_config():
    assert sum(path.stat().st_size for path in store.BUNDLED.rglob("*")) <= 15_000_000
    stored = store.read_metadata(store.find_export(None))["config"]
    shipped = configs.as_json(configs.load("bundled"))
    assert stored == {field: shipped[field] for field in stored}


def test_it_labels_an_abstract_from_outside_medicine():
    tagger = movetag.load()
    assert tagger.labels == (*MOVES, OTHER)
    result = tagger((tiny.ROOT / "examples" / "abstract.txt").read_text())
    expected = [MOVES[i] for i in (0, 0, 1, 2, 2, 3, 3, 4)]
    assert [sentence.label for sentence in result.sentences] == expected
    registered = tagger(f"{result.text} NCT00000001.")
    assert registered.sentences[-1].label == OTHER


@pytest.mark.parametrize("corpus", ["csabstruct", "samd"])
def test_evaluate_knows_its_corpora_and_gives_the_recorded_dev_score(corpus, shared, tmp_path):
    cli.dispatch(
        ["evaluate", f"--data={shared}/corpora/{corpus}", "--split=dev", f"--output={tmp_path}"]
    )
    recorded = store.read_metadata(store.find_export(None))["dev"][corpus]["accuracy"]
    scores = json.loads((tmp_path / "scores.json").read_text())
    assert scores["accuracy"] == pytest.approx(recorded, abs=0.002)
