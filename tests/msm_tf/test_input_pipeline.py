import hypothesis
import hypothesis.strategies as st
import tensorflow as tf

from movetag.text.style import TextStyle
from movetag.training import family
from movetag.training.family import Blueprint
from tests import tiny

WORDS = "[PAD] [UNK] [CLS] [SEP] aaa . , pain is common we gave drug ##s it fell a b c"
ABSTRACT = ["Pain is common.", "We gave drugs, drugs.", "It fell."]


def rows_of(name, abstracts, vocabulary=WORDS, **changes):
    """(first sentence, tokens, sentence ids) of each row, without padding."""
    config, vocabulary = tiny.config(name, **changes), vocabulary.split()
    blueprint = Blueprint(("A",), vocabulary, TextStyle(), {"lowercase": True})
    pipeline = family.of(config).pipeline(config, blueprint)
    tokens = pipeline.tokenize(tf.ragged.constant(abstracts, tf.string))
    rows = pipeline.plan(tokens)
    ids, sentences = (x.numpy() for x in pipeline.build(tokens, rows, tf.reduce_max(rows.length)))
    assert ids.shape[1] <= config.max_length
    return [
        (int(first), " ".join(vocabulary[i] for i in row if i), [s for s in own if s])
        for first, row, own in zip(rows.first, ids, sentences.tolist(), strict=True)
    ]


def texts(*arguments, **options):
    return [text for _, text, _ in rows_of(*arguments, **options)]


def test_the_papers_rows():
    """Both rows of a sentence name it, and so are trained on its one label."""
    assert [row[:2] for row in rows_of("msm_paper", [["It fell."], [], ABSTRACT])] == [
        (0, "[CLS] it fell . [SEP]"),
        (0, "[CLS] aaa aaa [SEP]"),
        (1, "[CLS] pain is common . [SEP]"),
        (1, "[CLS] aaa aaa aaa we gave drug ##s , drug ##s . it fell . [SEP]"),
        (2, "[CLS] we gave drug ##s , drug ##s . [SEP]"),
        (2, "[CLS] pain is common . aaa aaa aaa aaa it fell . [SEP]"),
        (3, "[CLS] it fell . [SEP]"),
        (3, "[CLS] pain is common . we gave drug ##s , drug ##s . aaa aaa [SEP]"),
    ]


def test_the_single_row_experiments_are_halves_of_the_model():
    both = texts("msm_paper", [ABSTRACT])
    assert texts("msm_content", [ABSTRACT]) == both[0::2]
    assert texts("msm_context", [ABSTRACT]) == both[1::2]


def test_a_fixed_mask_is_30_long_whatever_the_sentence():
    assert [text.count("aaa") for text in texts("msm_fixed_mask", [ABSTRACT])] == [0, 30] * 3


def test_the_mask_is_spelled_in_the_backbones_own_pieces():
    (row,) = texts("msm_context", [["b c"]], WORDS.replace("aaa", "##aa"))
    assert row == "[CLS] a ##aa a ##aa [SEP]"


def test_a_long_abstract_keeps_the_window_around_the_mask():
    abstract = ["a " * 20, "b b", "c " * 20, "b b"]
    window = texts("msm_context", [abstract], max_length=16)
    assert window[1] == f"[CLS] {'a ' * 6}aaa aaa {'c ' * 6}[SEP]"
    assert window[3] == f"[CLS] {'c ' * 12}aaa aaa [SEP]"
    assert window[0] == window[2] == f"[CLS] {'aaa ' * 14}[SEP]"
    plain = texts("msm_context", [abstract], max_length=16, truncation="start")
    assert plain[1] == f"[CLS] {'a ' * 14}[SEP]"


def test_one_pass_reads_the_abstract_once_and_shortens_only_the_longest():
    assert rows_of("msm_one_pass", [["It fell.", "Pain"]]) == [
        (0, "[CLS] it fell . [SEP] pain [SEP]", [1, 1, 1, 1, 2, 2])
    ]
    (row,) = texts("msm_one_pass", [["a " * 50, "b b b", "c " * 30]], max_length=49)
    assert row == f"[CLS] {'a ' * 21}[SEP] b b b [SEP] {'c ' * 21}[SEP]"


@hypothesis.settings(max_examples=25, deadline=None, derandomize=True, database=None)
@hypothesis.given(
    st.lists(st.lists(st.integers(0, 70), min_size=1, max_size=12), min_size=1, max_size=3)
)
def test_one_pass_gives_every_sentence_tokens_in_exactly_one_row(lengths):
    abstracts = [["a " * n for n in abstract] for abstract in lengths]
    rows = rows_of("msm_one_pass", abstracts, max_length=64)
    labelled = [first + slot - 1 for first, _, own in rows for slot in sorted(set(own))]
    assert labelled == list(range(sum(map(len, lengths))))
    assert all(text.count("[SEP]") == len(set(own)) for _, text, own in rows)
