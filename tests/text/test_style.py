import re

import pytest
import tensorflow as tf

from bigru_tf.words import split_words
from movetag.data.corpus import read_corpus
from movetag.text.style import TextStyle
from movetag.text.wordpiece import basic_tokens

OFFICIAL = TextStyle(pretokenised=True, ascii_only=True, numbers_as_at=True)
SPLITTERS = [split_words, lambda text: basic_tokens(text, lowercase=True)]


@pytest.mark.parametrize("split", SPLITTERS)
@pytest.mark.parametrize(
    ("raw", "official"),
    [
        ("Pain fell (n=12; p<.05).", "Pain fell ( n = @ ; p < @ ) ."),
        ("HbA1c was 6.5 ± 0.4% [95% CI 1,200].", "HbA@c was @ @ % -LSB- @ % CI @,@ -RSB- ."),
        ("It isn’t “safe” and cannot be.", "It is n't `` safe '' and can not be ."),
        ("The patients' 5\u00a0mg/kg dose.", "The patients ' @ mg/kg dose ."),
    ],
)
def test_raw_and_official_text_give_the_same_tokens(split, raw, official):
    first, second = split(OFFICIAL.apply(tf.constant([raw, official]))).to_list()
    assert first == second


def as_an_author_wrote_it(sentence):
    for pattern, plain in [
        *[("-LSB- ", "["), (" -RSB-", "]"), ("-LCB- ", "{"), (" -RCB-", "}"), (r"\( ", "(")],
        *[("`` ", "“"), (" ''", "”"), (" n't", "n't"), (" 's", "’s"), (" = ", "=")],
        *[(r" ([,;:)%]|\.$)", r"\1"), (r"(?<![.@])@(?!\.?@)", "12.5")],
    ]:
        sentence = re.sub(pattern, plain, sentence)
    return sentence


@pytest.mark.parametrize("split", SPLITTERS)
def test_the_official_sample_agrees_with_its_raw_form(split, shared):
    abstracts = read_corpus(shared / "corpora/pubmed20k_sample/train.txt.gz")
    official = [sentence for abstract in abstracts for sentence in abstract.sentences]
    raw = [as_an_author_wrote_it(sentence) for sentence in official]
    assert TextStyle.of(official) == OFFICIAL and TextStyle.of(raw) == TextStyle()
    first, second = (split(OFFICIAL.apply(tf.constant(s))).to_list() for s in (official, raw))
    assert first == second


def test_a_raw_corpus_is_left_alone():
    text = ["Write to a@b.org about the 12 “µ” cases.", "We can not."]
    assert [s.decode() for s in TextStyle.of(text).apply(tf.constant(text)).numpy()] == text
