"""Small cases with their right sentences, and real exports with their right counts."""

import csv
import json
from pathlib import Path

import pytest

import movetag
from tests import fakes

ROOT = Path(__file__).parents[2]
EXPORTS = ROOT.parent / "shared" / "exports"
CASES = list(map(json.loads, (ROOT / "tests/cases/inputs.jsonl").read_bytes().splitlines()))

tagger = movetag.Tagger(fakes.FakeModel())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["case"])
@pytest.mark.parametrize(
    "encoding, newline", [("utf-8", "\n"), ("utf-16", "\r\n"), ("cp1252", "\r\n"), ("utf-8", "\r")]
)
def test_small_case(tmp_path, case, encoding, newline):
    path = tmp_path / case["file"]
    content = case["content"] if encoding == "utf-8" else case["content"].lstrip("\ufeff")
    path.write_text(content, encoding, newline=newline)
    results = list(tagger.pipe(movetag.read(path)))
    assert [[s.text for s in result.sentences] for result in results] == case["sentences"]
    assert not any(result.failed for result in results)


@pytest.mark.skipif(not EXPORTS.is_dir(), reason="the real exports are not in ../shared/exports")
def test_real_exports_give_their_counts():
    expected, found = {}, {}
    for row in csv.DictReader((EXPORTS / "INDEX.tsv").read_text().splitlines(), delimiter="\t"):
        results = list(tagger.pipe(movetag.read(EXPORTS / row["file"])))
        expected[row["file"]] = int(row["records"]), int(row["with_abstract"])
        found[row["file"]] = len(results), sum(bool(result.sentences) for result in results)
        assert all(result.title and not result.failed for result in results)
    assert expected and found == expected
