"""What the path from file to file costs the bundled model, and how it scales.

Usage: python -m benchmarks.throughput FILE

FILE holds at least 30,000 raw abstracts, in any format that `movetag predict` reads.
"""

import itertools
from collections.abc import Sequence

from absl import flags

import movetag
from benchmarks import probe
from movetag import console
from movetag.errors import UsageError
from movetag.serving import loading, store

_FEW, _MANY, _FOR_BERT = 3_000, 30_000, 40


def main(argv: Sequence[str]) -> int:
    paths = console.parse_flags(flags.FlagValues(), argv, __doc__)
    records = (record for path in paths for record in movetag.read(path))
    texts = [record.abstract for record in itertools.islice(records, _MANY)]
    if len(texts) < _MANY:
        raise UsageError(f"give a file of at least {_MANY:,} abstracts.")
    few, many = probe.measure("bundled", texts[:_FEW]), probe.measure("bundled", texts)
    for count, timing in ((_FEW, few), (_MANY, many)):
        print(f"{count:,} abstracts: {timing.file_seconds:.2f} s, {timing.peak_megabytes:.0f} MB")
    print(f"  time ratio {many.file_seconds / few.file_seconds:.2f}")
    print(f"  memory ratio {many.peak_megabytes / few.peak_megabytes:.2f}")

    export = loading.open_model()
    abstracts = [p.sentences for p in export.label_text(texts[:_FEW]) if p.sentences]
    from benchmarks import baselines
    from bigru_tf.config import default_config
    from bigru_tf.family import FAMILY
    from movetag.training import config as configs
    from movetag.training import warm_start

    config = configs.from_json(default_config(), export.metadata["config"])
    config.init_from = str(store.BUNDLED)
    blueprint, model = warm_start.start(config, export.labels)
    pipeline = FAMILY.pipeline(config, blueprint)
    bare = max(baselines.keras_speed(model, pipeline, abstracts, size) for size in (32, 64, 128))
    single, batched = baselines.bert_per_sentence(abstracts[:_FOR_BERT], (1, 32))
    print(f"file to file: {few.abstracts_per_second:.0f} abstracts/s")
    for name, speed in (
        ("the bare Keras model on tokenised input", bare),
        ("BERT-base, one sentence a call", single),
        ("BERT-base, sentences sorted and in batches of 32", batched),
    ):
        print(f"  {few.abstracts_per_second / speed:.2f} times {name} ({speed:.2f}/s)")
    return 0


if __name__ == "__main__":
    console.run(main)
