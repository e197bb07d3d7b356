"""One step, computed in each of the ways that the config offers."""

import functools

import keras
import numpy as np
import pytest
import tensorflow as tf

from movetag.training import engine, family, splits
from movetag.training.batches import Batches
from movetag.training.loss import sentence_loss
from tests import tiny

NAMES = (*tiny.FAMILIES, "msm_one_pass")


@pytest.fixture(scope="module")
def step(backbone, corpus):
    @functools.cache
    def take(name, **changes):
        config = tiny.config(name, backbone, dropout=0.0, **changes)
        examples, trainer = splits.load(config, str(corpus)), engine.create(engine.Hardware())
        sentences = [s for example in examples.train for s in example.sentences]
        keras.utils.set_random_seed(0)
        with trainer.scope(), family.precision(config):
            blueprint, model = family.of(config).start(config, examples.labels, sentences)
        trainer.attach(model, config, total_steps=1)
        pipeline = family.of(config).pipeline(config, blueprint)
        batches, losses = Batches(pipeline, examples.train, config.batch_size), []
        before = [weight.numpy() for weight in model.trainable_weights]
        plan = batches.shuffled(np.array(examples.weights), 0, 0)[:1]
        trainer.train(batches, plan, 0, lambda loss, _: losses.append(loss))
        after = [weight.numpy() for weight in model.trainable_weights]
        return losses[0], [b - a for a, b in zip(before, after, strict=True)], trainer

    return take


@pytest.mark.parametrize("name", NAMES)
def test_every_weight_moves(name, step):
    _, changes, trainer = step(name)
    weights = trainer.model.trainable_weights
    still = [w.path for w, change in zip(weights, changes, strict=True) if not change.any()]
    assert [path for path in still if "key/bias" not in path] == []  # softmax cancels that one


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("option", [{"xla": True}, {"accumulation_steps": 3}], ids=str)
def test_xla_on_static_shapes_and_accumulation_give_the_ordinary_step(name, option, step):
    (loss, changes, _), (other_loss, other_changes, trainer) = step(name), step(name, **option)
    assert other_loss == pytest.approx(loss, abs=1e-5)
    for change, other in zip(changes, other_changes, strict=True):
        np.testing.assert_allclose(other, change, atol=1e-4)
    if "xla" in option:
        (graph,) = trainer._pass._list_all_concrete_functions()
        assert graph.function_def.attr["_XlaMustCompile"].b
        assert all(t.shape.is_fully_defined() and t.dtype != tf.string for t in graph.inputs)


@pytest.mark.parametrize("name", tiny.FAMILIES)
@pytest.mark.parametrize("precision", ["mixed_bfloat16", "mixed_float16"])
def test_mixed_precision_is_close_and_keeps_float32_weights(name, precision, step):
    loss, changes, trainer = step(name, precision=precision)
    assert trainer.model.compute_dtype == precision.removeprefix("mixed_")
    assert loss == pytest.approx(step(name)[0], rel=0.03)
    assert all(change.dtype == np.float32 for change in changes) and changes[-1].any()


def test_the_loss_is_minus_the_log_of_the_sets_probability():
    logits = np.log([[[0.5, 0.3, 0.2]] * 4]).astype("float32")
    targets = [[1, 0, 0, 0, 0, 0], [0, 1, 1, 0, 0, 0], [1, 1, 1, 0, 1, 0], [1, 0, 0, 0, 0, 0.5]]
    loss = sentence_loss(np.array([targets], "float32"), logits)
    np.testing.assert_allclose(loss[0], -np.log([0.5, 0.5, 0.3, (0.5 * 0.2) ** 0.5]), rtol=1e-5)


def test_the_papers_schedule_warms_up_for_10_000_of_100_000_steps():
    from movetag.training import config, optimizer

    paper = config.load("msm_paper")
    schedule = optimizer._Schedule(paper, paper.max_steps)
    rates = [float(schedule(step)) for step in (4_999, 10_000, 55_000, 100_000)]
    assert rates == pytest.approx([1.5e-5, 3e-5, 1.5e-5, 0])
    assert (paper.batch_size, paper.max_length) == (5, 512)
