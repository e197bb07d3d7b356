import collections

import numpy as np
import pytest
import tensorflow as tf

from bigru_tf.input_pipeline import AbstractPipeline
from bigru_tf.words import WordTokenizer
from movetag.data.labels import Example
from movetag.text.style import TextStyle
from movetag.training.batches import Batches

COUNTS = [1 + n % 7 for n in range(50)]


@pytest.fixture(scope="module")
def batches():
    pipeline = AbstractPipeline(WordTokenizer(["[PAD]", "[UNK]"]), TextStyle(), 100, 5)
    examples = [
        Example(("word " * (n + 1),) * c, np.ones((c, 2), bool)) for n, c in enumerate(COUNTS)
    ]
    return Batches(pipeline, examples, batch_size=7)


def test_workers_see_each_sentence_once_between_them(batches):
    plan = batches.shuffled(np.ones(50), seed=0, epoch=0)
    shards = [list(batches.dataset(plan, False, 2, slice(w, w + 1))) for w in range(2)]
    assert len(shards[0]) == len(shards[1]) == 8
    places = np.concatenate([b["places"].numpy().ravel() for shard in shards for b in shard])
    assert sorted(places[places >= 0]) == list(range(sum(COUNTS)))
    for pair in zip(*shards, strict=True):
        assert sum(batch["weights"].numpy().sum() for batch in pair) == pytest.approx(1)


def test_the_order_follows_the_seed_and_epoch_and_batches_hold_similar_lengths(batches):
    plans = [batches.shuffled(np.ones(50), *key) for key in [(0, 0), (0, 0), (0, 1), (1, 0)]]
    assert [np.array_equal(plans[0], plan) for plan in plans[1:]] == [True, False, False]
    filled = np.concatenate(
        [b["inputs"]["sentence_ids"].numpy().ravel() for b in batches.dataset(plans[0])]
    )
    in_file_order = batches.dataset(batches._cut(np.random.default_rng(0).permutation(50)))
    assert len(filled) < 0.7 * sum(tf.size(b["inputs"]["token_ids"]).numpy() for b in in_file_order)


def test_a_weight_says_how_often_an_abstract_is_seen(batches):
    weights = np.array([3.0] * 10 + [0.5] * 40)
    for epoch in range(3):
        seen = collections.Counter(batches.shuffled(weights, 0, epoch).ravel())
        assert [seen[n] for n in range(10)] == [3] * 10
        assert sorted(seen[n] for n in range(10, 50)) == [0] * 20 + [1] * 20


def test_static_shapes_are_few_and_lose_nothing(batches):
    plan = batches.in_order_of_length()
    shapes = set()
    for static, free in zip(batches.dataset(plan, True), batches.dataset(plan), strict=True):
        shapes.add((*static["inputs"]["token_ids"].shape, static["weights"].shape[1]))
        for name, value in free["inputs"].items():
            assert static["inputs"][name].numpy().sum() == value.numpy().sum()
    assert sorted(shape[1] for shape in shapes) == [64, 128, 256, 357]
