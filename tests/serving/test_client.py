import http.server
import json
import shutil
import subprocess
import sys
import threading

import pytest
import requests

from movetag.errors import InputError, UsageError
from movetag.serving import contract
from movetag.serving.client import RemoteModel
from movetag.serving.loading import open_model
from tests.serving import servers
from tests.tiny import FAMILIES

TEXTS = [
    'Falls are common. We gave 5\xa0µg of "drug\\A" to 40 adults. Pain fell.\n\nIt works 😀',
    "",
    '{"b64": "QQ=="}',
    "A lone \ud800 surrogate and a \0 byte. Both are kept apart.",
    "x" * (contract.MAX_BYTES + 1),
    "It fell.\n" * (contract.MAX_SENTENCES + 1),
    *(f"We enrolled {number} adults. " * (1 + number % 3) for number in range(64)),
]


@pytest.fixture(scope="module", params=["stand-in", "tensorflow_model_server"])
def url(request, exports, tmp_path_factory):
    command = servers.STAND_IN if request.param == "stand-in" else [request.param]
    if not shutil.which(command[0]):
        pytest.skip("tensorflow_model_server is not on PATH")
    base_paths = {name: exports[name].parent for name in FAMILIES}
    with servers.serve(command, base_paths, tmp_path_factory.mktemp("server")) as address:
        yield address


@pytest.mark.parametrize("family", FAMILIES)
def test_local_and_served_predictions_are_equal(url, exports, family):
    local, served = open_model(exports[family]), open_model(f"{url}/{family}")
    assert served.labels == local.labels
    predictions = served.label_text(TEXTS)
    assert [len(p.sentences) for p in predictions[:8]] == [4, 0, 1, 2, 0, 0, 1, 2]
    servers.assert_same_predictions(predictions, local.label_text(TEXTS))
    split = [["It fell. It rose.", "We\nstopped."], [], ["Why"]]
    servers.assert_same_predictions(served.label_sentences(split), local.label_sentences(split))
    assert served.label_text([]) == []


def test_a_version_can_be_named(url, exports):
    version = int(exports["bigru_paper"].name)
    [prediction] = open_model(f"{url}/bigru_paper/versions/{version}").label_text(["It fell."])
    assert prediction.sentences == ["It fell."]
    with pytest.raises(InputError, match="answered 404: Servable not found"):
        open_model(f"{url}/bigru_paper/versions/{version + 1}")
    with pytest.raises(InputError, match=r"answered 404: Servable not found.*Latest\(other\)"):
        open_model(f"{url}/other")


def test_the_server_refuses_as_many_rows_as_the_client_can_label(url):
    response = requests.post(f"{url}/bigru_paper:predict", json={"instances": ["A."] * len(TEXTS)})
    assert response.status_code == 400
    assert "larger than maximum" in response.json()["error"]


def test_the_client_imports_no_tensorflow(url):
    code = (
        "import sys; from movetag.serving.loading import open_model;"
        "[result] = open_model(sys.argv[1]).label_text(['Hi.']);"
        "print(result.sentences, 'tensorflow' in sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", code, f"{url}/msm_paper"], text=True)
    assert output == "['Hi.'] False\n"


def answer(label_names=("A", "B")):
    """One row, padded for the sake of somebody else's longer abstract."""
    row = {"sentences": ["Hi.", ""], "labels": ["B", ""], "probabilities": [[0.25, 0.75], [0, 0]]}
    return 200, json.dumps({"predictions": [{**row, "count": 1, "label_names": label_names}]})


BUSY = 503, '{"error": "The batch scheduling queue is full"}'
SILENCE, HANG_UP = "silence", "hang up"


@pytest.fixture
def scripted():
    """A server that gives `replies` in turn, and keeps the `requests`."""
    finished = threading.Event()

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            reply = server.replies.pop(0)
            if reply == SILENCE:
                finished.wait()
            elif reply != HANG_UP:
                self.send_response(reply[0])
                self.end_headers()
                self.wfile.write(reply[1].encode())

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}/v1/models/m"
        server.replies, server.requests = [], []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        finished.set()
        server.shutdown()


def test_a_passing_failure_is_retried_and_padding_is_dropped(scripted):
    scripted.replies += [answer(), BUSY, HANG_UP, answer()]
    [prediction] = RemoteModel(scripted.url).label_text(["Hi."])
    assert (prediction.sentences, prediction.labels) == (["Hi."], ["B"])
    assert prediction.probabilities.tolist() == [[0.25, 0.75]]
    assert (
        scripted.requests[1:] == [{"signature_name": "serving_default", "instances": ["Hi."]}] * 3
    )


@pytest.mark.parametrize(
    ("reply", "tries", "message"),
    [
        (BUSY, 3, "answered 503: The batch scheduling queue is full"),
        ((400, '{"error": "Op type not registered"}'), 1, "answered 400: Op type not registered"),
        ((500, "<h1>Proxy\nerror</h1>"), 1, "answered 500: '<h1>Proxy error</h1>'"),
        ((200, "<p>Welcome</p>"), 1, "did not answer as a movetag export does: '<p>Welcome"),
        ((200, '{"predictions": [0.5]}'), 1, "did not answer as a movetag export"),
        ((200, '{"predictions": []}'), 1, "did not answer as a movetag export"),
        (HANG_UP, 2, "no answer from .*closed connection"),
    ],
)
def test_a_lasting_failure_ends_with_the_servers_words(scripted, reply, tries, message):
    scripted.replies += [reply] * 5
    with pytest.raises(InputError, match=message):
        RemoteModel(scripted.url, retries=2)
    assert len(scripted.requests) == tries


def test_a_silent_server_times_out(scripted):
    scripted.replies += [SILENCE] * 2
    with pytest.raises(InputError, match="timed out"):
        RemoteModel(scripted.url, timeout=0.2)


def test_a_server_that_has_stopped_is_named(scripted):
    scripted.shutdown()
    scripted.server_close()
    with pytest.raises(InputError, match=f"no answer from {scripted.url}: .*refused.*REST port"):
        RemoteModel(scripted.url, retries=1)


def test_new_labels_in_the_middle_of_a_run_are_refused(scripted):
    scripted.replies += [answer(), answer(("B", "A"))]
    with pytest.raises(InputError, match="other labels.*/versions/N"):
        RemoteModel(scripted.url).label_text(["Hi."])


def test_a_row_past_the_size_limit_is_not_uploaded(scripted):
    scripted.replies += [answer()] * 3
    model = RemoteModel(f"{scripted.url}:predict")
    largest = "é" * (contract.MAX_BYTES // 2)
    model.label_text([largest])
    model.label_text([largest + "."])
    assert [request["instances"] for request in scripted.requests[1:]] == [[largest], [""]]


@pytest.mark.parametrize("path", ["", "/v1/models", "/v1/models/m/versions/new", "/v1/models/m?x"])
def test_a_wrong_address_is_refused_unasked(scripted, path):
    with pytest.raises(UsageError, match="http://HOST:8501/v1/models/NAME"):
        open_model(f"http://127.0.0.1:{scripted.server_port}{path}")
    assert not scripted.requests
