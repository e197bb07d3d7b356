"""Accuracy, throughput, latency, start-up and memory of each model, beside two baselines.

Usage: python -m benchmarks.measure --data=DIR [MODEL...]

The bundled model is always measured. Scores are on the cleaned test split of DIR.
"""

import itertools
from collections.abc import Sequence

from absl import flags

from benchmarks import probe
from movetag import console, evaluation, metrics
from movetag.data import sources
from movetag.data.labels import MOVES, Scheme
from movetag.serving import loading

_ROW = "| {} | {} | {} | {} | {} | {} | {} |"
_TRIAL_ABSTRACTS, _TIMED_SECONDS = 20, 5


def main(argv: Sequence[str]) -> int:
    values = flags.FlagValues()
    flags.DEFINE_string(
        "data", None, "A corpus of the five moves.", flag_values=values, required=True
    )
    flags.DEFINE_list("speed_only", [], "Models to time but not to score.", flag_values=values)
    models = ["bundled", *console.parse_flags(values, argv, __doc__)]
    scheme, abstracts = Scheme("cleaned"), sources.load_split(values.data, "test")
    test = scheme.examples(abstracts, MOVES)
    texts = [" ".join(example.sentences) for example in test]

    timings = {}
    for model in (*models, *values.speed_only):
        timing = probe.measure(model, texts[:_TRIAL_ABSTRACTS])
        count = int(_TIMED_SECONDS * timing.abstracts_per_second)
        if count > _TRIAL_ABSTRACTS:  # A fast model needs more abstracts for a steady figure.
            timing = probe.measure(model, list(itertools.islice(itertools.cycle(texts), count)))
        timings[model] = timing

    print(
        _ROW.format(
            "Model",
            "Accuracy",
            "Weighted F1",
            "Abstracts/s",
            "Latency, ms",
            "Start-up, s",
            "Peak MB",
        )
    )
    print(_ROW.format(*["---"] * 7))
    for model, timing in timings.items():
        scores = ["", ""]
        if model in models:
            export = loading.open_model(model)
            scores = _scores(evaluation.outcomes(export, scheme.examples(abstracts, export.labels)))
        speed, latency = f"{timing.abstracts_per_second:.4g}", f"{timing.latency_ms:.0f}"
        start_up, peak = f"{timing.start_up_seconds:.1f}", f"{timing.peak_megabytes:.0f}"
        print(_ROW.format(model, *scores, speed, latency, start_up, peak))

    from benchmarks import baselines

    train = scheme.examples(sources.load_split(values.data, "train"), MOVES)
    outcomes, speed = baselines.tfidf(MOVES, train, test)
    print(_ROW.format("TF-IDF and position", *_scores(outcomes), f"{speed:.0f}", "", "", ""))
    (speed,) = baselines.bert_per_sentence([e.sentences for e in test[:_TRIAL_ABSTRACTS]], [1])
    print(_ROW.format("BERT-base per sentence", "", "", f"{speed:.2f}", "", "", ""))
    return 0


def _scores(outcomes: metrics.Outcomes) -> list[str]:
    scores = metrics.score(outcomes)
    return [f"{100 * metrics.headline(scores, key):.1f}" for key in ("accuracy", "weighted_f1")]


if __name__ == "__main__":
    console.run(main)
