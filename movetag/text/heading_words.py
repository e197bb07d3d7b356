"""The words that authors make headings from, and the moves that each heading allows."""

# ruff: noqa: SIM905

import functools
import re

MOVES = ("BACKGROUND", "OBJECTIVE", "METHODS", "RESULTS", "CONCLUSIONS")
BACKGROUND, OBJECTIVE, METHODS, RESULTS, CONCLUSIONS = MOVES
OTHER = "OTHER"

# Words whose move depends on where the heading stands.
_IMPORTANCE = "BACKGROUND at the start, else CONCLUSIONS"
_OUTCOME = "METHODS before a heading for results, else RESULTS"
_ANY = "any move"

_WORDS = {
    (BACKGROUND,): """background introduction context rationale motivation problem premise
        issue basis""",
    (OBJECTIVE,): "objective aim purpose goal question hypothesis hypotheses",
    (METHODS,): """method methodology methodologies design setting participant patient subject
        material intervention measure measurement procedure approach sample sampling population
        animal exposure source selection extraction collection criteria strategy search location
        technique experiment protocol acquisition eligibility duration taxon instrument tool
        endpoint variable data type place site methodological appraisal assessment comparator""",
    (RESULTS,): "result finding observation",
    (CONCLUSIONS,): """conclusion interpretation implication discussion recommendation lesson
        originality value application contribution outlook perspective opinion commentary
        message practice direction""",
    (METHODS, RESULTS): "synthesis analysis analyses presentation report description case",
    (METHODS, CONCLUSIONS): "limitation caution",
    (RESULTS, CONCLUSIONS): "answer",
    (OTHER,): """registration funding keyword other disclosure acknowledgment acknowledgement
        availability contact abbreviation identifier interest citation""",
    (_IMPORTANCE,): "importance significance relevance impact",
    (_OUTCOME,): "outcome",
    (_ANY,): "abstract summary highlight unlabelled unlabeled content scope novelty diagnosis",
}
_MEANINGS = {
    form: meaning
    for meaning, words in _WORDS.items()
    for word in words.split()
    for form in (word, word + "s")
}
_PHRASES = {
    "analysis": (METHODS,),
    "areas covered": (_ANY,),
    "availability and implementation": (OTHER,),
    "data analysis": (METHODS,),
    "data collection and analysis": (METHODS,),
    "ethnopharmacological relevance": (BACKGROUND,),
    "funding source": (OTHER,),
    "key points": (_ANY,),
    "key words": (OTHER,),
    "level of evidence": (METHODS, OTHER),
    "limitations, reasons for caution": (CONCLUSIONS,),
    "materials and analysis": (METHODS,),
    "methods and analysis": (METHODS,),
    "ethics and dissemination": (_ANY,),
    "patient concerns": (METHODS, RESULTS),
    "patient summary": (_ANY,),
    "primary funding source": (OTHER,),
    "recent findings": (_ANY,),
    "research limitations/implications": (CONCLUSIONS,),
    "source of funding": (OTHER,),
    "statistical analysis": (METHODS,),
    "summary of background data": (BACKGROUND,),
    "supplementary information": (OTHER,),
    "synthesis and applications": (CONCLUSIONS,),
    "what is already known": (BACKGROUND,),
    "what is known": (BACKGROUND,),
    "what is known already": (BACKGROUND,),
    "what is new": (RESULTS, CONCLUSIONS),
    "what this paper adds": (RESULTS, CONCLUSIONS),
    "what this study adds": (RESULTS, CONCLUSIONS),
    "main results and the role of chance": (RESULTS,),
    "study design, size, duration": (METHODS,),
}
_MODIFIERS = frozenset(
    """main major principal principle primary secondary key study studies research clinical trial
    authors authors' author's reviewers' reviewer's practical social managerial policy general
    experimental statistical systematic review evidence expert wider future nursing management
    statement number information brief overall specific translational biological lay graphical
    plain language simple competing conflict conflicts prospero theoretical scientific industrial
    learned used public health potential work paper article""".split()
)
_JOINERS = frozenset(["and", "or", "&", "/", ","])
_PREPOSITIONS = frozenset(["of", "for", "to", "in"])
_ARTICLES = frozenset(["the", "this"])
_WORD = re.compile(r"[a-z']+|[&/,]")

OPENERS = frozenset([*_MEANINGS, *_MODIFIERS, *(phrase.split()[0] for phrase in _PHRASES)])
VOCABULARY = OPENERS.union(_JOINERS, _PREPOSITIONS, _ARTICLES, *map(_WORD.findall, _PHRASES))


@functools.lru_cache(maxsize=4096)
def meaning(heading: str) -> frozenset[str]:
    """What a heading's words stand for. It is empty if this is not a known heading.

    A heading is a list of terms, such as "Materials and main outcome measures". A term's last
    telling word before any preposition decides its move.
    """
    name = heading.lower().replace("(s)", "s").replace("’", "'")
    if name in _PHRASES:
        return frozenset(_PHRASES[name])
    found: set[str] = set()
    term: tuple[str, ...] = ()
    decided = False
    words = _WORD.findall(name)
    for previous, word in zip([",", *words], [*words, ","], strict=True):
        if word in _JOINERS:
            found.update(term)
            term, decided = (), False
        elif word in _PREPOSITIONS:
            decided = bool(term)
        elif word in _MEANINGS:
            term = term if decided else _MEANINGS[word]
        elif word not in _MODIFIERS and (word not in _ARTICLES or previous not in _PREPOSITIONS):
            return frozenset()
    return frozenset(found) if words and words[-1] in OPENERS else frozenset()


def allowed_moves(headings: list[str]) -> list[frozenset[str]]:
    """The moves that each of an abstract's headings allows. An empty set sets no limit."""
    meanings = [meaning(heading) for heading in headings]
    last_results = max((i for i, found in enumerate(meanings) if RESULTS in found), default=-1)
    allowed, past_opening = [], False
    for index, found in enumerate(meanings):
        moves = found - {_IMPORTANCE, _OUTCOME, _ANY}
        if _OUTCOME in found:
            moves |= {METHODS if index < last_results else RESULTS}
        if not moves and _IMPORTANCE in found:
            moves = frozenset([CONCLUSIONS if past_opening else BACKGROUND])
        past_opening = past_opening or bool(moves - {BACKGROUND, OBJECTIVE})
        allowed.append(moves)
    return allowed
