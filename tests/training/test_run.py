import json
import logging
import shutil

import numpy as np
import pytest

from movetag.data.labels import MOVES
from movetag.errors import InputError, UsageError
from movetag.serving import export, loading
from movetag.training import binaries, checkpoints, splits, teacher, warm_start
from tests import tiny

RENAMED = {"OBJECTIVE": "study design", "CONCLUSIONS": "outcome", "RESULTS": "outcome"}


def scores(workdir):
    return json.loads((workdir / "metrics.json").read_text())


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_run_learns_any_labels_stops_early_and_exports_its_best_epoch(tmp_path):
    data, workdir = tiny.write_corpus(tmp_path / "own", rename=RENAMED), tmp_path / "run"
    config = tiny.config("bigru_paper", epochs=50, patience=2, learning_rate=0.05, calibrate=True)
    binaries.train(config, str(data), workdir)
    results = scores(workdir)
    assert list(results["test"]["own"]["per_class"]) == [
        "BACKGROUND",
        "METHODS",
        "outcome",
        "study design",
    ]
    assert results["test"]["own"]["accuracy"] > 0.9
    dev = [epoch["dev"] for epoch in results["history"]]
    assert len(dev) == np.argmax(dev) + 3 < 50
    best, record = checkpoints.read(workdir / "checkpoints" / "best.npz")
    assert record["epoch"] == np.argmax(dev) + 1
    assert results["dev"]["own"]["weighted"]["f1"] == max(dev)
    np.testing.assert_equal(export.read_weights(workdir / "export" / "1"), best)
    assert loading.open_model(workdir).metadata["temperatures"][0] != 1
    (events,) = (workdir / "tensorboard").iterdir()
    assert b"dev/weighted_f1" in events.read_bytes()


def test_msm_reports_each_row_alone(exports):
    results = scores(exports["msm_paper"].parent.parent)
    assert list(results["test_by_row"]) == ["content", "context"]
    for alone in results["test_by_row"].values():
        assert alone["tiny"]["sentences"] == results["test"]["tiny"]["sentences"]


def test_a_workdir_is_never_overwritten(exports, corpus, tmp_path):
    workdir = shutil.copytree(exports["bigru_cnn"].parent.parent, tmp_path / "run")
    before = contents(workdir)
    binaries.train(tiny.config("bigru_cnn"), str(corpus), workdir)  # finished: nothing to do
    with pytest.raises(UsageError, match="another run: seed is 0 there and 1 here"):
        binaries.train(tiny.config("bigru_cnn", seed=1), str(corpus), workdir)
    with pytest.raises(UsageError, match="another run: its data was different"):
        binaries.train(
            tiny.config("bigru_cnn"), str(tiny.write_corpus(tmp_path / "d", seed=1)), workdir
        )
    assert contents(workdir) == before
    (workdir / "config.json").write_text('{"someone": "else"}')
    with pytest.raises(UsageError, match="not a movetag run"):
        binaries.train(tiny.config("bigru_cnn"), str(corpus), workdir)


def test_an_unknown_label_is_refused_before_anything_is_written(tmp_path):
    data = tiny.write_corpus(tmp_path / "data")
    (data / "test.txt").write_text("###7\nMETHODS\tWe did.\nRESLUTS\tIt fell.\n")
    with pytest.raises(InputError, match=r"test\.txt:2: sentence 2 of abstract 7 .*'RESLUTS'"):
        binaries.train(tiny.config("bigru_cnn"), str(data), tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_a_taught_mixture_scores_each_corpus_with_its_own_mapping(exports, tmp_path, caplog):
    tiny.write_corpus(tmp_path / "plain")
    tiny.write_corpus(tmp_path / "own", (10, 3, 4), RENAMED)
    (tmp_path / "raw.jsonl").write_text(
        '{"abstract": "<p>Adults were given tea. It fell.</p>"}\n' * 3
    )
    mapping = {"study design": "OBJECTIVE", "outcome": ("RESULTS", "CONCLUSIONS")}
    config = tiny.config(
        "bigru_cnn",
        corpora=({"name": "plain"}, {"name": "own", "weight": 2, "label_map": mapping}),
        teacher=str(exports["msm_one_pass"]),
        unlabelled=str(tmp_path / "raw.jsonl"),
        batch_size=1,
        epochs=1,
    )
    with caplog.at_level(logging.INFO, "movetag"):
        binaries.train(config, str(tmp_path), tmp_path / "run")
    assert f"{21 + 2 * 10 + 3} an epoch" in caplog.text
    results = scores(tmp_path / "run")["test"]
    assert {name: result["abstracts"] for name, result in results.items()} == {"plain": 7, "own": 4}
    assert tuple(results["own"]["per_class"]) == MOVES

    taught = teacher.teach(config, splits.load(config, str(tmp_path))).train
    assert taught[-1].sentences == ("Adults were given tea.", "It fell.")
    for example, share in ((taught[0], 0.5), (taught[-1], 1.0)):
        (prediction,) = loading.open_model(config.teacher).label_sentences([example.sentences])
        np.testing.assert_allclose(example.taught, share * prediction.probabilities, atol=1e-5)


def test_a_teacher_with_other_labels_is_refused(exports, tmp_path):
    data = tiny.write_corpus(tmp_path / "own", rename=RENAMED)
    config = tiny.config("bigru_cnn", teacher=str(exports["bigru_cnn"]))
    with pytest.raises(UsageError, match="One list must contain the other"):
        binaries.train(config, str(data), tmp_path / "run")


@pytest.mark.parametrize("name", tiny.FAMILIES)
def test_a_warm_start_keeps_all_but_the_columns_of_new_labels(name, exports):
    config = tiny.config(name, "no backbone is needed", init_from=str(exports[name]))
    _, model = warm_start.start(config, ("new", "methods"))
    earlier = dict(zip(map(id, model.weights), export.read_weights(exports[name]), strict=True))
    for weight in model.classifier.weights:
        assert weight.shape[-1] == 2
        np.testing.assert_equal(weight.numpy()[..., 1], earlier.pop(id(weight))[..., 2])
    np.testing.assert_equal(
        [w.numpy() for w in model.weights if id(w) in earlier], [*earlier.values()]
    )


def test_a_warm_start_takes_its_shape_from_the_earlier_run(exports, corpus, tmp_path):
    config = tiny.config("bigru_paper", init_from=str(exports["bigru_cnn"]), filters=99, epochs=1)
    for _ in range(2):  # The same command is still the same run.
        binaries.train(config, str(corpus), tmp_path)
    resolved = loading.open_model(tmp_path).metadata["config"]
    assert (resolved["filters"], resolved["units"]) == (12, 0)
    with pytest.raises(UsageError, match="is a bigru_tf model"):
        binaries.train(
            tiny.config("msm_paper", init_from=str(tmp_path)), str(corpus), tmp_path / "b"
        )
