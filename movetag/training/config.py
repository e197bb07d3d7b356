"""The config fields that both families share, and loading a config file."""

import json
import math
import re
import runpy
import traceback
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ml_collections import ConfigDict

from movetag.data.labels import VARIANTS
from movetag.errors import UsageError

_PACKAGE = Path(__file__).parent.parent
# A wheel has the shipped configs inside the package; a checkout has them beside it.
_SHIPPED = (_PACKAGE / "configs", _PACKAGE.parent / "configs")


def base_config(family: str) -> ConfigDict:
    """Unlocked, for a family to add to. docs/training.md describes each field."""
    config = ConfigDict()
    config.family = family
    config.seed = 0

    config.variant = "official"
    config.labels = ()
    config.corpora = ()
    config.max_train_abstracts = 0
    config.max_eval_abstracts = 0

    config.init_from = ""
    config.teacher = ""
    config.teacher_weight = 0.5
    config.unlabelled = ""
    config.unlabelled_weight = 1.0

    config.epochs = 10
    config.max_steps = 0
    config.batch_size = 32
    config.learning_rate = 1e-3
    config.schedule = "constant"
    config.warmup_share = 0.0
    config.weight_decay = 0.0
    config.adam_epsilon = 1e-7
    config.clip_norm = 0.0

    config.select_by = "weighted_f1"
    config.patience = 3
    config.calibrate = False
    config.viterbi = False

    config.precision = "float32"
    config.xla = False
    config.static_shapes = False
    config.accumulation_steps = 1
    config.checkpoint_steps = 1000
    return config


def check(config: ConfigDict) -> None:
    require_choice(config, "variant", VARIANTS)
    require_choice(config, "schedule", ("constant", "linear", "cosine"))
    require_choice(config, "precision", ("float32", "mixed_bfloat16", "mixed_float16"))
    require_choice(config, "select_by", ("weighted_f1", "macro_f1", "macro_precision", "accuracy"))
    require_range(config, ("batch_size", "accumulation_steps", "checkpoint_steps"), 1)
    require_range(config, ("seed",), 0, 2**31 - 1)
    require_range(config, ("epochs", "max_steps", "patience"), 0)
    require_range(config, ("max_train_abstracts", "max_eval_abstracts", "unlabelled_weight"), 0)
    require_range(config, ("learning_rate", "weight_decay", "adam_epsilon", "clip_norm"), 0)
    require_range(config, ("teacher_weight", "warmup_share"), 0, 1)
    if not config.epochs and not config.max_steps:
        raise UsageError("epochs and max_steps are both 0, which means no limit. Set one of them.")
    if config.unlabelled and not config.teacher:
        raise UsageError("unlabelled abstracts need a teacher. Set --config.teacher to an export.")
    if len({label.casefold() for label in config.labels}) < len(config.labels):
        raise UsageError(f"labels {', '.join(config.labels)} repeat a name. List each once.")


def require_choice(config: ConfigDict, field: str, choices: Sequence[str]) -> None:
    if config[field] not in choices:
        raise UsageError(
            f"{field} is {config[field]!r}. Set --config.{field} to one of: {', '.join(choices)}."
        )


def require_range(
    config: ConfigDict, fields: Sequence[str], low: float, high: float = math.inf
) -> None:
    for field in fields:
        if not (low <= config[field] <= high and math.isfinite(config[field])):
            allowed = f"{low} or more" if high == math.inf else f"between {low} and {high}"
            raise UsageError(f"{field} is {config[field]}. Set --config.{field} to {allowed}.")


def shipped() -> dict[str, Path]:
    return {path.stem: path for folder in _SHIPPED for path in sorted(folder.glob("[!_]*.py"))}


def load(name: str) -> ConfigDict:
    """Runs `get_config()` of a file, or of the shipped config of that name."""
    path = Path(name) if Path(name).is_file() else shipped().get(name)
    if path is None:
        raise UsageError(f"config {name} is not a file, nor one of: {', '.join(shipped())}.")
    try:
        config = runpy.run_path(str(path)).get("get_config", lambda: None)()
    except Exception as error:  # It is the user's program, and may raise anything.
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
        place = f"{path}:{frames[-1].lineno}" if frames else path
        # ml_collections lists every field and value in its complaint about an unknown one.
        unknown = re.search(r'Key "(\w+)" does not exist', str(error))
        reason = f"no config field {unknown[1]!r}. --help lists them." if unknown else error
        raise UsageError(f"{place}: {reason}") from None
    if not isinstance(config, ConfigDict) or "family" not in config:
        raise UsageError(f"{path} needs a get_config() that edits a family's default_config().")
    return config.lock()


def as_json(config: ConfigDict) -> dict[str, Any]:
    return json.loads(json.dumps(config.to_dict()))


def from_json(defaults: ConfigDict, stored: dict[str, Any]) -> ConfigDict:
    """A stored config. Fields that were added since it was written keep their defaults."""
    for field, value in stored.items():
        defaults[field] = tuple(value) if isinstance(value, list) else value
    return defaults
