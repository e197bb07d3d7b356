import keras
import numpy as np
import pytest
import tensorflow as tf

from bigru_tf.input_pipeline import AbstractPipeline
from bigru_tf.model import WordBiGRU
from bigru_tf.words import WordTokenizer
from movetag.text.style import TextStyle

TOKENIZER = WordTokenizer(["[PAD]", "[UNK]", *"abcdefgh"])
ABSTRACTS = [["a b c d e f g h a b", "c", "d e f"], ["h g"], ["a", "b b", "z c", "d a e"]]
MAX_WORDS = 8


def inputs(abstracts, kernel_size=5):
    pipeline = AbstractPipeline(TOKENIZER, TextStyle(), MAX_WORDS, kernel_size)
    tokens = pipeline.tokenize(tf.ragged.constant(abstracts))
    rows = pipeline.plan(tokens)
    return pipeline.inputs(tokens, rows, tf.reduce_max(rows.length), tf.reduce_max(rows.sentences))


def one_sentence_at_a_time(model, abstract):
    vectors = []
    for ids in TOKENIZER(tf.constant(abstract)):
        words = model.convolution(model.embedding(ids[None, :MAX_WORDS])).numpy()[0]
        vectors.append([*words.max(0), *(words.mean(0) if model.mean_pooling else ())])
    pooled = np.array([vectors], "float32")
    features = [] if model.bigru is None else [model.bigru(pooled)]
    features += [pooled] if model.bigru is None or model.skip_connection else []
    position = np.arange(1, len(abstract) + 1, dtype="float32")[None, :, None]
    return model.classifier(np.concatenate([*features, position], -1))[0]


@pytest.mark.parametrize(
    "options",
    [{}, {"units": 0}, {"kernel_size": 4}, {"mean_pooling": True, "skip_connection": True}],
    ids=str,
)
def test_a_packed_batch_equals_the_per_sentence_computation(options):
    keras.utils.set_random_seed(0)
    model = WordBiGRU(10, 3, **{"embedding_dim": 4, "filters": 6, "units": 5, **options})
    model.build(None)
    model.set_weights([np.random.normal(size=weight.shape) for weight in model.weights])
    logits = model(inputs(ABSTRACTS, options.get("kernel_size", 5)))
    for row, abstract in zip(logits, ABSTRACTS, strict=True):
        expected = one_sentence_at_a_time(model, abstract)
        np.testing.assert_allclose(row[: len(abstract)], expected, atol=1e-4)


def test_the_default_is_the_papers_shape():
    model = WordBiGRU(10, 5)
    model.build(None)
    assert model.convolution.kernel.shape == (5, 200, 128)
    assert model.classifier.kernel.shape == (2 * 50 + 1, 5)


def test_the_model_survives_keras_saving(tmp_path):
    model = WordBiGRU(10, 3, embedding_dim=4, filters=6, units=5, mean_pooling=True)
    expected = model(inputs(ABSTRACTS))
    model.save(tmp_path / "model.keras")
    loaded = keras.saving.load_model(tmp_path / "model.keras")
    np.testing.assert_allclose(loaded(inputs(ABSTRACTS)), expected)
