"""From a `--model` value to something that runs."""

import os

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
    from movetag.serving.local import LocalModel

    return LocalModel(folder, metadata)
