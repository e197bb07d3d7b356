"""PubMed RCT (Dernoncourt and Lee, 2017) as a TensorFlow Datasets builder.

    builder = PubmedRct(config="20k_cleaned")
    builder.download_and_prepare()

Nothing is downloaded if TFDS's manual folder holds the corpus's own folder, such as
`PubMed_20k_RCT`. A clone of the corpus's repository will do as the manual folder:

    builder.download_and_prepare(download_config=tfds.download.DownloadConfig(manual_dir=CLONE))
"""

import contextlib
import dataclasses
import hashlib
import lzma
import os
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import py7zr
import requests
import tensorflow_datasets as tfds

from movetag.data import corpus
from movetag.errors import InputError, UsageError

_HOMEPAGE = "https://github.com/Franck-Dernoncourt/pubmed-rct"
_FILES_URL = "https://raw.githubusercontent.com/Franck-Dernoncourt/pubmed-rct/master"
_LABELS = ("BACKGROUND", "OBJECTIVE", "METHODS", "RESULTS", "CONCLUSIONS")
_SPLITS = ("train", "dev", "test")
_AT = "_numbers_replaced_with_at_sign"

# What `git hash-object` prints for each file.
_BLOB_IDS = {
    "PubMed_20k_RCT/train.txt": "8f547ea68f9842212d048cf65b2406ccd7b15aec",
    "PubMed_20k_RCT/dev.txt": "30b4dabf34ef8a47d19363e86f5cb1308222c43d",
    "PubMed_20k_RCT/test.txt": "2ac90c4152acdee850f4399def042831fe8c451f",
    f"PubMed_20k_RCT{_AT}/train.txt": "e18c57ad8d5881acd5cbd05feed7320e2131220b",
    f"PubMed_20k_RCT{_AT}/dev.txt": "8741c30cdc7972092eea9e3849529cd3b731557b",
    f"PubMed_20k_RCT{_AT}/test.txt": "8d0bbd483b1d4700c7da58c4caf56a588eb71a89",
}
_ARCHIVE_ERRORS = (zipfile.BadZipFile, py7zr.exceptions.ArchiveError, lzma.LZMAError, zlib.error)


@dataclasses.dataclass(eq=False, kw_only=True)
class PubmedRctConfig(tfds.core.BuilderConfig):
    folder: str
    train_file: str
    cleaned: bool

    def file_name(self, split: str) -> str:
        return self.train_file if split == "train" else f"{split}.txt"


def _config(size: str, at: bool, cleaned: bool) -> PubmedRctConfig:
    return PubmedRctConfig(
        name=size + "_at" * at + "_cleaned" * cleaned,
        description=f"PubMed {size} RCT{', numbers as @' * at}{', no closing lines' * cleaned}.",
        folder=f"PubMed_{size}_RCT{_AT * at}",
        train_file="train.txt" if size == "20k" else "train.zip" if at else "train.7z",
        cleaned=cleaned,
    )


class PubmedRct(tfds.core.GeneratorBasedBuilder):
    """Abstracts of randomised trials, in file order, with one label per sentence."""

    VERSION = tfds.core.Version("1.0.0")
    BUILDER_CONFIGS = [
        _config(size, at, cleaned)
        for size in ("20k", "200k")
        for cleaned in (False, True)
        for at in (False, True)
    ]
    MANUAL_DOWNLOAD_INSTRUCTIONS = f"Optional. Folders from {_HOMEPAGE} are not downloaded again."
    # TFDS would find this with importlib_resources, a package that it does not install.
    code_path = tfds.core.Path(__file__)

    def _info(self) -> tfds.core.DatasetInfo:
        features = {
            "id": tfds.features.Text(),
            "sentences": tfds.features.Sequence(tfds.features.Text()),
            "labels": tfds.features.Sequence(tfds.features.ClassLabel(names=_LABELS)),
        }
        return tfds.core.DatasetInfo(
            builder=self,
            description="Pre-tokenised abstracts of trials, labelled by their authors' headings.",
            features=tfds.features.FeaturesDict(features),
            homepage=_HOMEPAGE,
            disable_shuffling=True,
        )

    def _split_generators(self, dl_manager: tfds.download.DownloadManager) -> dict[str, Any]:
        config = self.builder_config
        folder = _local_folder(dl_manager, config)
        paths = {
            split: _local_file(folder, config, split)
            if folder
            else _download(dl_manager, config, split)
            for split in _SPLITS
        }
        return {split: self._generate_examples(path) for split, path in paths.items()}

    def _generate_examples(self, path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
        with _unpacked(path) as text_file:
            for index, abstract in enumerate(corpus.stream_corpus(text_file)):
                if unknown := set(abstract.labels) - set(_LABELS):
                    raise InputError(
                        f"{abstract.place}: PubMed RCT has no label {min(unknown)!r}. "
                        "For another corpus, give its folder as --data."
                    )
                if self.builder_config.cleaned:
                    abstract = corpus.without_closing_lines(abstract)
                if abstract.sentences:
                    sentences, labels = list(abstract.sentences), list(abstract.labels)
                    yield index, {"id": abstract.id, "sentences": sentences, "labels": labels}


def load_split(
    name: str, split: str, manual_dir: str | os.PathLike[str] | None = None
) -> list[corpus.Abstract]:
    """One split of a name such as "pubmed_rct/20k", prepared under TFDS_DATA_DIR on first use."""
    configs = {f"{PubmedRct.name}/{config.name}": config for config in PubmedRct.BUILDER_CONFIGS}
    if name not in configs:
        raise UsageError(f"no corpus is named {name!r}. The names are {', '.join(configs)}.")
    if split not in _SPLITS:
        raise UsageError(f"{name} has no split {split!r}. The splits are {', '.join(_SPLITS)}.")
    builder = PubmedRct(config=configs[name])
    download = tfds.download.DownloadConfig(manual_dir=manual_dir, try_download_gcs=False)
    with contextlib.redirect_stdout(sys.stderr):  # TFDS prints its progress.
        builder.download_and_prepare(download_config=download)
    dataset = builder.as_dataset(split, read_config=tfds.ReadConfig(try_autocache=False))
    return [
        corpus.Abstract(
            id=example["id"].decode(),
            sentences=tuple(sentence.decode() for sentence in example["sentences"]),
            labels=tuple(_LABELS[label] for label in example["labels"]),
            place=f"{name} {split}, abstract {example['id'].decode()}",
        )
        for example in dataset.as_numpy_iterator()
    ]


def _local_folder(manager: tfds.download.DownloadManager, config: PubmedRctConfig) -> Path | None:
    try:
        manual = Path(manager.manual_dir)
    except AssertionError:  # How TFDS says that the folder is absent or empty.
        return None
    folder = manual if manual.name == config.folder else manual / config.folder
    return folder if folder.is_dir() else None


def _local_file(folder: Path, config: PubmedRctConfig, split: str) -> Path:
    path = corpus.split_file(folder, split) or folder / config.file_name(split)
    if not path.is_file():
        raise InputError(f"{path} is missing. Copy it from {_HOMEPAGE}.")
    return path


def _download(manager: tfds.download.DownloadManager, config: PubmedRctConfig, split: str) -> Path:
    name = f"{config.folder}/{config.file_name(split)}"
    url = f"{_FILES_URL}/{name}"
    remedy = (
        f"Try again, or fetch the folder {config.folder} from {_HOMEPAGE} and put it in "
        f"{Path(tfds.core.constants.DATA_DIR, 'downloads', 'manual')}."
    )
    try:
        path = Path(manager.download(url))
    except (requests.RequestException, tfds.download.DownloadError) as error:
        raise InputError(f"cannot download {url} ({error}). {remedy}") from None
    if name in _BLOB_IDS and (found := _blob_id(path)) != _BLOB_IDS[name]:
        for kept in (path, Path(f"{path}.INFO")):  # TFDS would trust these next time.
            kept.unlink()
        raise InputError(f"{url} has git blob id {found}, not {_BLOB_IDS[name]}. {remedy}")
    return path


def _blob_id(path: Path) -> str:
    content = path.read_bytes()
    return hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()


@contextlib.contextmanager
def _unpacked(path: Path) -> Iterator[Path]:
    """The text file in an archive, or `path` itself if it is no archive."""
    open_archive: Any = {".7z": py7zr.SevenZipFile, ".zip": zipfile.ZipFile}.get(path.suffix)
    if open_archive is None:
        yield path
        return
    remedy = "Delete it, and any .INFO file beside it, and fetch it again."
    with tempfile.TemporaryDirectory() as scratch:
        try:
            with open_archive(path) as archive:
                archive.extractall(scratch)
        except _ARCHIVE_ERRORS as error:
            raise InputError(f"{path} is damaged ({error}). {remedy}") from None
        text_file = next(Path(scratch).rglob("train.txt"), None)
        if text_file is None:
            raise InputError(f"{path} holds no train.txt. {remedy}")
        yield text_file
