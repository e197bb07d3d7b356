import itertools

import numpy as np
import pytest
import tensorflow as tf

from movetag.data.labels import Example
from movetag.decoding import Decoder, viterbi
from movetag.training import calibration
from tests import tiny


@pytest.mark.parametrize("seed", range(5))
def test_viterbi_equals_brute_force(seed):
    random, counts = np.random.default_rng(seed), [5, 1, 0, 3, 2, 4]
    scores, transitions = random.normal(size=(6, 5, 3)), 2 * random.normal(size=(4, 4))
    found = viterbi(tf.constant(scores), tf.constant(counts), tf.constant(transitions)).numpy()
    for row, count, labels in zip(scores, counts, found, strict=True):
        totals = {
            path: row[range(count), path].sum() + transitions[(3, *path), (*path, 3)].sum()
            for path in itertools.product(range(3), repeat=count)
        }
        assert tuple(labels[:count]) == max(totals, key=totals.get)


def test_dev_chooses_the_order_weight_and_confidence_follows_the_label():
    examples = [Example(("a", "b"), np.eye(2, dtype=bool))] * 20
    scores = np.log([[0.9, 0.1], [0.6, 0.4]] * 20)  # wrong on every second sentence
    transitions = calibration.count_transitions(examples)
    np.testing.assert_allclose(np.exp(transitions[2]), np.array([21, 1, 1]) / 23)
    tuned = calibration.tune(tiny.config("bigru_cnn"), "AB", {"d": examples}, scores, transitions)
    assert tuned.decoder.order_weight == 0.1 and tuned.headline == 1
    outcomes = calibration.decode(tuned.decoder, "AB", examples, scores)
    np.testing.assert_allclose(outcomes.confidence[:2], [0.9, 0.4], rtol=1e-5)


def test_temperatures_undo_each_labels_overconfidence():
    random = np.random.default_rng(0)
    logits = 2 * random.normal(size=(6000, 3))
    gold = (logits + random.gumbel(size=logits.shape)).argmax(1)
    distorted = logits * np.array([1, 2, 0.5])[logits.argmax(1), None]
    temperatures = calibration.fit_temperatures(distorted, np.eye(3)[gold] > 0)
    assert temperatures == pytest.approx([1, 2, 0.5], rel=0.08)
    probabilities, _ = Decoder(temperatures)(tf.constant([distorted], tf.float32), [6000])
    np.testing.assert_allclose(probabilities[0], tf.nn.softmax(logits), atol=0.04)
