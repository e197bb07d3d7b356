"""Scores the sentence splitter beside nupunkt, and shows how its time grows with the text.

python -m benchmarks.splitter --data=../shared/corpora/csabstruct

Each abstract's sentences are joined with a space and split again. The corpus must have been split
with care: one split by a regular expression only measures agreement with that expression.
"""

import itertools
import timeit
from collections.abc import Sequence
from pathlib import Path
from typing import cast

import nupunkt
import tensorflow as tf
from absl import app, flags

from movetag.data import corpus
from movetag.text.splitting import split_sentences, split_texts

_DATA = flags.DEFINE_string("data", None, "A folder with train, dev and test files.", required=True)

_Split = Sequence[Sequence[str]]
_AWKWARD = {
    "one word": "a",
    "stops": ".",
    "spaced stops": ". ",
    "initials": "A. ",
    "abbreviations": "e.g. ",
    "open brackets": "(a. ",
    "closing brackets": ".)))))))))",
    "spaces": " ",
    "line breaks": "\r \n",
    "not Latin": "文字é ",
}


def boundary_f1(truth: _Split, found: _Split) -> float:
    """F1 in percent over the boundaries inside abstracts. An abstract's end is not counted."""
    right, guessed = _boundaries(truth), _boundaries(found)
    return 200 * len(right & guessed) / (len(right) + len(guessed))


def _boundaries(abstracts: _Split) -> set[tuple[int, int]]:
    """Each boundary as its abstract and the number of visible characters before it."""
    return {
        (row, offset)
        for row, sentences in enumerate(abstracts)
        for offset in itertools.accumulate(len("".join(s.split())) for s in sentences[:-1])
    }


def _print_scores(splits: dict[str, _Split]) -> None:
    print(f"{'boundary F1':<18}{'abstracts':>10}{'movetag':>10}{'nupunkt':>10}")
    for name, truth in splits.items():
        texts = [" ".join(sentences) for sentences in truth]
        ours = boundary_f1(truth, split_texts(texts))
        theirs = boundary_f1(truth, cast(_Split, [nupunkt.sent_tokenize(text) for text in texts]))
        print(f"{name:<18}{len(truth):>10}{ours:>10.2f}{theirs:>10.2f}")


def _print_times(prose: str) -> None:
    split = tf.function(split_sentences, input_signature=[tf.TensorSpec([None], tf.string)])

    def milliseconds(texts: list[str]) -> float:
        batch = tf.constant(texts)
        return 1000 * min(timeit.repeat(lambda: split(batch), number=1, repeat=15))

    abstracts = [prose[start : start + 1700] for start in range(0, 64 * 1700, 1700)]
    print(f"\n{milliseconds(abstracts) / 64:.3f} ms per 1,700 characters, in a batch of 64\n")
    print(f"{'ms for characters':<18}{'50,000':>10}{'500,000':>10}{'ratio':>10}")
    for name, unit in {"ordinary": prose, **_AWKWARD}.items():
        text = unit * (500_000 // len(unit) + 1)
        short, long = (milliseconds([text[:size]]) for size in (50_000, 500_000))
        print(f"{name:<18}{short:>10.2f}{long:>10.2f}{long / short:>10.1f}")


def main(_: Sequence[str]) -> None:
    splits: dict[str, _Split] = {
        name: [abstract.sentences for abstract in corpus.read_corpus(path)]
        for name in ("train", "dev", "test")
        if (path := corpus.split_file(Path(_DATA.value), name))
    }
    if not splits:
        raise app.UsageError(f"{_DATA.value} has no train, dev or test file. Give a corpus folder.")
    splits["all"] = [sentences for split in splits.values() for sentences in split]
    _print_scores(splits)
    _print_times(
        " ".join(itertools.islice(itertools.cycle(itertools.chain(*splits["all"])), 10_000))
    )


if __name__ == "__main__":
    app.run(main)
