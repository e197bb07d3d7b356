"""Labels each sentence of a scientific abstract with its move.

    tagger = movetag.load()
    for result in tagger.pipe(movetag.read("export.ris")):
        print(result.id, [sentence.label for sentence in result.sentences])

The names in `__all__` are the public interface. Importing them does not import TensorFlow.
"""

from movetag.errors import InputError, MovetagError, UsageError
from movetag.readers.inputs import read
from movetag.records import Record, Result, Sentence
from movetag.tagger import Tagger, load

__all__ = [
    "InputError",
    "MovetagError",
    "Record",
    "Result",
    "Sentence",
    "Tagger",
    "UsageError",
    "load",
    "read",
]
