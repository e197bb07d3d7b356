import shutil

import pytest

import movetag
from movetag.writers import output
from tests import fakes

tagger = movetag.Tagger(fakes.FakeModel())
HOSTILE = '</script><script>document.title="x"</script> <!-- records --> & "{doubtful}"'
RECORDS = [
    movetag.Record("We measured bees. Numbers perhaps rose.", id="1", title="Café gardens"),
    movetag.Record("We measured light. Sleep rose.", id="2", title="Wards"),
    movetag.Record(sentences=(HOSTILE,), id=HOSTILE, title=HOSTILE),
    movetag.Record(id="4"),
]


def test_a_notebook_shows_colours_and_escaped_text():
    assert "#009e73" in tagger(RECORDS[0])._repr_html_()
    assert "<script" not in tagger(RECORDS[2])._repr_html_()
    assert "No abstract." in tagger("")._repr_html_()


@pytest.mark.skipif(not shutil.which("chromium"), reason="there is no chromium on PATH")
def test_the_page_in_a_browser(tmp_path):
    playwright = pytest.importorskip("playwright.sync_api")
    path = tmp_path / "a.html"
    output.plan(str(path)).write(tagger.pipe(RECORDS), tagger.labels)
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        requests, errors = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(path.as_uri())

        def shown(selector):
            return [text.strip() for text in page.locator(f"{selector}:visible").all_inner_texts()]

        assert page.title() == "Abstracts by move"
        assert shown("#count") == ["4 of 4 records"]
        assert shown(".doubtful") == ["Numbers perhaps rose."]
        assert shown(".sentences")[-1] == HOSTILE
        page.fill("#search", "BEES cafe")
        assert (shown("h3"), shown("#count")) == (["Café gardens 1"], ["1 of 4 records"])
        page.uncheck("input[value=METHODS]")
        assert shown("h3") == []
        page.fill("#search", "")
        assert shown("[data-move] b") == ["RESULTS", "RESULTS", "BACKGROUND"]
        assert (requests, errors) == ([path.as_uri()], [])
