import pytest
import tensorflow as tf
import tokenizers

from movetag.data.corpus import read_corpus
from movetag.text.wordpiece import WordPieceTokenizer, basic_tokens


def reference(vocabulary, lowercase):
    """Hugging Face's tokeniser, as BERT's checkpoints configure it."""
    tokenizer = tokenizers.Tokenizer(
        tokenizers.models.WordPiece({t: i for i, t in enumerate(vocabulary)}, unk_token="[UNK]")
    )
    tokenizer.normalizer = tokenizers.normalizers.BertNormalizer(lowercase=lowercase)
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.BertPreTokenizer()
    return tokenizer.compile()


@pytest.mark.parametrize(
    ("text", "lowercase", "expected"),
    [
        ("Sjögren's 5\u00a0mg", True, "sjogren ' s 5 mg"),
        ("Sjögren's", False, "Sjögren ' s"),
        ("5 µg/m² ﬁne Straße", True, "5 µg / m² ﬁne straße"),
        ("soft\u00adhyphen\x00 p<.05±1", True, "softhyphen p < . 05±1"),
        ("ΟΔΟΣ 中文", True, "οδοσ 中 文"),
    ],
)
def test_the_steps_before_wordpiece(text, lowercase, expected):
    assert b" ".join(basic_tokens(tf.constant([text]), lowercase).to_list()[0]).decode() == expected


@pytest.mark.hub
@pytest.mark.parametrize("lowercase", [True, False])
def test_ids_equal_hugging_faces_on_the_whole_test_split(lowercase, shared, small_bert):
    sentences = [s for a in read_corpus(shared / "corpora/rct/test.txt.gz") for s in a.sentences]
    theirs = reference(small_bert.vocabulary, lowercase)
    ours = WordPieceTokenizer(small_bert.vocabulary, lowercase)(tf.constant(sentences)).to_list()
    assert len(sentences) > 12_000
    assert ours == [list(theirs.encode(sentence).ids) for sentence in sentences]
