"""A run's train, dev and test examples, read and checked before anything is trained."""

import dataclasses
import hashlib
import random
from collections.abc import Sequence

from ml_collections import ConfigDict

from movetag.data import mixture, sources
from movetag.data.corpus import Abstract
from movetag.data.labels import Example, Scheme, ordered
from movetag.errors import InputError
from movetag.serving import contract


@dataclasses.dataclass(frozen=True)
class Splits:
    labels: tuple[str, ...]
    train: list[Example]
    weights: list[float]  # of each training example
    dev: dict[str, list[Example]]  # by corpus
    test: dict[str, list[Example]]

    def fingerprint(self) -> str:
        """Tells this training and dev data from any other, wherever its files lie."""
        digest = hashlib.sha256(repr(self.labels).encode())
        for examples in (self.train, *self.dev.values()):
            for example in examples:
                digest.update("\n".join(example.sentences).encode() + example.allowed.tobytes())
        return digest.hexdigest()


def check_files(config: ConfigDict, data: str) -> None:
    for corpus in mixture.corpora(config, data):
        for split in ("train", "dev", corpus.test):
            sources.locate(corpus.data, split)


def load(config: ConfigDict, data: str, earlier_labels: Sequence[str] = ()) -> Splits:
    """The labels are the config's, else `earlier_labels` if they suffice, else the corpora's."""
    corpora = mixture.corpora(config, data)
    training = [sources.load_split(corpus.data, "train") for corpus in corpora]
    found = ordered(
        name
        for corpus, part in zip(corpora, training, strict=True)
        for name in corpus.scheme.names(part)
    )
    suffice = {name.casefold() for name in found} <= {name.casefold() for name in earlier_labels}
    labels = tuple(config.labels or (earlier_labels if suffice else found))

    def examples(abstracts: list[Abstract], scheme: Scheme, most: int) -> list[Example]:
        _check_sizes(abstracts)
        kept = scheme.examples(abstracts, labels)
        if not kept:
            raise InputError(
                f"{abstracts[0].place}: cleaning leaves nothing of this file. "
                "Set --config.variant=official."
            )
        # The sample does not follow the seed, so that runs with different seeds can be compared.
        return random.Random(0).sample(kept, most) if 0 < most < len(kept) else kept

    splits = Splits(labels, [], [], {}, {})
    for corpus, abstracts in zip(corpora, training, strict=True):
        train = examples(abstracts, corpus.scheme, config.max_train_abstracts)
        splits.train.extend(train)
        splits.weights.extend([corpus.weight] * len(train))
        for scored, split in ((splits.dev, "dev"), (splits.test, corpus.test)):
            scored[corpus.name] = examples(
                sources.load_split(corpus.data, split),
                corpus.scoring_scheme,
                config.max_eval_abstracts,
            )
    return splits


def _check_sizes(abstracts: Sequence[Abstract]) -> None:
    for abstract in abstracts:
        size = len("\n".join(abstract.sentences).encode())
        if size > contract.MAX_BYTES or len(abstract.sentences) > contract.MAX_SENTENCES:
            raise InputError(
                f"{abstract.place}: this abstract is past the limit of {contract.MAX_BYTES:,} "
                f"bytes or {contract.MAX_SENTENCES:,} sentences. Split it with a blank line."
            )
