"""The command lines of both families' `train` and `export`.

Whatever can be checked without TensorFlow is checked before it is imported.
"""

import importlib
import importlib.util
import logging
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

from absl import flags
from ml_collections import ConfigDict

from movetag import console
from movetag.errors import UsageError
from movetag.serving import store
from movetag.training import config as configs
from movetag.training import engine, splits
from movetag.training.workdir import Workdir

_DEFINE_BY_TYPE: dict[type, Callable[..., object]] = {
    bool: flags.DEFINE_bool,
    int: flags.DEFINE_integer,
    float: flags.DEFINE_float,
    str: flags.DEFINE_string,
}


def train_main(family: str, usage: str | None) -> NoReturn:
    def command(argv: Sequence[str]) -> int:
        train(*parse_training_flags(family, argv, usage))
        return 0

    console.run(command)


def export_main(family: str, usage: str | None) -> NoReturn:
    def command(argv: Sequence[str]) -> int:
        values = flags.FlagValues()
        flags.DEFINE_string("workdir", None, "The run's folder.", flag_values=values)
        _require(values, console.parse_flags(values, argv, usage), ["workdir"])
        workdir = Workdir(Path(values.workdir))
        config = stored_config(workdir)
        _require_family(config, family, "export")
        if not workdir.best.exists():
            raise UsageError(
                f"{workdir.path} has not finished an epoch. Resume its training first."
            )
        os.environ["KERAS_BACKEND"] = "tensorflow"
        from movetag.training import run

        print(run.export_best(config, workdir))
        return 0

    console.run(command)


def train(
    config: ConfigDict, data: str, folder: Path, hardware: engine.Hardware | None = None
) -> None:
    """Checks the request, then trains, exports and scores. `config` is left as it is."""
    config, workdir, hardware = (
        config.copy_and_resolve_references(),
        Workdir(folder),
        hardware or engine.Hardware(),
    )
    _check(config, data, workdir, hardware)
    os.environ["KERAS_BACKEND"] = hardware.backend
    trainer = engine.create(hardware)
    if not trainer.is_chief:
        logging.disable(logging.INFO)
    from movetag.training import run

    run.train(config, data, workdir, trainer)


def stored_config(workdir: Workdir) -> ConfigDict:
    stored = workdir.record()["config"]
    return configs.from_json(_default_config(stored["family"]), stored)


def parse_training_flags(
    family: str, argv: Sequence[str], usage: str | None
) -> tuple[ConfigDict, str, Path, engine.Hardware]:
    values = flags.FlagValues()
    for name, text in (
        ("config", f"A config file, or one of: {', '.join(configs.shipped())}."),
        ("data", "A folder with train, dev and test files, or a TFDS name such as pubmed_rct/20k."),
        ("workdir", "The folder for checkpoints, logs, metrics.json and the export."),
        ("tpu", "The TPU's name or address; on a TPU VM, local."),
    ):
        flags.DEFINE_string(name, "", text, flag_values=values)
    flags.DEFINE_list("devices", [], "Such as GPU:0,GPU:1; else all GPUs.", flag_values=values)
    for name, choices in (("strategy", engine.STRATEGIES), ("backend", engine.BACKENDS)):
        flags.DEFINE_enum(name, choices[0], choices, "", flag_values=values)
    for field, default in _default_config(family).items():
        if field == "labels":
            flags.DEFINE_list("config.labels", None, "NAME,NAME,…", flag_values=values)
        elif field not in ("family", "corpora"):
            kind = type(default)
            _DEFINE_BY_TYPE[kind](f"config.{field}", None, kind.__name__, flag_values=values)
    _require(values, console.parse_flags(values, argv, usage), ["config", "data", "workdir"])

    config = configs.load(values.config)
    _require_family(config, family, "train")
    for name in values:
        if name.startswith("config.") and (value := values[name].value) is not None:
            config[name.removeprefix("config.")] = (
                tuple(value) if isinstance(value, list) else value
            )
    hardware = engine.Hardware(values.strategy, tuple(values.devices), values.tpu, values.backend)
    return config, values.data, Path(values.workdir), hardware


def _default_config(family: str) -> ConfigDict:
    return importlib.import_module(f"{family}.config").default_config()


def _require(values: flags.FlagValues, arguments: Sequence[str], names: Sequence[str]) -> None:
    if arguments:
        raise UsageError(f"unexpected argument {arguments[0]!r}. Write flags as --name=value.")
    if missing := [f"--{name}" for name in names if not values[name].value]:
        raise UsageError(f"missing {' and '.join(missing)}. --help lists the flags.")


def _require_family(config: ConfigDict, family: str, binary: str) -> None:
    if config.family != family:
        raise UsageError(
            f"this is a {config.family} model. Use python -m {config.family}.{binary}."
        )


def _check(config: ConfigDict, data: str, workdir: Workdir, hardware: engine.Hardware) -> None:
    configs.check(config)
    importlib.import_module(f"{config.family}.config").check(config)
    splits.check_files(config, data)
    workdir.check(configs.as_json(config))
    for model in (config.init_from, "" if "://" in config.teacher else config.teacher):
        if model:
            store.find_export(model)
    if config.unlabelled and not Path(config.unlabelled).exists():
        raise UsageError(f"{config.unlabelled} does not exist. Correct --config.unlabelled.")
    if hardware.backend == "jax" and importlib.util.find_spec("jax") is None:
        raise UsageError("--backend=jax needs JAX. In the checkout, run: pip install '.[jax]'")
