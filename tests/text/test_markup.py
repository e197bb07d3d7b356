import pytest

from movetag.text import latex, markup


@pytest.mark.parametrize(
    "raw, plain",
    [
        ("CO<sub>2</sub> in <i>rats</i>", "CO2 in rats"),
        ("10<sup>5</sup> cells per m<sup>2</sup>", "10^5 cells per m2"),
        ("R &amp; D, &#945;, &amp;lt;5, &lt;i&gt;x&lt;/i&gt;", "R & D, α, <5, x"),
        ('<p class="a">One.</p><p>Two<br/>three.</p>', "One.\n\nTwo three."),
        ("<mml:math><mml:mi>x</mml:mi></mml:math> rose", "x rose"),
        ("a\xa0b\r\nc\r\n \r\nd\0 \x1b[31me\x1b[0m", "a b c\n\nd e"),
        ("cafe\u0301 hy\xadphen \ud83d", "café hyphen \ufffd"),
        (r"5\% of $\sim$10 $\mu$m at $z = 2$, 5$^\circ$", "5% of ∼10 μm at z = 2, 5°"),
        (r"Sj{\"o}gren, Fran\c{c}ois and na\"{\i}ve", "Sjögren, François and naïve"),
        (r"\textit{E. coli} in Fig.~1 at ~5\%", "E. coli in Fig. 1 at ~5%"),
        (r"H$\alpha$ and $\frac{a}{b}$ by \tool{Mesa}", "Hα and (a)/(b) by Mesa"),
    ],
)
def test_markup_becomes_plain_text(raw, plain):
    assert markup.to_plain(raw) == (plain, [])


@pytest.mark.parametrize(
    "text",
    [
        "Pain fell (p<0.05) in those aged >65.",
        "If a<b and c>d, then <z> = 2.",
        "It cost $5 to $10, or US$3-US$4, or $1-$2.",
        "It cost $500 (p<0.05) vs $300.",
        "R&D &notice; sets {1, 2} -- in C:\\Users",
    ],
)
def test_what_only_looks_like_markup_stays(text):
    assert markup.to_plain(text) == (text, [])


def test_titles_are_reported_as_headings():
    text, headings = markup.to_plain("<jats:title>What we did</jats:title><jats:p>It.</jats:p>")
    assert (text, headings) == ("What we did:\n\nIt.", ["What we did"])


def test_bibtex_loses_its_braces_and_keeps_a_bare_percent_sign():
    assert latex.to_plain("{DNA} rose 5% in 1--2 ``runs''", bibtex=True) == (
        "DNA rose 5% in 1–2 “runs”"
    )
