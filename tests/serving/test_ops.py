"""What TF Serving asks of an export's graph."""

import re
from pathlib import Path

import pytest
import tensorflow as tf
from tensorflow.core.protobuf.saved_model_pb2 import SavedModel

from movetag.serving import contract, store
from tests import tiny

OP_LIST = Path(__file__).with_name("serving_ops.txt")
SERVING_OPS = set(re.sub("#.*", "", OP_LIST.read_text()).split())


def meta_graph(folder):
    [graph] = SavedModel.FromString((folder / "saved_model.pb").read_bytes()).meta_graphs
    return graph


def nodes(graph):
    functions = graph.graph_def.library.function
    return [*graph.graph_def.node, *(node for function in functions for node in function.node_def)]


def missing_ops(graph):
    return {node.op for node in nodes(graph)} - SERVING_OPS


@pytest.fixture(scope="module", params=[*tiny.VARIANTS, "bundled"])
def graph(request, exports):
    variant = request.param
    return meta_graph(store.find_export(None) if variant == "bundled" else exports[variant])


def test_every_op_is_in_tf_serving(graph):
    assert missing_ops(graph) == set()


def test_no_op_needs_an_accelerator_or_xla(graph):
    assert not [node.name for node in nodes(graph) if re.search("GPU|TPU", node.device)]
    functions = graph.graph_def.library.function
    assert not [f.signature.name for f in functions if f.attr["_XlaMustCompile"].b]


@pytest.mark.parametrize("name", [contract.RAW_SIGNATURE, contract.SENTENCES_SIGNATURE])
def test_every_input_and_output_starts_with_the_batch(graph, name):
    def described(tensors):
        assert {info.tensor_shape.dim[0].size for info in tensors.values()} == {-1}
        return {key: (info.dtype, len(info.tensor_shape.dim)) for key, info in tensors.items()}

    assert described(graph.signature_def[name].inputs) == {"text": (tf.string, 1)}
    assert described(graph.signature_def[name].outputs) == {
        "sentences": (tf.string, 2),
        "labels": (tf.string, 2),
        "probabilities": (tf.float32, 3),
        "count": (tf.int32, 1),
        "label_names": (tf.string, 2),
    }


def test_an_op_that_the_server_lacks_is_found(tmp_path):
    module = tf.Module()
    module.call = tf.function(
        lambda x: tf.py_function(abs, [x], tf.float32), input_signature=[tf.TensorSpec([None])]
    )
    tf.saved_model.save(module, tmp_path)
    assert missing_ops(meta_graph(tmp_path)) == {"EagerPyFunc"}
