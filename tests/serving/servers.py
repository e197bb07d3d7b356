"""Starts a model server as deploy/ does, and compares predictions."""

import contextlib
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import requests
import yaml
from google.protobuf import text_format
from tensorflow_serving.config.model_server_config_pb2 import ModelServerConfig

ROOT = Path(__file__).parents[2]
DEPLOY = ROOT / "deploy"
STAND_IN = [sys.executable, str(Path(__file__).with_name("rest_server.py"))]


def service():
    return yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]["movetag"]


def compose_flags():
    return dict(flag.removeprefix("--").split("=") for flag in service()["command"])


def model_config():
    return text_format.Parse((DEPLOY / "models.config").read_text(), ModelServerConfig())


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextlib.contextmanager
def serve(command, base_paths, scratch):
    """Serves each name's folder of versions, and yields the address that the names go after."""
    [template] = model_config().model_config_list.config
    config = ModelServerConfig()
    for name, base_path in base_paths.items():
        template.name, template.base_path = name, str(base_path)
        config.model_config_list.config.append(template)
    (scratch / "models.config").write_text(text_format.MessageToString(config))
    flags = compose_flags() | {
        "port": free_port(),
        "rest_api_port": free_port(),
        "model_config_file": scratch / "models.config",
        "batching_parameters_file": DEPLOY / "batching.config",
    }
    url = f"http://127.0.0.1:{flags['rest_api_port']}/v1/models"
    log = scratch / "server.log"
    with log.open("w") as output:
        arguments = [f"--{name}={value}" for name, value in flags.items()]
        # Bazel keeps a script's own folder off the path, and the stand-in imports its neighbour.
        env = {**os.environ, "PYTHONSAFEPATH": ""}
        server = subprocess.Popen([*command, *arguments], stdout=output, stderr=output, env=env)
    try:
        deadline = time.monotonic() + 180
        while not all(is_available(f"{url}/{name}") for name in base_paths):
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield url
    finally:
        server.kill()
        server.wait()


def is_available(url):
    try:
        return "AVAILABLE" in requests.get(url, timeout=30).text
    except requests.ConnectionError:
        return False


def assert_same_predictions(found, expected):
    assert [p.sentences for p in found] == [p.sentences for p in expected]
    assert [p.labels for p in found] == [p.labels for p in expected]
    for ours, theirs in zip(found, expected, strict=True):
        np.testing.assert_allclose(ours.probabilities, theirs.probabilities, atol=1e-5, strict=True)
