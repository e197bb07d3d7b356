"""The requests that TF Serving runs on a new version before it sends traffic there."""

from pathlib import Path

import tensorflow as tf
from tensorflow_serving.apis import prediction_log_pb2

from movetag.serving.contract import RAW_SIGNATURE, SENTENCES_SIGNATURE

WARMUP = Path("assets.extra", "tf_serving_warmup_requests")

_SENTENCES = (
    "Poor sleep is common after surgery.",
    "We asked whether evening light changes it.",
    "In all, 120 adults were assigned to dim or usual light (Fig. 1).",
    "Sleep lasted 6.4 vs. 5.9 hours (p = 0.01).",
    "Dim light may help patients sleep.",
)


def write_warmup(export_folder: Path) -> None:
    """Writes one request for each signature: TF Serving prepares each on its first call."""
    path = export_folder / WARMUP
    path.parent.mkdir(parents=True, exist_ok=True)
    with tf.io.TFRecordWriter(str(path)) as writer:
        for signature, separator in ((RAW_SIGNATURE, " "), (SENTENCES_SIGNATURE, "\n")):
            log = prediction_log_pb2.PredictionLog()
            request = log.predict_log.request
            request.model_spec.signature_name = signature
            request.inputs["text"].CopyFrom(tf.make_tensor_proto([separator.join(_SENTENCES)]))
            writer.write(log.SerializeToString())
