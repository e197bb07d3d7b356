"""From flags to a tf.distribute strategy. A device that is asked for and absent is an error."""

import json
import os
import re

import tensorflow as tf

from movetag.errors import UsageError
from movetag.training.engine import Hardware


def make_strategy(hardware: Hardware) -> tf.distribute.Strategy:
    name = hardware.strategy
    if name == "auto" and hardware.tpu:
        name = "tpu"
    elif name == "auto" and os.environ.get("TF_CONFIG"):
        name = "multi_worker"
    if hardware.tpu and name != "tpu":
        raise UsageError(f"--tpu does not go with --strategy={name}. Leave one of them out.")
    if hardware.devices and name in ("tpu", "multi_worker"):
        raise UsageError(f"the {name} strategy uses every device it finds. Leave --devices out.")
    if name == "tpu":
        return _tpu(hardware.tpu)
    if name == "multi_worker":
        return _multi_worker()
    devices = _devices(hardware.devices) or _names("GPU")
    if name == "mirrored" and not devices:
        raise UsageError(
            "--strategy=mirrored found no GPU. Use --strategy=auto, or --devices=CPU:0,CPU:1 for "
            "replicas on the CPU."
        )
    if name == "one_device" and len(hardware.devices) > 1:
        raise UsageError("--strategy=one_device takes one of --devices. Use --strategy=mirrored.")
    if name == "mirrored" or (name == "auto" and len(devices) > 1):
        return tf.distribute.MirroredStrategy(devices)
    return tf.distribute.OneDeviceStrategy(devices[0] if devices else "/device:CPU:0")


def _names(kind: str) -> list[str]:
    return [device.name for device in tf.config.list_logical_devices(kind)]


def _devices(asked: tuple[str, ...]) -> list[str]:
    names = [f"/device:{name.upper()}" for name in asked]
    if len(set(names)) < len(names):
        raise UsageError(f"--devices={','.join(asked)} repeats a device. List each once.")
    cpus = sum(bool(re.fullmatch(r"/device:CPU:\d+", name)) for name in names)
    if cpus > 1:
        tf.config.set_logical_device_configuration(
            tf.config.list_physical_devices("CPU")[0],
            [tf.config.LogicalDeviceConfiguration()] * cpus,
        )
    present = _names("CPU") + _names("GPU")
    for given, name in zip(asked, names, strict=True):
        if name not in present:
            found = ", ".join(device.removeprefix("/device:") for device in present)
            raise UsageError(f"there is no device {given}. Set --devices from: {found}.")
    return names


def _multi_worker() -> tf.distribute.Strategy:
    try:
        settings = json.loads(os.environ["TF_CONFIG"])
        settings["cluster"][settings["task"]["type"]][int(settings["task"]["index"])]
    except (LookupError, TypeError, ValueError):
        raise UsageError(
            "multi-worker training needs TF_CONFIG to list the workers and name this one, as in "
            '{"cluster": {"worker": ["a:2222", "b:2222"]}, "task": {"type": "worker", "index": 0}}.'
        ) from None
    return tf.distribute.MultiWorkerMirroredStrategy()


def _tpu(name: str) -> tf.distribute.Strategy:
    if not name:
        raise UsageError("--strategy=tpu needs --tpu=NAME. On a TPU VM, use --tpu=local.")
    try:
        resolver = tf.distribute.cluster_resolver.TPUClusterResolver(tpu=name)
        tf.config.experimental_connect_to_cluster(resolver)
        tf.tpu.experimental.initialize_tpu_system(resolver)
        return tf.distribute.TPUStrategy(resolver)
    except (ImportError, OSError, RuntimeError, ValueError, tf.errors.OpError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise UsageError(
            f"cannot use TPU {name}: {reason}\nCheck the name and that this TensorFlow supports "
            "TPUs, or use --backend=jax."
        ) from None
