"""What `--data` may name: a folder of splits or a TFDS dataset."""

from pathlib import Path

from movetag.data.corpus import Abstract, read_corpus, split_file
from movetag.errors import UsageError

_TFDS_NAME = "pubmed_rct"


def locate(data: str, split: str) -> Path | None:
    """The file that holds a split, or None for a TFDS dataset. Reads nothing."""
    folder = Path(data)
    if not folder.is_dir():
        if data.partition("/")[0] == _TFDS_NAME:
            return None
        problem = "is not a folder" if folder.exists() else "does not exist"
        raise UsageError(
            f"corpus {data} {problem}. Give a folder with train, dev and test files, or a "
            f"TFDS name such as {_TFDS_NAME}/20k."
        )
    path = split_file(folder, split)
    if path is None:
        raise UsageError(f"{folder} has no {split} split. Add {split}.txt or {split}.jsonl.")
    return path


def load_split(data: str, split: str) -> list[Abstract]:
    if path := locate(data, split):
        return read_corpus(path)
    from movetag.data import pubmed_rct  # imports TensorFlow

    return pubmed_rct.load_split(data, split)
