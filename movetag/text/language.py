"""Tells text that is plainly not English. It says nothing when in doubt."""

# ruff: noqa: SIM905

import unicodedata

_ENGLISH = frozenset(
    """the of and to with that for were is are this we by from on be it which these have has not
    was an at our their than between""".split()
)
# Frequent words of other languages written in Latin letters, and rare in English abstracts.
_FOREIGN = frozenset(
    """el la los las de del que y en por para con una se es fue le les des du et une est dans pour
    sur au sont ont été der die das und von mit den ist zu ein eine wurde wurden für bei im nicht
    do da dos em um uma com não foi foram os il di che della sono è gli dei het een van zijn werd
    voor och att är av på og af til er som ve bir bu ile için olarak yang dan ini dengan untuk
    pada w z na się nie jest oraz je ja että az és și în của và là các""".split()
)
_SAMPLE = 400


def is_foreign(text: str) -> bool:
    sample = text[:_SAMPLE].lower()
    words = sample.split()
    english = len(_ENGLISH.intersection(words))
    if english >= 5:
        return False
    letters = [character for character in sample if character.isalpha()]
    other_script = sum(not unicodedata.name(c, "").startswith("LATIN") for c in letters)
    foreign = len(_FOREIGN.intersection(words))
    return (
        other_script > len(letters) / 2
        or foreign >= 2 * english + 3
        or (english == 0 and len(words) >= 35)
    )
