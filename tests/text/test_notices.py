import pytest

from movetag.text import notices

BODY = "We tested the new drug in mice. It works."


@pytest.mark.parametrize(
    "notice",
    [
        "© 2020 Acme Ltd. All rights reserved.",
        "© 2019",
        "(C) 2009 ABC. Published by Acme B.V. All rights reserved.",
        "Crown Copyright (c) 2008 Published by Acme Inc.",
        "Copyright © 2021 Acme & Sons, Ltd.",
        "© The Author(s) 2024. This is an open access article under the CC BY license.",
        "This article is protected by copyright. All rights reserved.",
        "(PsycInfo Database Record (c) 2022 APA, all rights reserved)",
        "(PsycINFO Database Record",
        "(ABSTRACT TRUNCATED AT 250 WORDS)",
        "(Contains 3 tables and 1 figure.)",
        "[ABSTRACT FROM AUTHOR] Copyright of Acme Letters is the property of Acme Ltd.",
    ],
)
def test_a_closing_notice_is_cut(notice):
    text, cut = notices.remove(f"{BODY} {notice}")
    assert (text, " ".join(cut)) == (BODY, notice)


@pytest.mark.parametrize(
    "notice",
    [
        "© 2019 Acme Ltd",
        "© 2019",
        "© 2019 Acme Press. All rights reserved.",
        "© 2020 The Authors. Published by Acme Ltd",
    ],
)
def test_an_opening_notice_takes_no_sentence_with_it(notice):
    assert notices.remove(f"{notice} {BODY}") == (BODY, [notice])


@pytest.mark.parametrize(
    "text",
    [
        "Copyright law is changing. Copyright holders object.",
        "We used the Pain Scale© and Stats (© 2019 Acme) in all trials.",
        "We enrolled (a) 10 nurses, (b) 20 doctors and (c) 2000 patients.",
        "Published by Acme in 1920, the novel sold badly.",
        "It rose (Figure 2) and fell (abstract reasoning).",
    ],
)
def test_the_authors_own_words_stay(text):
    assert notices.remove(text) == (text, [])


@pytest.mark.parametrize(
    "text", ["", "-", "N/A", "nan", "[No abstract available]", "Abstract not available.", "None"]
)
def test_placeholders(text):
    assert notices.is_placeholder(text)


@pytest.mark.parametrize("text", ["None died.", "No abstract concept was learned.", "It works."])
def test_short_abstracts_are_not_placeholders(text):
    assert not notices.is_placeholder(text)
