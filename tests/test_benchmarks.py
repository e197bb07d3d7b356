"""The benchmarks' logic. Nothing here is timed."""

import shutil

import numpy as np
import tensorflow as tf

from benchmarks import baselines, padding, reproduce
from bigru_tf.words import WordTokenizer
from movetag import metrics
from movetag.text.style import TextStyle
from movetag.training import splits
from tests import tiny


def test_reproduce_sets_our_scores_beside_the_published(exports, corpus, tmp_path, capsys):
    shutil.copytree(exports["bigru_cnn"].parent.parent, tmp_path / "bigru_cnn")
    changes = " ".join(f"--config.{k}={v}" for k, v in tiny.overrides("bigru_cnn", None).items())
    flags = [f"--data={corpus}", f"--workdir={tmp_path}", f"--bigru_flags={changes}"]
    assert reproduce.main([*flags, "--configs=bigru_cnn"]) == 0
    *_, published, ours, _, caveat = capsys.readouterr().out.splitlines()
    assert "PubMed 20k, official" in published and "83.6 / 83.5 / 83.5" in published
    assert ours.startswith("| bigru_cnn, ours, changed by flags | tiny, official |")
    assert ours.count("|") == published.count("|") and "cannot be compared" in caveat


def test_the_padded_baseline_is_the_same_model():
    """With sentences that fill their padding, the two layouts must agree."""
    parts = (WordTokenizer(["[PAD]", "[UNK]", "a", "b"]), TextStyle(), 3, 5)
    packed, padded = padding.AbstractPipeline(*parts), padding.PaddedPipeline(*parts)
    padded.longest = 4
    tokens = packed.tokenize(tf.ragged.constant([["a b a", "b b a"]]))
    rows = packed.plan(tokens)
    models = [kind(4, 3, embedding_dim=4) for kind in (padding.WordBiGRU, padding.PaddedWordBiGRU)]
    for model in models:
        model.build(None)
    models[1].set_weights(models[0].get_weights())
    inputs = (pipeline.inputs(tokens, rows, 10, 2) for pipeline in (packed, padded))
    np.testing.assert_allclose(*(m(x) for m, x in zip(models, inputs, strict=True)), atol=1e-6)


def test_the_linear_baseline_learns(corpus):
    examples = splits.load(tiny.config("bigru_cnn"), str(corpus))
    outcomes, _ = baselines.tfidf(examples.labels, examples.train, examples.test["tiny"])
    assert metrics.score(outcomes)["accuracy"] > 0.9
