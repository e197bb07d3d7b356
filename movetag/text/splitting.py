"""Splits text into sentences with core TensorFlow string ops, so that it runs in a SavedModel.

RE2 has no look-around, so the work has three steps, each linear in the text: cut it into pieces
wherever a sentence might end, judge each cut by the pieces on its two sides, and join the pieces
between the cuts that stand.
"""

from collections.abc import Sequence

import tensorflow as tf

# Valid UTF-8 never holds this byte, so no text can be mistaken for it.
_CUT = b"\xff"
_TAIL_BYTES = 48

_ANY = r"\C*"  # Bytes, not characters: a tail may start inside a character.
_NO_BRACKET = r"[^()\[\]]*"
# Exactly the characters of `str.isspace`.
_SPACE = r"[\t-\r\x1c-\x1f\x85\pZ]"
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


def _word(pattern: str) -> str:
    """Text whose last whole word matches."""
    return rf"(?:{_ANY}[^\pL\d.'’/-])?(?:{pattern})"


# Abbreviations that lead into something, and so end no sentence.
_LEADING = _any_of(
    r"(?i:e\.g|i\.e|v\.s|w\.r\.t|a\.k\.a) [\d.]*[Vv]s viz [Cc]f [Aa]pprox incl excl esp eg ie ca "
    r"Drs? Mrs? Ms Profs? Ste? Mt Univ Dept"
)
# Abbreviations that lead into a number or a code: "Fig. 2", "no. NCT01".
_NUMBERING = _any_of(
    r"(?i:figs?|tab|eqn?s?|refs?|nos?|nr|vols?|chaps?|sect?|suppl|reg|cat|ver|exp|max) Art Ch Rep "
    r"c pp? Jan Feb Mar Apr Jun Jul Aug Sept? Oct Nov Dec"
)
_COMPANY = _any_of(r"Inc Ltd Co Corp Pvt Bros B\.V")
# Abbreviations that may end a sentence, and more often do not.
_TRAILING = _any_of(
    rf"{_COMPANY} (?:\pL{{1,2}}\.)+\pL al v resp [Ss]pp? ssp subspp? var cv pv sv Jr Sr Proc Conf "
    r"Symp Int Natl Acad Sci Soc Am Phys Rev Lett Chem Biol Med Appl Commun Comput Math Trans"
)
# Abbreviations that close a phrase, so that a capitalised word after one starts a sentence.
_CLOSING = _any_of(r"etc [btq]\.i\.d [oqb]\.d p\.o i\.[vpm] s\.c [ap]\.m")
# A capital is an initial after a name, an initial or a bracket, but not in "25 degrees C".
_INITIAL = rf"(?:{_ANY}(?:[(\[]|\b(?:by|[A-Z][a-z]+,?){_SPACE}+))?(?:[A-Z]\.?-)?\p{{Lu}}"
_LETTERED = r"(?i:group|arm|type|phase|stage|grade|class|vitamin|hepatitis|study|part|factor) [A-Z]"
_LIST_NUMBER = rf"(?:{_ANY}[:;]{_SPACE}+)?(?:\d{{1,2}}|[ivx]{{1,3}}|[IVX]{{1,3}}|[a-e])"
# Seven words or more with no capital: in such text a small letter may start a sentence.
_UNCASED_SENTENCE = rf"[^A-Z]*(?: [^A-Z ]+){{6}}(?:[a-z]{{3}}|[\d%)])\.{_SPACE}+"

_OPENING_WORD = _any_of(
    "The This That These Those There Their They It Its We Our An All Both Each Most Some No "
    "In On At For From To Of By With As After Although Among Based Because Before Compared "
    "Despite During Given If Since Using When While What Which How However Here Thus Therefore "
    "Moreover Furthermore Further Finally First Second Then Also But Yet Such One Two Three Many "
    "Other Overall Additionally Patients Participants Subjects Data Results Methods Conclusions?"
)
_SURE_START = rf"{_OPEN}*(?:{_OPENING_WORD}\b|A{_SPACE}|[A-Z]{{5,}}:)"
# A capital, a number, a symbol, "(b)", or a name such as "mRNA", "p53", "t-tests" or "β-blockers".
_LIKELY_START = (
    rf"""{_OPEN}*(?:[^\p{{Ll}}(\["'“‘«`¿¡,;:.!?)\]=]"""
    r"|\p{Greek}|[a-z]+-?[A-Z\d]|[a-z]-|(?:[ivx]+|[a-z])\))"
)
_NUMBER_START = rf"{_OPEN}*(?:#|[A-Z]*-?\d|[IVX]+\b|[A-Z]{{2,}}[-/])"
_CONTINUATION = _any_of("and or was were is are had who [Gg]ov [Cc]om [Oo]rg") + r"\b"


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
    # Most rules need only the last word or two, and run several times faster on just those.
    starts = tf.maximum(tf.strings.length(pieces) - _TAIL_BYTES, 0)
    tails = tf.strings.substr(pieces, starts, tf.fill(tf.shape(starts), _TAIL_BYTES))

    def piece(pattern: str) -> tf.Tensor:
        return tf.strings.regex_full_match(pieces, pattern)

    def before(pattern: str) -> tf.Tensor:
        return tf.strings.regex_full_match(tails, rf"(?:{pattern})\.{_SPACE}*")

    def after(pattern: str) -> tf.Tensor:
        return tf.strings.regex_full_match(following, rf"(?:{pattern}){_ANY}")

    forced = piece(rf"{_ANY}(?:{_BLANK_LINE}|{_FULL_WIDTH_STOP}){_SPACE}*")
    joined = (
        before(f"{_word(_LEADING)}|{_LIST_NUMBER}")
        | after(_CONTINUATION)
        | (before(_word(_NUMBERING)) & after(_NUMBER_START))
        | (before(_word(_COMPANY)) & after("All rights"))  # A copyright notice is one unit.
    )
    initial = before(_INITIAL) | (before(_word("[A-Z]")) & after(r"[A-Z]\."))
    bracketed = piece(rf"{_ANY}[(\[]{_NO_BRACKET}") & after(rf"{_NO_BRACKET}[)\]]")
    closing = before(_word(_CLOSING))
    doubtful = (
        before(_word(_TRAILING)) | closing | bracketed | (initial & ~before(_word(_LETTERED)))
    )
    sure = after(_SURE_START) | (closing & after("[A-Z][a-z]"))
    plain = before(_word("[a-z]{6,}")) | piece(_UNCASED_SENTENCE)
    likely = after(_LIKELY_START) | (plain & after("[a-z]{2}"))
    return forced | (tf.where(doubtful, sure, likely) & ~joined)


def _split(text: tf.Tensor, separator: bytes) -> tuple[tf.Tensor, tf.Tensor]:
    """The parts of all texts in one vector, and the row that each came from."""
    parts = tf.raw_ops.StringSplitV2(input=text, sep=separator)
    return parts.values, parts.indices[:, 0]


def _trimmed_rows(parts: tf.Tensor, rows: tf.Tensor, row_count: tf.Tensor) -> tf.RaggedTensor:
    parts = tf.strings.regex_replace(parts, f"^{_SPACE}+|{_SPACE}+$", "")
    kept = tf.where(parts != "")[:, 0]
    splits = tf.searchsorted(tf.gather(rows, kept), tf.range(row_count + 1), out_type=tf.int64)
    return tf.RaggedTensor.from_row_splits(tf.gather(parts, kept), splits, validate=False)
