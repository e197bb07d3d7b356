"""From a `--model` value to something that runs."""

import contextlib
import os
import sys
from collections.abc import Iterator

from movetag.serving import store
from movetag.serving.contract import Model


def open_model(model: str | os.PathLike[str] | None = None) -> Model:
    """Opens a folder, a TF Serving URL or, for None, the bundled model.

    A wrong path is refused before TensorFlow is imported.
    """
    if isinstance(model, str) and model.startswith(("http://", "https://")):
        from movetag.serving.client import RemoteModel

        return RemoteModel(model)
    folder = store.find_export(model)
    metadata = store.read_metadata(folder)
    with _quiet_if_asked():
        from movetag.serving.local import LocalModel
    return LocalModel(folder, metadata)


@contextlib.contextmanager
def _quiet_if_asked() -> Iterator[None]:
    """On some processors TensorFlow prints notices while it is imported, whatever its log level."""
    if "tensorflow" in sys.modules or os.environ.get("TF_CPP_MIN_LOG_LEVEL") != "3":
        yield
        return
    with open(os.dup(2), "wb") as original, open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(original.fileno(), 2)
