"""A stand-in for tensorflow_model_server, for tests: its REST API, on loopback only.

It takes the real server's flags and config files, answers the status and predict calls of
TF Serving's REST reference, and runs the newest version of each model with the C++ loader.
It merges no requests, but it does refuse one that is larger than `max_batch_size`.
"""

import argparse
import base64
import http.server
import json
import re
from pathlib import Path

import cpp_loader
import numpy as np
from google.protobuf import text_format
from tensorflow_serving.config.model_server_config_pb2 import ModelServerConfig

PATH = re.compile(r"/v1/models/([^/:]+)(?:/versions/(\d+))?(:predict)?")


class Refusal(Exception):
    """An HTTP status and a message."""


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        self.answer(self.status)

    def do_POST(self):
        self.body = self.rfile.read(int(self.headers["Content-Length"]))
        self.answer(self.predict)

    def answer(self, call):
        try:
            status, value = 200, call(*self.servable())
        except Refusal as refusal:
            status, value = refusal.args[0], {"error": refusal.args[1]}
        except cpp_loader.TensorFlowError as error:
            status, value = 400, {"error": str(error)}
        body = json.dumps(value, ensure_ascii=False, default=lambda array: array.tolist()).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def servable(self):
        match = PATH.fullmatch(self.path)
        if not match or bool(match[3]) != (self.command == "POST"):
            raise Refusal(400, f"Malformed request: {self.command} {self.path}")
        name, asked = match[1], match[2]
        version, model = self.server.models.get(name, (None, None))
        if model is None or (asked and int(asked) != version):
            wanted = f"Specific({name}, {asked})" if asked else f"Latest({name})"
            raise Refusal(404, f"Servable not found for request: {wanted}")
        return version, model

    def status(self, version, model):
        health = {"error_code": "OK", "error_message": ""}
        state = {"version": str(version), "state": "AVAILABLE", "status": health}
        return {"model_version_status": [state]}

    def predict(self, version, model):
        try:
            request = json.loads(self.body)
            [form] = request.keys() & {"instances", "inputs"}
            values = request[form]["text"] if isinstance(request[form], dict) else request[form]
            rows = [to_bytes(value) for value in values]
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise Refusal(400, f"Not a predict request: {error!r}") from None
        signature = request.get("signature_name") or "serving_default"
        if signature not in model.signatures:
            raise Refusal(400, f'Serving signature name: "{signature}" not found in signature def')
        if not rows:
            raise Refusal(400, f"No values in '{form}' array")
        if len(rows) > (limit := self.server.max_batch_size):
            raise Refusal(
                400, f"Task size {len(rows)} is larger than maximum input batch size {limit}"
            )
        outputs = model.run(signature, rows)
        if any(np.shape(output)[:1] != (len(rows),) for output in outputs.values()):
            raise Refusal(400, "An output's first dimension is not the batch")
        if form == "inputs":
            return {"outputs": outputs}
        return {"predictions": [{k: v[i] for k, v in outputs.items()} for i in range(len(rows))]}

    def log_message(self, *_):
        pass


def to_bytes(value):
    if isinstance(value, dict):
        return base64.b64decode(value["b64"]) if "b64" in value else to_bytes(value["text"])
    return value.encode()


def load_newest(base_path):
    version = max(int(path.name) for path in Path(base_path).iterdir() if path.name.isdecimal())
    return version, cpp_loader.SavedModel(Path(base_path, str(version)))


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--rest_api_port", type=int, required=True)
    parser.add_argument("--model_config_file", type=Path, required=True)
    parser.add_argument("--batching_parameters_file", type=Path, required=True)
    flags, _ = parser.parse_known_args()
    config = text_format.Parse(flags.model_config_file.read_text(), ModelServerConfig())
    models = {model.name: load_newest(model.base_path) for model in config.model_config_list.config}
    batching = flags.batching_parameters_file.read_text()
    server = http.server.ThreadingHTTPServer(("127.0.0.1", flags.rest_api_port), Handler)
    server.models = models
    server.max_batch_size = int(re.search(r"(?m)^max_batch_size \{ value: (\d+)", batching)[1])
    server.serve_forever()


if __name__ == "__main__":
    main()
