import gzip
import logging
import zipfile

import numpy as np
import pytest

from bigru_tf import embeddings, glove
from movetag.errors import InputError, UsageError
from movetag.text.style import TextStyle

TEXT = "the 0.1 0.2 0.3\n. . . 7 8 9\npain -1 2e-1 3\nunused 0 0 0\n"


@pytest.fixture
def files(tmp_path):
    (tmp_path / "g.txt").write_text(TEXT)
    (tmp_path / "windows.txt").write_bytes(TEXT.replace("\n", "\r\n").encode("utf-8-sig"))
    (tmp_path / "g.txt.gz").write_bytes(gzip.compress(TEXT.encode()))
    with zipfile.ZipFile(tmp_path / "glove.6B.zip", "w") as archive:
        archive.writestr("glove.6B.50d.txt", "the 5\n")
        archive.writestr("glove.6B.200d.txt", TEXT)
    return tmp_path


@pytest.mark.parametrize("name", ["g.txt", "windows.txt", "g.txt.gz", "glove.6B.zip"])
def test_every_wrapping_gives_the_same_vectors(name, files):
    vectors, dimension = glove.read_glove(str(files / name), {"the", "pain", "absent"})
    assert dimension == 3 and list(vectors) == ["the", "pain"]
    np.testing.assert_allclose(vectors["pain"], [-1, 0.2, 3])


def test_a_member_of_the_zip_can_be_named(files):
    assert glove.read_glove(f"{files}/glove.6B.zip/glove.6B.50d.txt", {"the"})[1] == 1
    with pytest.raises(UsageError, match="holds glove.6B.50d.txt, glove.6B.200d.txt"):
        glove.read_glove(f"{files}/glove.6B.zip/other.txt", {"the"})


@pytest.mark.parametrize("line", ["a 1 2", "a 1 2 3 4", "a 1 two 3", "a 1 nan 3", "a"])
def test_a_malformed_line_is_named(line, tmp_path):
    (tmp_path / "g.txt").write_text(f"the 1 2 3\n{line}\n")
    with pytest.raises(InputError, match=r"g\.txt:2: expected a word and 3 numbers"):
        glove.read_glove(str(tmp_path / "g.txt"), {"the"})


def test_a_cut_download_is_named(files):
    (files / "g.txt.gz").write_bytes((files / "g.txt.gz").read_bytes()[:30])
    with pytest.raises(InputError, match="Download it again"):
        glove.read_glove(str(files / "g.txt.gz"), {"the"})


def test_coverage_is_reported_and_no_file_is_warned_of(files, caplog):
    sentences = ["The pain rose rose", "once"]
    with caplog.at_level(logging.INFO, "bigru_tf"):
        vocabulary, matrix = embeddings.from_words(
            sentences, TextStyle(), str(files / "g.txt"), 200, 0
        )
        assert embeddings.from_words(sentences, TextStyle(), "", 200, 0)[1].shape == (3, 200)
    assert vocabulary == ["[PAD]", "[UNK]", "pain", "rose", "the"]
    np.testing.assert_allclose(matrix[4], [0.1, 0.2, 0.3])
    assert "covers 40.0% of the training tokens and 2 of 4 words" in caplog.text
    assert "start at random" in caplog.text
