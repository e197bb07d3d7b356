"""The files in deploy/, the warm-up requests, and the examples in docs/serving.md."""

import json
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
import pytest
import tensorflow as tf
import tensorflow_text  # noqa: F401  (registers the ops that an export uses)
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory, text_format
from google.protobuf.wrappers_pb2 import Int64Value
from tensorflow_serving.apis import predict_pb2, prediction_log_pb2, prediction_service_pb2_grpc

from movetag.serving import client, contract, store, warmup
from tests.serving import servers

DOCS = (servers.ROOT / "docs" / "serving.md").read_text(encoding="utf-8")


def example(language, containing):
    blocks = re.findall(rf"(?ms)^```{language}\n(.*?)^```", DOCS)
    [block] = [block for block in blocks if containing in block]
    return block


def batching_parameters():
    """An empty message. tensorflow-serving-api lacks session_bundle_config.proto, so this declares
    the first four fields of its BatchingParameters: any other field fails to parse."""
    file = descriptor_pb2.FileDescriptorProto(
        name="batching.proto", package="stand_in", dependency=[Int64Value.DESCRIPTOR.file.name]
    )
    message = file.message_type.add(name="BatchingParameters")
    names = ("max_batch_size", "batch_timeout_micros", "max_enqueued_batches", "num_batch_threads")
    for number, name in enumerate(names, 1):
        message.field.add(name=name, number=number, type_name=".google.protobuf.Int64Value")
    added = descriptor_pool.Default().AddSerializedFile(file.SerializeToString())
    return message_factory.GetMessageClass(added.message_types_by_name[message.name])()


@pytest.fixture(scope="module")
def signatures(exports):
    loaded = tf.saved_model.load(exports["bigru_paper"])
    yield loaded.signatures


def test_compose_mounts_what_the_flags_and_configs_name():
    mounts = {}
    for volume in servers.service()["volumes"]:
        source, target, mode = re.sub(r"\$\{\w+:-(.*?)\}", r"\1", volume).split(":")
        mounts[target] = Path(os.path.normpath(servers.DEPLOY / source))
        assert mode == "ro"
    flags = servers.compose_flags()
    [model] = servers.model_config().model_config_list.config
    assert mounts[flags["model_config_file"]] == servers.DEPLOY / "models.config"
    assert mounts[flags["batching_parameters_file"]] == servers.DEPLOY / "batching.config"
    assert mounts[model.base_path] == store.BUNDLED
    assert f"localhost:{flags['rest_api_port']}/v1/models/{model.name}" in DOCS


def test_compose_pins_the_image_and_opens_only_loopback():
    service, flags = servers.service(), servers.compose_flags()
    assert re.fullmatch(r"tensorflow/serving:2\.\d+\.\d+", service["image"])
    assert service["image"] in DOCS
    ports = (flags["port"], flags["rest_api_port"])
    assert service["ports"] == [f"127.0.0.1:{port}:{port}" for port in ports]


def test_the_batching_config_takes_the_clients_requests():
    text = (servers.DEPLOY / "batching.config").read_text()
    parameters = text_format.Parse(text, batching_parameters())
    assert parameters.max_batch_size.value >= client.ROWS_PER_REQUEST
    assert parameters.num_batch_threads.value >= 1


def test_warm_up_runs_each_signature_on_several_sentences(exports, signatures):
    counts = {}
    path = exports["bigru_paper"] / "assets.extra" / "tf_serving_warmup_requests"
    assert path == exports["bigru_paper"] / warmup.WARMUP
    for record in tf.data.TFRecordDataset(str(path)).as_numpy_iterator():
        request = prediction_log_pb2.PredictionLog.FromString(record).predict_log.request
        name = request.model_spec.signature_name
        inputs = {key: tf.constant(tf.make_ndarray(value)) for key, value in request.inputs.items()}
        counts[name] = signatures[name](**inputs)["count"].numpy().tolist()
    assert counts == {contract.RAW_SIGNATURE: [5], contract.SENTENCES_SIGNATURE: [5]}


def test_the_grpc_example(signatures, capsys):
    class Service(prediction_service_pb2_grpc.PredictionServiceServicer):
        def Predict(self, request, context):
            assert request.model_spec.name == "movetag"
            text = tf.constant(tf.make_ndarray(request.inputs["text"]))
            outputs = signatures[request.model_spec.signature_name](text=text)
            protos = {key: tf.make_tensor_proto(value.numpy()) for key, value in outputs.items()}
            return predict_pb2.PredictResponse(outputs=protos)

    server = grpc.server(ThreadPoolExecutor(1))
    prediction_service_pb2_grpc.add_PredictionServiceServicer_to_server(Service(), server)
    address = f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
    server.start()
    try:
        exec(example("py", "grpc").replace("localhost:8500", address), {})
    finally:
        server.stop(None)
    assert re.fullmatch(r"([A-Z]+ [A-Z].*\.\n){3}", capsys.readouterr().out)


@pytest.fixture(scope="module")
def served(exports, tmp_path_factory):
    """Points an example at the stand-in server."""
    base_paths = {"movetag": exports["bigru_paper"].parent}
    with servers.serve(servers.STAND_IN, base_paths, tmp_path_factory.mktemp("server")) as url:
        yield lambda code: code.replace("http://localhost:8501/v1/models", url)


def shell(script):
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    environment = {**os.environ, "PATH": path}
    return subprocess.check_output(["sh", "-ec", script], env=environment, text=True)


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not on PATH")
def test_the_curl_example(served):
    [row] = json.loads(shell(served(example("bash", "curl"))))["predictions"]
    assert row["count"] == len(row["labels"]) == 3


def test_the_command_line_example(served):
    [line] = shell(served(example("bash", "movetag predict"))).splitlines()
    assert len(json.loads(line)["sentences"]) == 3


def test_the_python_example(served, capsys):
    exec(served(example("py", "RemoteModel")), {})
    assert re.fullmatch(r"([A-Z]+ [A-Z].*\.\n){3}", capsys.readouterr().out)
