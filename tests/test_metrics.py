import dataclasses

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support

from movetag import metrics


def outcomes(gold, predicted, counts):
    eye = np.eye(4)
    return metrics.Outcomes("abcd", eye[gold] > 0, predicted, eye[predicted], np.array(counts))


def test_scores_equal_scikit_learns():
    gold, predicted = np.random.default_rng(0).choice(3, (2, 200), p=[0.6, 0.3, 0.1])
    scores = metrics.score(outcomes(gold, predicted, [10] * 20))
    for average in ("macro", "weighted"):
        expected = precision_recall_fscore_support(gold, predicted, average=average)[:3]
        assert list(scores[average].values()) == pytest.approx(expected)
    expected = np.transpose(precision_recall_fscore_support(gold, predicted))
    np.testing.assert_allclose([list(scores["per_class"][k].values()) for k in "abc"], expected)
    assert scores["confusion"] == confusion_matrix(gold, predicted, labels=range(4)).tolist()


def test_any_label_of_the_gold_set_is_right():
    allowed = np.array([[0, 1, 1], [0, 1, 1]], bool)
    probabilities = np.array([[0.1, 0.2, 0.7], [0.6, 0.3, 0.1]])
    scores = metrics.score(
        metrics.Outcomes("abc", allowed, np.array([2, 0]), probabilities, np.array([2]))
    )
    assert scores["accuracy"] == 0.5
    assert scores["confusion"] == [[0, 0, 0], [1, 0, 0], [0, 0, 1]]
    assert scores["calibration_error"] == pytest.approx((0.3 + 0.6) / 2)


def test_intervals_resample_abstracts_and_comparisons_are_paired():
    gold = np.zeros(1000, int)
    predicted = np.repeat(np.arange(100) % 2, 10)  # each abstract is wholly right or wholly wrong
    ours = outcomes(gold, predicted, [10] * 100)
    assert metrics.intervals(ours)["accuracy"] == pytest.approx([0.4, 0.6], abs=0.02)
    by_sentence = dataclasses.replace(ours, counts=np.ones(1000, int))
    assert metrics.intervals(by_sentence)["accuracy"] == pytest.approx([0.469, 0.531], abs=0.01)
    assert metrics.intervals(ours, minus=ours) == {"accuracy": [0, 0], "weighted_f1": [0, 0]}
