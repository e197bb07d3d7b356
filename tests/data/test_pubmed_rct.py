import io
import zipfile

import py7zr
import pytest
import requests
import tensorflow_datasets as tfds
from tensorflow_datasets.core.utils import gcs_utils

from movetag.data import corpus, pubmed_rct
from movetag.data.pubmed_rct import PubmedRct, load_split
from movetag.errors import InputError, UsageError

AT = "_numbers_replaced_with_at_sign"


def corpus_text(tag):
    """Forty abstracts whose ids are in no sorted order, each with a closing line."""
    return "".join(
        f"###{number * 17 % 41}\nMETHODS\tWe gave {tag} -LSB- @ µg -RSB- .\n"
        f"RESULTS\tIt helped {number} .\nBACKGROUND\tNCT@ .\n\n"
        for number in range(40)
    )


def write_folder(folder, train_file="train.txt"):
    folder.mkdir(parents=True)
    for split in ("dev", "test"):
        (folder / f"{split}.txt").write_text(corpus_text(split), encoding="utf-8")
    train = corpus_text(folder.name)
    if train_file == "train.7z":
        with py7zr.SevenZipFile(folder / train_file, "w") as archive:
            archive.writestr(train, "train.txt")
    elif train_file == "train.zip":
        with zipfile.ZipFile(folder / train_file, "w") as archive:
            archive.writestr("train.txt", train)
    else:
        (folder / train_file).write_text(train, encoding="utf-8")
    return folder


@pytest.fixture(autouse=True)
def site(tmp_path, monkeypatch):
    """A folder that answers in place of the corpus's repository. Nothing else may be asked."""
    root = tmp_path / "site"

    def send(adapter, request, **_):
        assert request.url.startswith(pubmed_rct._FILES_URL + "/")
        path = root / request.url.removeprefix(pubmed_rct._FILES_URL + "/")
        if not root.exists():
            raise requests.ConnectionError("no route")
        response = requests.Response()
        response.url, response.request = request.url, request
        response.status_code = 200 if path.exists() else 404
        response.raw = io.BytesIO(path.read_bytes() if path.exists() else b"")
        return response

    monkeypatch.setattr(requests.adapters.HTTPAdapter, "send", send)
    monkeypatch.setattr(gcs_utils, "exists", lambda path: pytest.fail(f"asked for {path}"))
    monkeypatch.setattr(tfds.core.constants, "DATA_DIR", str(tmp_path / "tfds"))
    return root


def expect_files_of(folder, monkeypatch):
    for path in folder.iterdir():
        blob_id = pubmed_rct._blob_id(path)
        monkeypatch.setitem(pubmed_rct._BLOB_IDS, f"{folder.name}/{path.name}", blob_id)


def test_downloads_once_and_keeps_the_order_of_the_file(site, monkeypatch):
    folder = write_folder(site / "PubMed_20k_RCT")
    expect_files_of(folder, monkeypatch)
    for split in ("train", "dev", "test"):
        expected = corpus.read_corpus(folder / f"{split}.txt")
        assert load_split("pubmed_rct/20k", split) == expected
        (folder / f"{split}.txt").unlink()


@pytest.mark.parametrize(
    ("name", "folder", "train_file", "sentences"),
    [
        ("200k", "PubMed_200k_RCT", "train.7z", 3),
        ("200k_at_cleaned", f"PubMed_200k_RCT{AT}", "train.zip", 2),
    ],
)
def test_downloads_and_unpacks_the_large_corpus(site, name, folder, train_file, sentences):
    write_folder(site / folder, train_file)
    abstracts = load_split(f"pubmed_rct/{name}", "train")
    assert [len(abstract.sentences) for abstract in abstracts] == [sentences] * 40
    assert abstracts[0].sentences[0] == f"We gave {folder} -LSB- @ µg -RSB- ."


def test_a_changed_file_is_refused_and_fetched_anew(site, monkeypatch):
    folder = write_folder(site / f"PubMed_20k_RCT{AT}")
    with pytest.raises(InputError, match=r"train.txt has git blob id \w+, not e18c57ad"):
        load_split("pubmed_rct/20k_at", "train")
    (folder / "train.txt").write_text(corpus_text("the right file"), encoding="utf-8")
    expect_files_of(folder, monkeypatch)
    assert "the right file" in load_split("pubmed_rct/20k_at", "train")[0].sentences[0]


def test_blob_ids_are_those_of_git(tmp_path):
    path = tmp_path / "empty"
    path.touch()
    assert pubmed_rct._blob_id(path) == "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"
    path.write_bytes(b"hello\n")
    assert pubmed_rct._blob_id(path) == "ce013625030ba8dba906f756967f9e9ca394464a"


@pytest.mark.parametrize("reachable", [False, True])
def test_a_failed_download_names_a_remedy_that_works(site, tmp_path, reachable):
    if reachable:
        site.mkdir()
    with pytest.raises(InputError, match="404" if reachable else "no route") as caught:
        load_split("pubmed_rct/20k_cleaned", "dev")
    manual = tmp_path / "tfds" / "downloads" / "manual"
    assert "fetch the folder PubMed_20k_RCT from" in str(caught.value)
    assert str(caught.value).endswith(f"put it in {manual}.")
    write_folder(manual / "PubMed_20k_RCT")
    assert load_split("pubmed_rct/20k_cleaned", "dev")[0].labels == ("METHODS", "RESULTS")


def test_the_builder_takes_a_local_folder(tmp_path):
    folder = write_folder(tmp_path / "PubMed_200k_RCT", "train.7z")
    builder = PubmedRct(config="200k")
    builder.download_and_prepare(download_config=tfds.download.DownloadConfig(manual_dir=folder))
    first = next(builder.as_dataset("train").as_numpy_iterator())
    names = builder.info.features["labels"].names
    assert [names[label] for label in first["labels"]] == ["METHODS", "RESULTS", "BACKGROUND"]
    assert builder.info.splits["test"].num_examples == 40


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("dev.txt", None, "dev.txt is missing"),
        ("dev.txt", "###1\nOUTCOME\tIt fell .\n", "dev.txt:2: PubMed RCT has no label 'OUTCOME'"),
        ("dev.txt", "###1\nno tab\n", "dev.txt:2: cannot read"),
        ("train.7z", "not an archive", "train.7z is damaged"),
    ],
)
def test_a_bad_local_file_is_named(tmp_path, file, content, message):
    folder = write_folder(tmp_path / "clone" / "PubMed_200k_RCT", "train.7z")
    (folder / file).unlink()
    if content:
        (folder / file).write_text(content)
    with pytest.raises(InputError, match=message):
        load_split("pubmed_rct/200k", "dev", manual_dir=folder.parent)


def test_an_unknown_name_or_split_lists_the_right_ones():
    with pytest.raises(UsageError) as caught:
        load_split("pubmed_rct/2k", "train")
    listed = str(caught.value).removesuffix(".").split("The names are ")[1].split(", ")
    variants = ("", "_at", "_cleaned", "_at_cleaned")
    assert listed == [f"pubmed_rct/{size}{end}" for size in ("20k", "200k") for end in variants]
    with pytest.raises(UsageError, match="train, dev, test"):
        load_split("pubmed_rct/20k", "validation")
