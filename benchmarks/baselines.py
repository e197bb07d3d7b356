"""What someone could use instead: a linear model, or a BERT that reads each sentence alone."""

import time
from collections.abc import Sequence

import keras
import numpy as np
import tensorflow as tf
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from movetag import metrics
from movetag.data.labels import Example
from movetag.pipeline import Pipeline
from movetag.training import config as configs
from movetag.training import family
from movetag.training.batches import Batches


def tfidf(
    labels: Sequence[str], train: Sequence[Example], test: Sequence[Example]
) -> tuple[metrics.Outcomes, float]:
    """Word and word-pair TF-IDF, the sentence's position, logistic regression. Also abstracts/s."""
    words = TfidfVectorizer(ngram_range=(1, 2), min_df=3, sublinear_tf=True)
    words.fit(sentence for example in train for sentence in example.sentences)

    def features(examples: Sequence[Example]) -> sparse.csr_matrix:
        counts = [len(example.sentences) for example in examples]
        tenth = np.concatenate([10 * np.arange(count) // count for count in counts])
        last = np.concatenate([np.arange(count) == count - 1 for count in counts])
        text = words.transform(sentence for example in examples for sentence in example.sentences)
        return sparse.hstack([text, np.eye(10)[tenth], last[:, None]], format="csr")

    gold = np.concatenate([example.allowed for example in train]).argmax(1)
    classifier = LogisticRegression(C=4, max_iter=500).fit(features(train), gold)
    start = time.perf_counter()
    known = classifier.predict_proba(features(test))
    speed = len(test) / (time.perf_counter() - start)
    probabilities = known @ np.eye(len(labels))[classifier.classes_]
    allowed = np.concatenate([example.allowed for example in test])
    counts = np.array([len(example.sentences) for example in test])
    return metrics.Outcomes(labels, allowed, probabilities.argmax(1), probabilities, counts), speed


def bert_per_sentence(abstracts: Sequence[Sequence[str]], sizes: Sequence[int]) -> list[float]:
    """Abstracts a second of BERT-base with an untrained head, at each batch size."""
    config = configs.load("msm_content")
    blueprint, model = family.of(config).start(config, ("A", "B"), abstracts[0])
    pipeline = family.of(config).pipeline(config, blueprint)
    return [keras_speed(model, pipeline, abstracts, size) for size in sizes]


def keras_speed(
    model: keras.Model, pipeline: Pipeline, abstracts: Sequence[Sequence[str]], batch_size: int
) -> float:
    """Abstracts a second of a bare Keras model, on batches already tokenised and sorted."""
    examples = [Example(tuple(a), np.ones((len(a), 1), bool)) for a in abstracts]
    batches = Batches(pipeline, examples, batch_size)
    dataset = batches.dataset(batches.in_order_of_length()).map(lambda batch: batch["inputs"])
    ready = list(dataset)
    forward = tf.function(model, input_signature=[dataset.element_spec])
    forward(ready[0])
    start = time.perf_counter()
    for inputs in ready:
        forward(inputs).numpy()
    return len(abstracts) / (time.perf_counter() - start)
