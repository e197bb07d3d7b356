"""Loads a BERT checkpoint with its own vocabulary and casing."""

import dataclasses
import json
from pathlib import Path

import keras_hub
from keras_hub.src.utils import preset_utils

from movetag.errors import InputError, MovetagError, UsageError

_REMEDY = (
    "Set --config.backbone to a BERT: a keras-hub preset such as bert_base_en_uncased, a handle "
    "such as hf://google-bert/bert-base-uncased, or a folder with config.json, model.safetensors "
    "and vocab.txt."
)
_SPECIAL_TOKENS = ("[UNK]", "[CLS]", "[SEP]")


@dataclasses.dataclass(frozen=True)
class Checkpoint:
    backbone: keras_hub.models.BertBackbone
    vocabulary: list[str]
    lowercase: bool


def load(handle: str) -> Checkpoint:
    """Loads a keras-hub preset, an `hf://` handle, or a folder in either library's format."""
    if not ("://" in handle or handle in preset_utils.BUILTIN_PRESETS or Path(handle).is_dir()):
        raise UsageError(f"backbone {handle} is no preset, handle or folder. {_REMEDY}")
    try:
        config = json.loads(_read(handle, "config.json"))
        kind = config.get("model_type") or config.get("class_name")
        if kind not in ("bert", "BertBackbone"):
            raise UsageError(f"backbone {handle} is a {kind}, not a BERT. {_REMEDY}")
        if kind == "bert":
            vocabulary, lowercase = _transformers_vocabulary(handle)
        else:
            tokenizer = keras_hub.tokenizers.BertTokenizer.from_preset(handle)
            vocabulary, lowercase = list(tokenizer.get_vocabulary()), tokenizer.lowercase
        backbone = keras_hub.models.BertBackbone.from_preset(handle)
    except MovetagError:
        raise
    except Exception as error:  # Each hub's client has its own kinds, with no common base.
        reason = str(error).strip().partition("\n")[0]
        raise InputError(f"cannot load backbone {handle}: {reason}\n{_REMEDY}") from None
    if len(vocabulary) > backbone.vocabulary_size or not set(_SPECIAL_TOKENS) <= set(vocabulary):
        raise InputError(
            f"the vocabulary of backbone {handle} does not fit it: it must have at most "
            f"{backbone.vocabulary_size} entries, among them {', '.join(_SPECIAL_TOKENS)}."
        )
    return Checkpoint(backbone, vocabulary, lowercase)


def _read(handle: str, name: str) -> str:
    return Path(preset_utils.get_file(handle, name)).read_text(encoding="utf-8")


def _transformers_vocabulary(handle: str) -> tuple[list[str], bool]:
    vocabulary = _read(handle, "vocab.txt").removesuffix("\n").split("\n")
    try:
        return vocabulary, json.loads(_read(handle, "tokenizer_config.json"))["do_lower_case"]
    except (OSError, KeyError):
        # Google's small BERTs and SciBERT do not say. An uncased vocabulary has no "The".
        return vocabulary, not any(
            piece.isalpha() and piece.istitle() for piece in vocabulary if piece.isascii()
        )
