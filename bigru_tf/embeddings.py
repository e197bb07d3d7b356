"""The vocabulary and the vectors that training starts from: GloVe's, or a BERT's."""

import logging
from collections.abc import Sequence

import numpy as np

from bigru_tf import glove, words
from movetag.errors import InputError, UsageError
from movetag.text.style import TextStyle

_log = logging.getLogger(__name__)
_SCALE = 0.3  # the standard deviation of vectors that we make, near that of GloVe's


def from_words(
    sentences: Sequence[str], style: TextStyle, glove_path: str, dimension: int, seed: int
) -> tuple[list[str], np.ndarray]:
    """The training words that occur twice or that GloVe knows. The others train `[UNK]`."""
    counts = words.count_words(sentences, style)
    vectors: dict[str, np.ndarray] = {}
    if glove_path:
        vectors, dimension = glove.read_glove(glove_path, counts)
        if not vectors:
            raise InputError(
                f"{glove_path} has none of the corpus's words. Use a lower-case GloVe file in the "
                "corpus's language, with no header line."
            )
        _log.info(
            "GloVe, %d dimensions, covers %.1f%% of the training tokens and %d of %d words.",
            dimension,
            100 * sum(counts[word] for word in vectors) / counts.total(),
            len(vectors),
            len(counts),
        )
    else:
        _log.warning("warning: no --config.glove, so the word vectors start at random.")
    kept = sorted(word for word, count in counts.items() if count > 1 or word in vectors)
    vocabulary = [words.PADDING, words.UNKNOWN, *kept]
    matrix = np.random.default_rng(seed).normal(0, _SCALE, (len(vocabulary), dimension))
    for index, word in enumerate(vocabulary):
        if word in vectors:
            matrix[index] = vectors[word]
    return vocabulary, matrix.astype(np.float32)


def principal_components(matrix: np.ndarray, dimension: int) -> np.ndarray:
    """A BERT's token embeddings [V, D], reduced to [V, dimension]."""
    if dimension > matrix.shape[1]:
        raise UsageError(
            f"embedding_dim is {dimension}, but the backbone's vectors have {matrix.shape[1]} "
            "dimensions. Lower --config.embedding_dim."
        )
    centred = (matrix - matrix.mean(0)).astype(np.float64)
    _, axes = np.linalg.eigh(centred.T @ centred)
    reduced = centred @ axes[:, ::-1][:, :dimension]
    return (reduced * _SCALE / reduced.std()).astype(np.float32)
