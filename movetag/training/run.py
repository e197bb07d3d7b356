"""A whole run: from a config and a corpus to an export and its scores."""

import logging
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import keras
import numpy as np
from ml_collections import ConfigDict

from movetag import evaluation, files, metrics
from movetag.decoding import Decoder
from movetag.errors import InputError, MovetagError
from movetag.serving import export, loading, store
from movetag.training import calibration, checkpoints, family, splits, teacher, warm_start
from movetag.training import config as configs
from movetag.training.batches import Batches
from movetag.training.engine import Engine
from movetag.training.family import Blueprint
from movetag.training.loop import Loop
from movetag.training.workdir import Workdir

_log = logging.getLogger(__name__)


def train(config: ConfigDict, data: str, workdir: Workdir, engine: Engine) -> None:
    """Trains or resumes, exports the best checkpoint, and writes `metrics.json`."""
    requested, earlier_labels = configs.as_json(config), []
    if config.init_from:
        earlier = store.find_export(config.init_from)
        warm_start.inherit(config, earlier)
        earlier_labels = store.read_metadata(earlier)["labels"]
    examples = splits.load(config, data, earlier_labels)
    fingerprint = examples.fingerprint()
    workdir.check(requested, fingerprint)
    if workdir.metrics.exists() and store.versions(workdir.export):
        _log.info("%s is finished. Its scores are in %s.", workdir.path, workdir.metrics)
        return

    saved = checkpoints.read_newest(workdir.checkpoints)
    keras.utils.set_random_seed(config.seed)
    with engine.scope(), family.precision(config):
        if saved:
            blueprint = Blueprint.read(workdir.blueprint)
            model = family.of(config).model(config, blueprint)
        elif config.init_from:
            blueprint, model = warm_start.start(config, examples.labels)
        else:
            sentences = [sentence for example in examples.train for sentence in example.sentences]
            blueprint, model = family.of(config).start(config, examples.labels, sentences)
    if config.teacher:
        examples = teacher.teach(config, examples)
    pipeline = family.of(config).pipeline(config, blueprint)
    loop = Loop(config, engine, model, pipeline, examples, workdir)
    if saved:
        loop.restore(saved)
        del saved
    if engine.is_chief:
        workdir.claim(requested, configs.as_json(config), data, fingerprint)
        blueprint.write(workdir.blueprint)
    loop.run()

    rows_alone = _score_rows_alone(config, engine, blueprint, examples, workdir)
    if engine.is_chief:
        _export_from_any_backend(config, workdir)
        _write_metrics(config, examples, workdir, {**rows_alone, "history": loop.progress.history})


def export_best(config: ConfigDict, workdir: Workdir) -> Path:
    """Exports the checkpoint with the best dev score, and returns the version's folder."""
    model, blueprint, record = load_best(config, workdir)
    metadata = {"config": configs.as_json(config), "dev": record["dev"]}
    pipeline = family.of(config).pipeline(config, blueprint)
    decoder = Decoder(**record["decoder"])
    folder = export.export(workdir.export, model, pipeline, decoder, blueprint, metadata)
    _log.info("Exported epoch %d to %s.", record["epoch"], folder)
    return folder


def load_best(
    config: ConfigDict, workdir: Workdir
) -> tuple[keras.Model, Blueprint, dict[str, Any]]:
    weights, record = _read_best(workdir)
    blueprint = Blueprint.read(workdir.blueprint)
    model = family.of(config).model(config, blueprint)
    checkpoints.assign(model.weights, weights)
    return model, blueprint, record


def _read_best(workdir: Workdir) -> checkpoints.Saved:
    try:
        return checkpoints.read(workdir.best)
    except InputError as error:
        raise InputError(f"{error}. Restore it from a copy, or train in a new --workdir.") from None


def _export_from_any_backend(config: ConfigDict, workdir: Workdir) -> None:
    if keras.backend.backend() == "tensorflow":
        export_best(config, workdir)
        return
    # A process has one Keras backend, and the export is a TensorFlow graph.
    command = [sys.executable, "-m", f"{config.family}.export", f"--workdir={workdir.path}"]
    if subprocess.run(command, env={**os.environ, "JAX_PLATFORMS": "cpu"}).returncode:
        raise MovetagError("training finished, but the export failed. The same command retries it.")


def _score_rows_alone(
    config: ConfigDict,
    engine: Engine,
    blueprint: Blueprint,
    examples: splits.Splits,
    workdir: Workdir,
) -> dict[str, Any]:
    """Test scores from each kind of row by itself. The export gives only their fusion."""
    pipeline = family.of(config).pipeline(config, blueprint)
    if len(pipeline.kinds) == 1:
        return {}
    engine.agree(0)  # waits for the chief, which may still be writing the best checkpoint
    with engine.scope():
        checkpoints.assign(engine.model.weights, _read_best(workdir)[0])
    results: dict[str, Any] = {kind: {} for kind in pipeline.kinds}
    for name, test in examples.test.items():
        batches = Batches(pipeline, test, config.batch_size)
        for kind, scores in zip(pipeline.kinds, engine.scores(batches), strict=True):
            outcomes = calibration.decode(Decoder(), blueprint.labels, test, scores)
            results[kind][name] = metrics.score(outcomes)
    return {"test_by_row": results}


def _write_metrics(
    config: ConfigDict, examples: splits.Splits, workdir: Workdir, extras: dict[str, Any]
) -> None:
    model = loading.open_model(workdir.export)
    outcomes = {name: evaluation.outcomes(model, test) for name, test in examples.test.items()}
    test = {name: metrics.score(outcome) for name, outcome in outcomes.items()}
    pooled = metrics.calibration_error(
        np.concatenate([outcome.confidence for outcome in outcomes.values()]),
        np.concatenate([outcome.correct for outcome in outcomes.values()]),
    )
    results = {"dev": model.metadata["dev"], "test": test, "test_calibration_error": pooled}
    files.write_json(workdir.metrics, {"variant": config.variant, **results, **extras})
    for name, scores in test.items():
        _log.info(
            "test, %s: weighted F1 %.2f, accuracy %.2f",
            *(name, 100 * scores["weighted"]["f1"], 100 * scores["accuracy"]),
        )
