"""Writes a SavedModel that TF Serving can load, and reads weights back from one."""

from pathlib import Path
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from movetag import files
from movetag.decoding import Decoder
from movetag.errors import InputError
from movetag.pipeline import Pipeline
from movetag.serving import graph, store, warmup
from movetag.training.family import Blueprint

BLUEPRINT = store.METADATA.with_name("blueprint.json")


def export(
    parent: Path,
    model: keras.Model,
    pipeline: Pipeline,
    decoder: Decoder,
    blueprint: Blueprint,
    metadata: dict[str, Any],
) -> Path:
    """Adds the next numbered version to `parent`. A watching server never sees a part of it."""
    # A tf.Module that holds a Keras model loads in Python, but not in TF Serving's C++ loader.
    archive = keras.export.ExportArchive()
    # Tracking the model itself would store each weight twice: as Keras's variable and TensorFlow's.
    archive._tf_trackable.weights = [weight.value for weight in model.weights]
    archive._tf_trackable.tokenizer = pipeline.tokenizer
    for name, function in graph.signatures(model, pipeline, decoder, blueprint.labels).items():
        archive.add_endpoint(name, function, [tf.TensorSpec([None], tf.string, name="text")])
    folder = store.next_version(parent)
    with files.atomic_path(folder) as scratch:
        archive.write_out(str(scratch), verbose=False)
        header = {"format_version": store.FORMAT_VERSION, "labels": blueprint.labels}
        choices = {"temperatures": decoder.temperatures, "order_weight": decoder.order_weight}
        files.write_json(scratch / store.METADATA, {**header, **metadata, **choices})
        blueprint.write(scratch / BLUEPRINT)
        warmup.write_warmup(scratch)
    return folder


def read_weights(folder: Path) -> list[np.ndarray]:
    """The values of the exported model's `weights`, in their order."""
    try:
        reader = tf.train.load_checkpoint(str(folder / "variables" / "variables"))
        count = sum(name.startswith("weights/") for name in reader.get_variable_to_shape_map())
        return [reader.get_tensor(f"weights/{i}/.ATTRIBUTES/VARIABLE_VALUE") for i in range(count)]
    except (ValueError, tf.errors.OpError):
        raise InputError(f"the weights in {folder} are damaged. Copy the export again.") from None
