import sys
from pathlib import Path

import pytest
import tensorflow as tf
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.splitter import boundary_f1
from movetag.data import corpus
from movetag.text.splitting import split_lines, split_sentences, split_texts

SHARED_CASES = (Path(__file__).parents[1] / "cases" / "sentences.txt").read_text(encoding="utf-8")
CASES = [line for line in SHARED_CASES.splitlines() if not line.startswith("#")] + [
    "It follows J. R. Okoro and Amara K. Diallo. | S. aureus was absent.",
    "Cells grew at 37 degrees C. | Growth then stopped.",
    "It fell in Group B. | Diarrhoea was rare.",
    "We enrolled children with CF. | Most had M. avium subsp. paratuberculosis.",
    "The ratio was 15:2. | Airway pressure rose.",
    "Patients took 200 mg b.i.d. for 6 wk. | Controls took 5 mg o.d. | Adherence was high.",
    "Rates were 79.8%vs. 51.9% (approx. 3 in 5; Eq. 4). | β-blockers did not matter.",
    "The U.S. Food and Drug Administration agreed. | p53 was lost.",
    "It was first seen by Diallo et al. | We confirm it.",
    "We have two aims: 1. To count falls. | 2. To prevent them.",
    "It is known (Okoro and Diallo. Pain scales) and cheap. | (b) It is short.",
    "This is common.12 | Few seek care.[3,4] | Nobody knows why.",
    "It was safe (p = 0.2).|CONCLUSIONS: Use it.",
    "It is on ClinicalTrials.Gov as no. NCT01. | © 2020 Example Ltd. All rights reserved.",
    "we asked all adults in the town about sleep. | most slept well.",
    "Is it safe? and does it work? | Yes!",
    "Ça marche. | Été comme hiver.",
    "这是第一句。|这是第二句。",
]
SPACES = [chr(code) for code in range(sys.maxunicode + 1) if chr(code).isspace()]

FRAGMENTS = [*SPACES, *".?!。()[]\"'\0\xff\\\ufffd\u200b\ufeff", ". ", "\n\n", r"\1"]
FRAGMENTS += ["A", "The ", "We ", "fell", "e.g", "Fig", "2", "et al", "é", "𝛼"]
TEXTS = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3), max_size=30).map("".join)
BATCHES = st.lists(TEXTS, max_size=6)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)


def traced(function):
    graph = tf.function(function, input_signature=[tf.TensorSpec([None], tf.string)])

    def call(texts):
        rows = graph(tf.constant(texts, tf.string)).to_list()
        return [[item.decode() for item in row] for row in rows]

    return call


sentences_of = traced(split_sentences)
lines_of = traced(split_lines)


@pytest.mark.parametrize("case", CASES)
def test_finds_the_marked_boundaries(case):
    text = case.replace(" | ", " ").replace("|", "")
    assert sentences_of([text]) == [[sentence.strip() for sentence in case.split("|")]]


@pytest.mark.parametrize("line_break", ["\n", "\r\n", "\r"])
def test_a_line_break_is_a_space_and_a_blank_line_a_boundary(line_break):
    wrapped = f"Pain fell vs.{line_break}Placebo in{line_break}May"
    assert sentences_of([wrapped]) == [[wrapped]]
    for before in ["Title", "See e.g.", "It (so far."]:
        text = f"{before}{line_break} \t{line_break}and more)"
        assert sentences_of([text]) == [[before, "and more)"]]


def test_blank_texts_and_empty_batches():
    assert split_texts([]) == []
    assert split_texts(["", "One. Two.", "".join(SPACES)]) == [[], ["One.", "Two."], []]


def test_trims_exactly_the_white_space_of_python():
    characters = [chr(code) for code in range(0x10000) if not 0xD800 <= code < 0xE000]
    assert lines_of(characters) == [[] if c.isspace() else [c] for c in characters]


@seeded
@given(BATCHES)
def test_sentences_are_trimmed_substrings_and_lose_only_white_space(texts):
    for rest, sentences in zip(texts, sentences_of(texts), strict=True):
        for sentence in sentences:
            assert sentence and sentence == sentence.strip()
            assert rest.lstrip().startswith(sentence)
            rest = rest.lstrip()[len(sentence) :]
        assert not rest.strip()


@seeded
@given(BATCHES)
def test_a_row_does_not_depend_on_its_batch(texts):
    assert sentences_of(texts) == [sentences_of([text])[0] for text in texts]


@seeded
@given(BATCHES)
def test_no_sentence_holds_a_blank_line(texts):
    for sentence in sum(sentences_of(texts), []):
        assert all(line.strip() for line in sentence.split("\n"))


@seeded
@given(BATCHES)
def test_lines_are_those_of_python(texts):
    expected = [[line.strip() for line in text.split("\n") if line.strip()] for text in texts]
    assert lines_of(texts) == expected


def test_runs_from_a_saved_model(tmp_path):
    module = tf.Module()
    module.split = tf.function(split_sentences, input_signature=[tf.TensorSpec([None], tf.string)])
    tf.saved_model.save(module, tmp_path)
    rows = tf.saved_model.load(tmp_path).split(["It fell. It rose.", ""])
    assert rows.to_list() == [[b"It fell.", b"It rose."], []]


def test_boundary_f1_counts_inner_boundaries():
    assert boundary_f1([["a.", "b.", "c."]], [["a.", "b. c."]]) == pytest.approx(200 / 3)


def test_matches_nupunkt_on_csabstruct(shared, capfd):
    import nupunkt

    files = sorted((shared / "corpora" / "csabstruct").glob("*.jsonl"))
    truth = [abstract.sentences for path in files for abstract in corpus.read_corpus(path)]
    texts = [" ".join(sentences) for sentences in truth]
    theirs = [nupunkt.sent_tokenize(text) for text in texts]
    assert boundary_f1(truth, sentences_of(texts)) >= boundary_f1(truth, theirs)
    # RE2 says so when a pattern outgrows its fast matcher.
    assert "DFA out of memory" not in capfd.readouterr().err
