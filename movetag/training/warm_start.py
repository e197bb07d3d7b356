"""Starting from an earlier export's weights, with the same labels or new ones."""

import dataclasses
import logging
from pathlib import Path

import keras
import numpy as np
from ml_collections import ConfigDict

from movetag.errors import UsageError
from movetag.serving import export, store
from movetag.training import family
from movetag.training.family import Blueprint

_log = logging.getLogger(__name__)


def start(config: ConfigDict, labels: tuple[str, ...]) -> tuple[Blueprint, keras.Model]:
    """Keeps the earlier vocabulary and weights. Only labels that are new start at random."""
    folder = store.find_export(config.init_from)
    earlier = Blueprint.read(folder / export.BLUEPRINT)
    blueprint = dataclasses.replace(earlier, labels=labels)
    model = family.of(config).model(config, blueprint)
    known = {name.casefold(): index for index, name in enumerate(earlier.labels)}
    classifier = {id(weight) for weight in model.classifier.weights}
    for weight, saved in zip(model.weights, export.read_weights(folder), strict=True):
        if id(weight) in classifier:
            value = np.array(weight.numpy())
            for index, name in enumerate(labels):
                if name.casefold() in known:
                    value[..., index] = saved[..., known[name.casefold()]]
            saved = value
        weight.assign(saved)
    new = [name for name in labels if name.casefold() not in known]
    _log.info("Starting from %s. New labels: %s.", config.init_from, ", ".join(new) or "none")
    return blueprint, model


def inherit(config: ConfigDict, folder: Path) -> None:
    """Sets the fields that shape the weights to the earlier run's values."""
    earlier = store.read_metadata(folder)["config"]
    if earlier["family"] != config.family:
        raise UsageError(
            f"init_from {config.init_from} is a {earlier['family']} model. Train it with "
            f"python -m {earlier['family']}.train, or use it as --config.teacher."
        )
    for field in family.of(config).inherited:
        if config[field] != earlier.get(field, config[field]):
            _log.info("%s is %r, as in the model to start from.", field, earlier[field])
            config[field] = earlier[field]
