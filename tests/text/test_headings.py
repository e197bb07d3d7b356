import pytest

from movetag.text import heading_words, headings


def sections(text, marked=()):
    return [
        (s.heading, text[s.start : s.end].strip()) for s in headings.find_sections(text, marked)
    ]


@pytest.mark.parametrize(
    "style",
    ["{}: ", "{} : ", "{}:", "{} – ", "{}—", "{}- ", "{}. ", "{} ", "{}", "[{}] ", "**{}:** "],
)
@pytest.mark.parametrize("case", [str, str.upper])
def test_heading_styles(style, case):
    parts = [(case("Aim"), "To test it."), (case("Materials and methods"), "We ran it.")]
    parts.append((case("Results"), "Patients slept."))
    assert sections(" ".join(style.format(name) + body for name, body in parts)) == parts


@pytest.mark.parametrize(
    "text",
    [
        "The results show that: it works. Two aims: speed and size.",
        "Results-based financing is common. Design Thinking is too.",
        "Methods for this are few. Results were mixed. Conclusions differ.",
        "Abstract Meaning Representation is a formalism.",
        "We read Methods: A Primer, and liked it.",
        "COPD: a review of what is known.",
    ],
)
def test_prose_has_no_headings(text):
    assert sections(text) == [(None, text)]


def test_terse_sections_need_no_full_stop():
    assert sections("Design: Cohort study Setting: Two wards Results: It works.") == [
        ("Design", "Cohort study"),
        ("Setting", "Two wards"),
        ("Results", "It works."),
    ]


def test_the_word_abstract_is_dropped():
    assert sections("Abstract We ran it.") == [(None, "We ran it.")]
    assert sections("Abstract: Methods: We ran it.") == [("Methods", "We ran it.")]


def test_unknown_headings_count_in_capitals_or_if_the_file_marks_them():
    assert sections("AIM: To test. THE BIG PICTURE: Good.")[1] == ("THE BIG PICTURE", "Good.")
    assert sections("Why us: We can.", ["Why us"]) == [("Why us", "We can.")]


@pytest.mark.parametrize(
    "names, moves",
    [
        (["Design/methodology/approach", "Originality/value"], ["METHODS", "CONCLUSIONS"]),
        (["Aim of the study", "Main outcome measure(s)"], ["OBJECTIVE", "METHODS"]),
        (["Methodology/Principal Findings"], ["METHODS RESULTS"]),
        (["Importance", "Results", "Importance"], ["BACKGROUND", "RESULTS", "CONCLUSIONS"]),
        (["Outcomes", "Results"], ["METHODS", "RESULTS"]),
        (["Methods", "Outcomes"], ["METHODS", "RESULTS"]),
        (["Trial registration", "Summary", "Why us"], ["OTHER", "", ""]),
    ],
)
def test_allowed_moves(names, moves):
    assert heading_words.allowed_moves(names) == [set(text.split()) for text in moves]
