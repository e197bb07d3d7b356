"""Runs a SavedModel with the C++ loader that TF Serving uses, through TensorFlow's C API.

    echo '["One abstract."]' | python cpp_loader.py VERSION_FOLDER SIGNATURE...

It imports neither movetag nor TensorFlow's Python package: it only finds their libraries in
the installed wheels. Put other wheels on PYTHONPATH to try another release.
"""

import ctypes
import functools
import importlib.util
import json
import math
import sys
from ctypes import POINTER, c_char_p, c_int, c_int64, c_size_t, c_void_p
from pathlib import Path

import numpy as np
from google.protobuf.empty_pb2 import Empty
from google.protobuf.unknown_fields import UnknownFieldSet

STRING, STRING_SIZE = 7, 24  # TF_STRING, and sizeof(TF_TString)
NUMBERS = {1: np.float32, 3: np.int32}


class Buffer(ctypes.Structure):
    _fields_ = [("data", c_void_p), ("length", c_size_t), ("deallocator", c_void_p)]


class Port(ctypes.Structure):
    _fields_ = [("operation", c_void_p), ("index", c_int)]


P = c_void_p
PROTOTYPES = {  # the result, then the arguments
    "TF_NewStatus": [P],
    "TF_DeleteStatus": [None, P],
    "TF_GetCode": [c_int, P],
    "TF_Message": [c_char_p, P],
    "TF_NewGraph": [P],
    "TF_NewBuffer": [POINTER(Buffer)],
    "TF_NewSessionOptions": [P],
    "TF_LoadLibrary": [P, c_char_p, P],
    "TF_LoadSessionFromSavedModel": [P, P, P, c_char_p, P, c_int, P, P, P],
    "TF_GraphOperationByName": [P, P, c_char_p],
    "TF_SessionRun": [None, P, P, P, P, c_int, P, P, c_int, P, c_int, P, P],
    "TF_AllocateTensor": [P, c_int, P, c_int, c_size_t],
    "TF_DeleteTensor": [None, P],
    "TF_TensorData": [P, P],
    "TF_TensorType": [c_int, P],
    "TF_TensorByteSize": [c_size_t, P],
    "TF_NumDims": [c_int, P],
    "TF_Dim": [c_int64, P, c_int],
    "TF_StringInit": [None, P],
    "TF_StringCopy": [None, P, c_char_p, c_size_t],
    "TF_StringDealloc": [None, P],
    "TF_StringGetDataPointer": [P, P],
    "TF_StringGetSize": [c_size_t, P],
}


class TensorFlowError(Exception):
    pass


def wheel(package):
    return Path(importlib.util.find_spec(package).origin).parent


@functools.cache
def api():
    ctypes.CDLL(wheel("tensorflow") / "libtensorflow_framework.so.2", ctypes.RTLD_GLOBAL)
    library = ctypes.CDLL(wheel("tensorflow") / "libtensorflow_cc.so.2", ctypes.RTLD_GLOBAL)
    for name, (result, *arguments) in PROTOTYPES.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments
    return library


def checked(function, *arguments):
    """Calls a function whose last argument is a status."""
    status = api().TF_NewStatus()
    try:
        result = function(*arguments, status)
        if api().TF_GetCode(status):
            raise TensorFlowError(api().TF_Message(status).decode(errors="replace"))
        return result
    finally:
        api().TF_DeleteStatus(status)


@functools.cache
def load_text_ops():
    for path in sorted((wheel("tensorflow_text") / "python" / "ops").glob("_*.so")):
        checked(api().TF_LoadLibrary, bytes(path))


def fields(message, number):
    """The values of one field of a serialised protocol buffer."""
    found = UnknownFieldSet(Empty.FromString(message))
    return [field.data for field in found if field.field_number == number]


def mapping(message, number):
    return {fields(item, 1)[0].decode(): fields(item, 2)[0] for item in fields(message, number)}


class SavedModel:
    def __init__(self, folder):
        tf = api()
        load_text_ops()
        self._graph, meta = tf.TF_NewGraph(), tf.TF_NewBuffer()
        options, tags = tf.TF_NewSessionOptions(), (c_char_p * 1)(b"serve")
        arguments = options, None, bytes(Path(folder)), tags, 1, self._graph, meta
        self._session = checked(tf.TF_LoadSessionFromSavedModel, *arguments)
        meta_graph = ctypes.string_at(meta.contents.data, meta.contents.length)
        self.signatures = mapping(meta_graph, 5)  # MetaGraphDef.signature_def

    def run(self, signature, rows):
        """Feeds a list of bytes to the input `text`. Returns an array for each output."""
        tf = api()
        inputs, outputs = (self._ports(self.signatures[signature], number) for number in (1, 2))
        size = STRING_SIZE * len(rows)
        text = tf.TF_AllocateTensor(STRING, (c_int64 * 1)(len(rows)), 1, size)
        cells = [tf.TF_TensorData(text) + offset for offset in range(0, size, STRING_SIZE)]
        for cell, row in zip(cells, rows, strict=True):
            tf.TF_StringInit(cell)
            tf.TF_StringCopy(cell, row, len(row))
        results = (P * len(outputs))()
        feed = (Port * 1)(inputs["text"]), (P * 1)(text), 1
        fetch = (Port * len(outputs))(*outputs.values()), results, len(outputs)
        try:
            checked(tf.TF_SessionRun, self._session, None, *feed, *fetch, None, 0, None)
            return dict(zip(outputs, map(to_array, results), strict=True))
        finally:
            for cell in cells:
                tf.TF_StringDealloc(cell)
            for tensor in filter(None, [text, *results]):
                tf.TF_DeleteTensor(tensor)

    def _ports(self, signature, number):
        """The tensors of SignatureDef.inputs (field 1) or SignatureDef.outputs (field 2)."""
        ports = {}
        for key, info in mapping(signature, number).items():
            name, _, index = fields(info, 1)[0].rpartition(b":")
            ports[key] = Port(api().TF_GraphOperationByName(self._graph, name), int(index))
        return ports


def to_array(tensor):
    tf = api()
    shape = [tf.TF_Dim(tensor, axis) for axis in range(tf.TF_NumDims(tensor))]
    data, kind = tf.TF_TensorData(tensor), tf.TF_TensorType(tensor)
    if kind != STRING:
        content = ctypes.string_at(data, tf.TF_TensorByteSize(tensor))
        return np.frombuffer(content, NUMBERS[kind]).reshape(shape)
    cells = (data + STRING_SIZE * index for index in range(math.prod(shape)))
    strings = [
        ctypes.string_at(tf.TF_StringGetDataPointer(cell), tf.TF_StringGetSize(cell)).decode()
        for cell in cells
    ]
    return np.array(strings, object).reshape(shape)


def main(folder, *signatures):
    rows = [row.encode(errors="surrogateescape") for row in json.load(sys.stdin)]
    model = SavedModel(folder)
    results = {signature: model.run(signature, rows) for signature in signatures}
    json.dump(results, sys.stdout, default=np.ndarray.tolist)


if __name__ == "__main__":
    main(*sys.argv[1:])
