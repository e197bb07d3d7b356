import itertools
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import movetag
from movetag.serving import contract
from tests import fakes

tagger = movetag.Tagger(fakes.FakeModel())


def labels(result):
    return [sentence.label for sentence in result.sentences]


def test_a_result_has_spans_labels_and_probabilities():
    result = tagger("We measured it.  It <b>rose</b>.")
    assert result.text == "We measured it. It rose."
    assert result.to_dict()["sentences"][1] == {
        "text": "It rose.",
        "start": 16,
        "end": 24,
        "label": "RESULTS",
        "confidence": 0.9,
        "probabilities": dict.fromkeys(fakes.MOVES, 0.02) | {"RESULTS": 0.9},
        "heading": None,
    }


def test_a_heading_limits_the_label_and_conditions_the_probabilities():
    text = "Methods: It rose. Results and conclusions: We measured it. It rose."
    result = tagger(text)
    assert labels(result) == ["METHODS", "RESULTS", "RESULTS"]
    assert [s.confidence for s in result.sentences[:2]] == [1.0, 0.5]
    free = tagger(text, ignore_headings=True)
    assert labels(free) == ["RESULTS", "METHODS", "RESULTS"]
    assert [s.heading for s in free.sentences] == ["Methods"] + ["Results and conclusions"] * 2


def test_background_allows_objective_unless_it_has_its_own_heading():
    assert labels(tagger("Background: We aim high. Results: Good."))[0] == "OBJECTIVE"
    assert labels(tagger("Background: We aim high. Aim: Good."))[0] == "BACKGROUND"


def test_objective_allows_background_unless_it_is_one_sentence():
    assert labels(tagger("Aim: Few know. We aim high. Results: Good."))[0] == "BACKGROUND"
    assert labels(tagger("Aim: Few know. Results: Good."))[0] == "OBJECTIVE"


def test_the_last_section_may_run_on():
    assert labels(tagger("Conclusions: It rose. Funded by us.")) == ["CONCLUSIONS", "OTHER"]
    assert labels(tagger("Background: It rose. It rose.")) == ["BACKGROUND", "RESULTS"]


def test_headings_do_not_limit_another_scheme():
    result = movetag.Tagger(fakes.FakeModel(fakes.NICTA))("Background: It rose. Aim: It rose.")
    assert labels(result) == ["outcome", "outcome"]


def test_confidence_is_that_of_a_decoded_label():
    class Decoding(fakes.FakeModel):
        def run(self, signature, rows):
            [best] = super().run(signature, rows)
            return [contract.Prediction(best.sentences, ["METHODS"], best.probabilities)]

    [sentence] = movetag.Tagger(Decoding())("It rose.").sentences
    assert (sentence.label, sentence.confidence) == ("METHODS", 0.02)


def test_given_sentences_are_kept_as_given():
    given = ("Methods: One. Two.", " ", " a <b>\nb ")
    result = tagger(movetag.Record(sentences=given))
    assert [s.text for s in result.sentences] == [given[0], given[2]]
    assert [result.text[s.start : s.end] for s in result.sentences] == [given[0], given[2]]


@pytest.mark.parametrize(
    "text, note, count",
    [
        ("", "No abstract.", 0),
        ("It rose. © 2020 Acme Ltd.", "Left out: © 2020 Acme Ltd.", 1),
        ("Мы измерили сон.", "does not look like English", 1),
        ("The cafÃ© closed.", "garbled", 1),
    ],
)
def test_notes(text, note, count):
    result = tagger(text)
    assert note in result.note
    assert (len(result.sentences), result.failed) == (count, False)


@pytest.mark.parametrize("text", ["é" * 50_001, "It rose. " * 1001, "x" * 2_000_000], ids=len)
def test_an_abstract_past_a_limit_fails_alone(text):
    before, result, after = tagger.pipe(["It rose.", text, "We measured it."])
    assert result.failed and "past the limit" in result.note and not result.sentences
    assert (labels(before), labels(after)) == (["RESULTS"], ["METHODS"])


@pytest.mark.parametrize(
    "text, most", [("It rose.", 512), ("word " * 10_000, 21)], ids=["n", "size"]
)
def test_pipe_is_lazy_and_its_calls_are_bounded(text, most):
    model = fakes.FakeModel()
    assert next(movetag.Tagger(model).pipe(itertools.repeat(text))).sentences
    assert len(model.calls) == 1 and 1 < len(model.calls[0]) <= most


def test_pipe_gives_what_it_read_before_a_file_broke():
    def records():
        yield "It rose."
        raise movetag.InputError("cut short")

    results = tagger.pipe(records())
    assert labels(next(results)) == ["RESULTS"]
    with pytest.raises(movetag.InputError):
        next(results)


def test_misuse_is_named():
    with pytest.raises(TypeError, match=r"call tagger\(text\)"):
        tagger.pipe("It rose.")
    with pytest.raises(TypeError, match="not float"):
        list(tagger.pipe([float("nan")]))


PIECES = ["Methods: ", "RESULTS ", "It rose. ", "Abstract ", "© 2020 Acme. ", "\n\n", "<p>", "$"]
PIECES += ["<h4>Aim</h4>", "\\alpha", "\\'", "{", "&amp;", ". ", "[", "] ", "– ", "😀", "\ud800"]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=15).map("".join)
items = texts | st.lists(texts, max_size=3).map(lambda s: movetag.Record(sentences=tuple(s)))


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.lists(items, max_size=4))
def test_sentences_are_ordered_spans_of_the_text(items):
    results = list(tagger.pipe(items))
    assert [r.to_dict() for r in results] == [tagger(item).to_dict() for item in items]
    for result in results:
        assert result.sentences or result.note
        end = 0
        for sentence in result.sentences:
            assert end <= sentence.start < sentence.end
            assert result.text[sentence.start : sentence.end] == sentence.text
            assert sentence.confidence == sentence.probabilities[sentence.label]
            end = sentence.end


def test_importing_the_package_loads_no_heavy_library():
    heavy = {"tensorflow", "keras", "openpyxl", "lxml", "Bio", "bibtexparser", "pylatexenc"}
    code = "import sys, movetag, movetag.commands.predict, movetag.commands.corpus"
    loaded = subprocess.check_output([sys.executable, "-c", f"{code}; print(*sys.modules)"])
    assert not heavy & set(loaded.decode().split())
