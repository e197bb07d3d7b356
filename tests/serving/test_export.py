import json
import random
import shutil

import numpy as np
import pytest
import tensorflow as tf

from movetag.data.labels import MOVES, Example
from movetag.errors import InputError, UsageError
from movetag.serving import contract, loading, store
from movetag.training import binaries, family, run
from movetag.training.batches import Batches
from movetag.training.workdir import Workdir
from tests import tiny

ABSTRACTS = [[sentence for _, sentence in tiny.abstract(random.Random(n))] for n in range(6)]
LAYOUTS = ("bigru_paper", "msm_viterbi", "msm_one_pass")


@pytest.fixture(scope="module")
def models(exports):
    class Models(dict):
        def __missing__(self, name):
            return self.setdefault(name, loading.open_model(exports[name]))

    return Models()


def keras_probabilities(export, abstracts):
    workdir = Workdir(export.parent.parent)
    config = binaries.stored_config(workdir)
    model, blueprint, _ = run.load_best(config, workdir)
    examples = [Example(tuple(a), np.ones((len(a), 5), bool)) for a in abstracts]
    batches = Batches(family.of(config).pipeline(config, blueprint), examples, 16)
    product = np.ones(batches.score_shape[1:])
    for batch in batches.dataset(batches.in_order_of_length()):
        places, rows = batch["places"].numpy(), tf.nn.softmax(model(batch["inputs"])).numpy()
        np.multiply.at(product, places[places >= 0] % len(product), rows[places >= 0])
    return product / product.sum(1, keepdims=True)


@pytest.mark.parametrize("name", tiny.VARIANTS)
def test_export_gives_the_keras_models_probabilities(name, exports, models):
    raw = models[name].label_text([" ".join(abstract) for abstract in ABSTRACTS])
    assert [prediction.sentences for prediction in raw] == ABSTRACTS
    expected = keras_probabilities(exports[name], ABSTRACTS)
    for predictions in (raw, models[name].label_sentences(ABSTRACTS)):
        got = np.concatenate([prediction.probabilities for prediction in predictions])
        np.testing.assert_allclose(got, expected, atol=1e-4)


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_result_depends_on_neither_its_batch_nor_its_chunk(name, models):
    together = models[name].label_sentences(ABSTRACTS * 90)  # several calls, several chunks each
    for index, alone in enumerate(models[name].label_sentences([a])[0] for a in ABSTRACTS):
        for prediction in together[index :: len(ABSTRACTS)]:
            assert prediction.labels == alone.labels
            np.testing.assert_allclose(prediction.probabilities, alone.probabilities, atol=1e-5)


@pytest.mark.parametrize("name", LAYOUTS)
def test_long_input_loses_no_sentence(name, models):
    many = [f"Adults were given tea {n} times." for n in range(60)]
    long = ["We aimed to test " + "pain " * 300 + "twice.", "This supports rest."]
    predictions = models[name].label_text([" ".join(many), " ".join(long)])
    assert [prediction.sentences for prediction in predictions] == [many, long]
    for prediction in predictions:
        assert len(prediction.labels) == len(prediction.sentences)
        assert set(prediction.labels) <= set(MOVES)
        np.testing.assert_allclose(prediction.probabilities.sum(1), 1, atol=1e-5)


@pytest.mark.parametrize("name", LAYOUTS)
@pytest.mark.parametrize("signature", [contract.RAW_SIGNATURE, contract.SENTENCES_SIGNATURE])
def test_one_row_cannot_spoil_its_batch(name, signature, models):
    call = models[name]._loaded.signatures[signature]
    good = "\n".join(ABSTRACTS[0]).encode()
    counts = {
        b"": 0,
        b" \n\t": 0,
        b"x" * (contract.MAX_BYTES + 1): 0,
        b"It works.\n" * (contract.MAX_SENTENCES + 1): 0,
        b"Bad \xff\xfe bytes.": 1,
        b"\x01": 1,  # a sentence with no token
        good: len(ABSTRACTS[0]),
    }
    outputs, alone = call(text=tf.constant(list(counts))), call(text=tf.constant([good]))
    assert outputs["count"].numpy().tolist() == list(counts.values())
    assert outputs["sentences"][4, 0].numpy().decode() == "Bad \ufffd\ufffd bytes."
    assert np.isfinite(outputs["probabilities"]).all()
    assert not outputs["probabilities"][:4].numpy().any()
    assert set(outputs["labels"][:4].numpy().flat) == {b""}
    np.testing.assert_allclose(outputs["probabilities"][-1], alone["probabilities"][0], atol=1e-5)
    assert call(text=tf.constant([""]))["probabilities"].shape == (1, 0, 5)
    assert call(text=tf.constant([], tf.string))["probabilities"].shape == (0, 0, 5)


def test_exporting_again_adds_a_version_and_needs_no_corpus(exports, tmp_path):
    workdir = shutil.copytree(exports["bigru_paper"].parent.parent, tmp_path / "run")
    result = tiny.python("-m", "bigru_tf.export", f"--workdir={workdir}")
    assert result.stdout.strip() == str(workdir / "export" / "2"), result.stderr
    assert sorted(path.name for path in (workdir / "export").iterdir()) == ["1", "2"]
    for path in (workdir, workdir / "export", workdir / "export" / "2"):
        assert store.find_export(path) == workdir / "export" / "2"
    wrong = tiny.python("-m", "msm_tf.export", f"--workdir={workdir}")
    assert wrong.returncode == 2 and "python -m bigru_tf.export" in wrong.stderr


def test_a_failed_export_leaves_no_version(exports, tmp_path, monkeypatch):
    def fail(folder):
        assert (folder / "saved_model.pb").exists()
        assert [path.name for path in store.versions(workdir.export)] == ["1"]
        raise OSError("disk full")

    workdir = Workdir(shutil.copytree(exports["bigru_cnn"].parent.parent, tmp_path / "run"))
    monkeypatch.setattr("movetag.serving.warmup.write_warmup", fail)
    with pytest.raises(OSError, match="disk full"):
        run.export_best(binaries.stored_config(workdir), workdir)
    assert [path.name for path in workdir.export.iterdir()] == ["1"]


@pytest.mark.parametrize(
    "file", ["saved_model.pb", "variables/variables.data-00000-of-00001", str(store.METADATA)]
)
def test_a_damaged_export_is_named(file, exports, tmp_path):
    folder = shutil.copytree(exports["bigru_cnn"], tmp_path / "1")
    (folder / file).write_bytes((folder / file).read_bytes()[:50])
    with pytest.raises(InputError, match="Copy the whole export"):
        loading.open_model(folder)


def test_a_later_format_and_a_wrong_path_are_refused(exports, tmp_path):
    folder = shutil.copytree(exports["bigru_cnn"], tmp_path / "1")
    (folder / store.METADATA).write_text(json.dumps({"format_version": 2}))
    with pytest.raises(InputError, match="Upgrade movetag"):
        loading.open_model(folder)
    with pytest.raises(UsageError, match="does not exist"):
        loading.open_model(tmp_path / "absent")
