"""Splits text into sentences with core TensorFlow string ops, so that it runs in a SavedModel.

RE2 has no look-around, so the work has three steps, each linear in the text: cut it into pieces
wherever a sentence might end, judge each cut by the pieces on its two sides, and join the pieces
between the cuts that stand.
"""

from collections.abc import Sequence

import tensorflow as tf

# Valid UTF-8 never holds this byte, so no text can be mistaken for it.
_CUT = b"\xff"

# Exactly the characters of `str.isspace`.
_SPACE = r"[\t-\r\x1c-\x20\x85\xa0\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}]"
_BLANK_LINE = rf"(?:\n{_SPACE}*\n|\r{_SPACE}*\r|\x{{2029}})"
_OPEN = r"""[(\["'“‘«`¿¡]"""
_CLOSE = r"""[)\]"'”’»]"""
_FULL_WIDTH_STOP = r"[。！？]+[）」』”]*"
_CITATION = r"(?:\d{1,2}(?:[,–-]\d{1,2})*|\[\d[\d,–-]*\])"

# The cut falls after group 1 or 2. Group 3 is the word that follows a stop with no space.
_CANDIDATE = (
    rf"([.?!]{_CLOSE}*{_SPACE}+|(?:{_BLANK_LINE}|{_FULL_WIDTH_STOP}){_SPACE}*"
    rf"|[a-z]{{3}}\.{_CITATION}{_SPACE}+)"
    r"|((?:[a-z]{2}|[A-Z]{2}|[\d%)\]])[.?])([A-Z][a-z]+[ ,:]|A [a-z]|[A-Z]{5,}:)"
)


def _any_of(words: str) -> str:
    return "(?:" + "|".join(words.split()) + ")"


def _ends_with(word: str) -> str:
    return rf"(?:.*[^\pL\d.'’-])?(?:{word})\.{_SPACE}*"


def _starts_with(pattern: str) -> str:
    return rf"{_OPEN}*(?:{pattern}).*"


# Abbreviations that lead into something, and so end no sentence.
_LEADING = _any_of(
    r"(?i:e\.?g|i\.e|vs?\.s|vs|viz|cf|approx|incl|excl|w\.r\.t|a\.k\.a) v ie ca "
    r"Dr Drs Mr Mrs Ms Prof Profs St Ste Mt Jr Univ Dept"
)
# Abbreviations that lead into a number or a code: "Fig. 2", "no. NCT01".
_NUMBERING = _any_of(
    r"(?i:figs?|tab|eqs?|eqn|refs?|nos?|nr|vols?|pp|ch|chap|sec|sect|suppl|reg|cat|ver|art|exp|av) "
    r"c p Jan Feb Mar Apr Jun Jul Aug Sept? Oct Nov Dec"
)
# Abbreviations that may end a sentence, and more often do not.
_TRAILING = _any_of(
    r"(?:\pL{1,2}\.)+\pL al etc resp spp? ssp subsp var cv pv sv nov Inc Ltd Co Corp Bros Sr "
    r"Proc Conf Symp Int Natl Acad Sci Soc Am Phys Rev Lett Chem Biol Med Comput Math Trans"
)
# A capital is an initial after a name, another initial or an opening; elsewhere it is "vitamin D".
_INITIAL = (
    rf"(?:(?:.*(?:[(\[]|\bby{_SPACE}+|\b[A-Z][a-z]+{_SPACE}+))?)"
    rf"(?:\p{{Lu}}\.?-)?\p{{Lu}}\.{_SPACE}*"
)
_LETTERED = r"(?i:group|arm|type|phase|stage|grade|class|vitamin|hepatitis|study|part|factor) [A-Z]"
_LIST_NUMBER = rf"(?:.*[:;]{_SPACE}*)?(?:\d{{1,2}}|[ivx]{{1,3}}|[IVX]{{1,3}}|[a-e])\.{_SPACE}*"

_OPENING_WORD = _any_of(
    "The This That These Those There Their They It Its We Our An All Both Each Most Some No "
    "In On At For From To Of By With As After Although Among Based Because Before Compared "
    "Despite During Given If Since Using When While What Which How However Here Thus Therefore "
    "Moreover Furthermore Further Finally First Second Then Also But Yet Such One Two Three Many "
    "Other Overall Additionally Patients Participants Subjects Data Results Methods Conclusions?"
)
_SURE_START = _starts_with(rf"{_OPENING_WORD}\b|A{_SPACE}|[A-Z]{{5,}}:")
# A capital, a number, a symbol, or a name such as "mRNA", "p53", "t-tests" or "β-blockers".
_LIKELY_START = _starts_with(
    r"""[^\p{Ll}(\["'“‘«`¿¡,;:.)\]=]|\p{Greek}|[a-z]+-?[A-Z\d]|[a-z]-|(?:[ivx]+|[a-e])\)"""
)
_NUMBER_START = _starts_with(r"[#:]|[A-Z]*-?\d|[IVX]+\b|[A-Z]{2,}[-/]")


def split_sentences(text: tf.Tensor) -> tf.RaggedTensor:
    """The sentences of each text: valid UTF-8 [B] -> [B, (S)].

    Each sentence is an exact substring of its text, and only white space between sentences is
    dropped. A single line break is a space; a blank line always ends a sentence.
    """
    marked = tf.strings.regex_replace(text, _CANDIDATE, rb"\1\2" + _CUT + rb"\3")
    pieces, rows = _split(marked, _CUT)  # [P], [P]
    ends = _ends_sentence(pieces) | (rows != tf.concat([rows, [-1]], 0)[1:])
    ends_so_far = tf.cumsum(tf.cast(ends, tf.int64), exclusive=True)
    sentence_rows = tf.gather(rows, tf.where(ends)[:, 0])
    sentences = tf.strings.unsorted_segment_join(pieces, ends_so_far, tf.size(sentence_rows))
    return _trimmed_rows(sentences, sentence_rows, tf.size(text, tf.int64))


def split_lines(text: tf.Tensor) -> tf.RaggedTensor:
    """The lines of each text, trimmed, without the blank ones: valid UTF-8 [B] -> [B, (S)]."""
    return _trimmed_rows(*_split(text, b"\n"), tf.size(text, tf.int64))


def split_texts(texts: Sequence[str]) -> list[list[str]]:
    """`split_sentences` for Python strings."""
    rows = split_sentences(tf.constant(list(texts), tf.string)).to_list()
    return [[sentence.decode() for sentence in row] for row in rows]


def _ends_sentence(pieces: tf.Tensor) -> tf.Tensor:
    """Whether the cut after each piece stands: [P] -> [P]."""
    following = tf.concat([pieces, [""]], 0)[1:]

    def before(pattern: str) -> tf.Tensor:
        return tf.strings.regex_full_match(pieces, f"(?s){pattern}")

    def after(pattern: str) -> tf.Tensor:
        return tf.strings.regex_full_match(following, f"(?s){pattern}")

    forced = before(rf".*(?:{_BLANK_LINE}|{_FULL_WIDTH_STOP}){_SPACE}*")
    never = before(f"{_ends_with(_LEADING)}|{_LIST_NUMBER}")
    numbering = before(_ends_with(_NUMBERING)) & after(_NUMBER_START)
    doubtful = before(f"{_ends_with(_TRAILING)}|{_INITIAL}") & ~before(_ends_with(_LETTERED))
    bracketed = before(r".*[(\[][^()\[\]]*") & after(r"[^()\[\]]*[)\]].*")
    starts = tf.where(doubtful | bracketed, after(_SURE_START), after(_LIKELY_START))
    return forced | (starts & ~never & ~numbering)


def _split(text: tf.Tensor, separator: bytes) -> tuple[tf.Tensor, tf.Tensor]:
    """The parts of all texts in one vector, and the row that each came from."""
    parts = tf.raw_ops.StringSplitV2(input=text, sep=separator)
    return parts.values, parts.indices[:, 0]


def _trimmed_rows(parts: tf.Tensor, rows: tf.Tensor, row_count: tf.Tensor) -> tf.RaggedTensor:
    parts = tf.strings.regex_replace(parts, f"^{_SPACE}+|{_SPACE}+$", "")
    kept = tf.where(parts != "")[:, 0]
    splits = tf.searchsorted(tf.gather(rows, kept), tf.range(row_count + 1), out_type=tf.int64)
    return tf.RaggedTensor.from_row_splits(tf.gather(parts, kept), splits, validate=False)
