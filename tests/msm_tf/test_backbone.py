import json

import keras
import numpy as np
import pytest

from movetag import bert
from movetag.errors import InputError, UsageError
from movetag.training import binaries, family
from tests import tiny


def test_a_keras_hub_folder_gives_its_vocabulary_casing_and_weights(backbone, tmp_path):
    config = tiny.config("msm_one_pass", backbone)
    blueprint, model = family.of(config).start(config, ("A", "B"), ["A sentence."])
    assert blueprint.vocabulary == tiny.VOCABULARY and blueprint.settings["lowercase"]
    np.testing.assert_equal(
        model.backbone.get_weights(), bert.load(str(backbone)).backbone.get_weights()
    )

    inputs = {"token_ids": [[2, 9, 3]], "sentence_ids": [[0, 1, 1]], "sentence_mask": [[1]]}
    inputs = {name: np.array(value, "int32") for name, value in inputs.items()}
    model.save(tmp_path / "model.keras")
    np.testing.assert_allclose(
        keras.saving.load_model(tmp_path / "model.keras")(inputs), model(inputs)
    )


@pytest.mark.parametrize(
    ("vocabulary", "stated", "lowercase"),
    [("the", None, True), ("The", None, False), ("the", False, False)],
)
def test_casing_is_the_stated_one_or_else_the_vocabularys(vocabulary, stated, lowercase, tmp_path):
    (tmp_path / "vocab.txt").write_text(f"[UNK]\n{vocabulary}\n")
    if stated is not None:
        (tmp_path / "tokenizer_config.json").write_text(json.dumps({"do_lower_case": stated}))
    assert bert._transformers_vocabulary(str(tmp_path)) == (["[UNK]", vocabulary], lowercase)


def test_a_wrong_backbone_or_length_is_refused_before_training(backbone, corpus, tmp_path):
    def train(**changes):
        config = tiny.config("msm_paper", changes.pop("folder", backbone), **changes)
        binaries.train(config, str(corpus), tmp_path / "run")

    with pytest.raises(UsageError, match="no preset, handle or folder"):
        train(folder=tmp_path / "absent")
    with pytest.raises(InputError, match="cannot load backbone .*config.json"):
        train(folder=tmp_path)
    (tmp_path / "config.json").write_text('{"model_type": "roberta"}')
    with pytest.raises(UsageError, match="is a roberta, not a BERT"):
        train(folder=tmp_path)
    with pytest.raises(UsageError, match="has 128 positions"):
        train(max_length=129)
    assert not (tmp_path / "run").exists()


@pytest.mark.hub
def test_a_real_backbone_loads(small_bert):
    assert small_bert.lowercase and len(small_bert.vocabulary) == 30_522
    assert (small_bert.backbone.num_layers, small_bert.backbone.hidden_dim) == (2, 128)
    vectors = small_bert.backbone.token_embedding.get_weights()[0]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    nearest = np.argsort(-vectors @ vectors[small_bert.vocabulary.index("patient")])[:5]
    assert "patients" in [small_bert.vocabulary[i] for i in nearest]
