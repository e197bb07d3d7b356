"""From the summed scores of a sentence's rows to its probabilities and label."""

import dataclasses

import tensorflow as tf


@dataclasses.dataclass(frozen=True)
class Decoder:
    # [K]. A sentence's scores are divided by that of its likeliest label, which stays likeliest.
    temperatures: list[float] | None = None
    order_weight: float = 0.0  # of `transitions`; with 0 each sentence gets its likeliest label
    # Log-probabilities [K + 1, K + 1], from row to column. Index K is the abstract's start and end.
    transitions: list[list[float]] | None = None

    def __call__(self, scores: tf.Tensor, counts: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """Scores [B, S, K] and sentence counts [B] -> probabilities [B, S, K] and labels [B, S]."""
        if self.temperatures:
            scores /= tf.gather(self.temperatures, tf.argmax(scores, -1))[:, :, None]
        log_probabilities = tf.nn.log_softmax(scores)
        if self.order_weight:
            transitions = self.order_weight * tf.constant(self.transitions)
            labels = viterbi(log_probabilities, counts, transitions)
        else:
            labels = tf.argmax(log_probabilities, -1, tf.int32)
        return tf.exp(log_probabilities), labels


def viterbi(scores: tf.Tensor, counts: tf.Tensor, transitions: tf.Tensor) -> tf.Tensor:
    """The label sequences [B, S] with the highest sum of scores and transitions."""
    # A spare step lets the scans run even when S is 0.
    steps = tf.transpose(tf.pad(scores, [[0, 0], [0, 1], [0, 0]]), [1, 0, 2])  # [S + 1, B, K]
    between, start, end = transitions[:-1, :-1], transitions[-1, :-1], transitions[:-1, -1]
    position = tf.range(tf.shape(steps)[0])

    def look_ahead(later: tf.Tensor, step: tuple[tf.Tensor, tf.Tensor]) -> tf.Tensor:
        """The best score [B, K] from this sentence on, for each of its labels."""
        index, own = step
        onward = tf.reduce_max(between + later[:, None, :], axis=2)
        return own + tf.where((index + 1 < counts)[:, None], onward, end)

    def choose(previous: tf.Tensor, best: tf.Tensor) -> tf.Tensor:
        entering = tf.gather(tf.concat([between, start[None]], 0), previous)
        return tf.argmax(entering + best, -1, tf.int32)

    best = tf.scan(look_ahead, (position, steps), tf.zeros_like(steps[0]), reverse=True)
    labels = tf.scan(choose, best, tf.fill(tf.shape(counts), tf.shape(between)[0]))
    return tf.transpose(labels)[:, :-1]
