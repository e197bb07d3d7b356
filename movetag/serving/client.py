"""Runs an export on TF Serving, through its REST API. Imports no TensorFlow."""

import json
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import requests
import urllib3

from movetag.errors import InputError, UsageError
from movetag.serving import contract

# A server that batches refuses a request with more rows than its `max_batch_size`.
ROWS_PER_REQUEST = 32

_URL = re.compile(r"https?://[^/?#]+[^?#]*/v1/models/[^/:?#]+(/versions/\d+|/labels/[\w-]+)?")
_CONNECT_SECONDS = 5.0
_BUSY = (429, 502, 503)  # A full batching queue is 503.


class RemoteModel(contract.Model):
    """The model at `http://HOST:8501/v1/models/NAME`, which may end in `/versions/N`.

    `timeout` is the longest wait for one answer, in seconds. A request is sent again, up to
    `retries` times, if the server is busy or out of reach; if no answer comes, only once.
    """

    def __init__(self, url: str, *, timeout: float = 300.0, retries: int = 3) -> None:
        self._url = url.rstrip("/").removesuffix(":predict")
        if not _URL.fullmatch(self._url):
            raise UsageError(
                f"{url} is not the address of a served model. "
                "Write http://HOST:8501/v1/models/NAME, with /versions/N after it for one version."
            )
        self._timeout = (min(_CONNECT_SECONDS, timeout), timeout)
        retry = urllib3.Retry(
            total=retries,
            read=1,
            backoff_factor=0.25,
            allowed_methods=["POST"],  # Predicting changes nothing, so it is safe to repeat.
            status_forcelist=_BUSY,
            raise_on_status=False,
            respect_retry_after_header=False,
        )
        self._session = requests.Session()
        self._session.mount(self._url, requests.adapters.HTTPAdapter(max_retries=retry))
        self.metadata = {}
        self.labels, _ = self._predict(contract.RAW_SIGNATURE, ["Ready."])

    def run(self, signature: str, rows: Sequence[str]) -> list[contract.Prediction]:
        predictions = []
        for start in range(0, len(rows), ROWS_PER_REQUEST):
            labels, batch = self._predict(signature, rows[start : start + ROWS_PER_REQUEST])
            if labels != self.labels:
                raise InputError(
                    f"{self._url} has changed to a model with other labels. "
                    "Run again, with /versions/N after the address to keep to one version."
                )
            predictions += batch
        return predictions

    def _predict(
        self, signature: str, rows: Sequence[str]
    ) -> tuple[tuple[str, ...], list[contract.Prediction]]:
        """The model's label names, and one prediction for each row."""
        body = self._post({"signature_name": signature, "instances": list(map(_sendable, rows))})
        try:
            answers = json.loads(body)["predictions"]
            predictions = [_prediction(answer) for answer, _ in zip(answers, rows, strict=True)]
            return tuple(answers[0]["label_names"]), predictions
        except (ValueError, KeyError, TypeError):
            raise InputError(
                f"{self._url} did not answer as a movetag export does: {_excerpt(body)}. "
                "Check the port and the model's name."
            ) from None

    def _post(self, request: dict[str, Any]) -> bytes:
        try:
            response = self._session.post(
                f"{self._url}:predict", json=request, timeout=self._timeout
            )
        except requests.RequestException as error:
            cause = getattr(error.args[0], "reason", error)  # without the retry wrappers
            raise InputError(
                f"no answer from {self._url}: {cause}. "
                "Check that the server is up and that this is its REST port, usually 8501."
            ) from None
        if response.status_code != 200:
            raise InputError(
                f"{self._url} answered {response.status_code}: {_error_text(response.content)}. "
                "Check the model's name and version, and the server's log."
            )
        return response.content


def _sendable(row: str) -> str:
    """Valid Unicode. A row past the size limit gets the empty row's result, so it stays here."""
    encoded = row.encode(errors="replace")
    return "" if len(encoded) > contract.MAX_BYTES else encoded.decode()


def _prediction(answer: dict[str, Any]) -> contract.Prediction:
    # The server pads to the longest row of its own batch, which may hold other callers' rows.
    count = answer["count"]
    probabilities = np.array(answer["probabilities"][:count], np.float32)
    return contract.Prediction(
        answer["sentences"][:count],
        answer["labels"][:count],
        probabilities.reshape(count, len(answer["label_names"])),
    )


def _error_text(body: bytes) -> str:
    try:
        return str(json.loads(body)["error"]).rstrip(".")
    except (ValueError, KeyError, TypeError):  # from a proxy, or from some other server
        return _excerpt(body)


def _excerpt(body: bytes) -> str:
    return repr(" ".join(body[:200].decode(errors="replace").split()))
