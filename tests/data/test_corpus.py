import gzip
import json

import pytest

from movetag.data import mixture
from movetag.data.corpus import Abstract, read_corpus, split_file, without_closing_lines
from movetag.data.labels import MOVES, Scheme, ordered
from movetag.errors import InputError, UsageError

TEXT = "###1\nstudy design\tA trial.\nRESULTS\tIt fell\tby 5 µg.\n\n###2\nRESULTS\tIt rose.\n"
EXPECTED = [
    Abstract("1", ("A trial.", "It fell\tby 5 µg."), ("study design", "RESULTS")),
    Abstract("2", ("It rose.",), ("RESULTS",)),
]
JSON_LINES = "\n".join(
    json.dumps({"id": a.id, "sentences": a.sentences, "labels": a.labels}) for a in EXPECTED
)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", TEXT.encode()),
        ("a.txt", TEXT.replace("\n\n", "\n").rstrip().encode()),
        ("a.txt", TEXT.replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.txt.gz", gzip.compress(TEXT.encode())),
        ("a.jsonl", JSON_LINES.encode()),
        ("a.jsonl.gz", gzip.compress(JSON_LINES.encode())),
    ],
)
def test_every_form_reads_the_same(name, content, tmp_path):
    (tmp_path / name).write_bytes(content)
    assert read_corpus(tmp_path / name) == EXPECTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"###1\nRESULTS It fell.\n", ":2: cannot read"),
        (b"###1\nRESULTS\t \n", ":2: cannot read"),
        ("###1\nA\tFine.\nA\t5 µg\n".encode("cp1252"), ":3: the text is not UTF-8"),
        (b'{"sentences": ["a"], "labels": ["A"]}\n{"sen', ":2: not JSON"),
        (b'{"sentences": ["a", "b"], "labels": ["A"]}', ":1: 2 sentences but 1 labels"),
        (b'{"sentences": "a", "labels": ["A"]}', ':1: "sentences" is missing'),
        (b"\n", " is empty"),
        (b"###1\n\n###2\n", " is empty"),
    ],
)
def test_a_fault_is_named_with_its_line(content, message, tmp_path):
    (tmp_path / "a.txt").write_bytes(content)
    with pytest.raises(InputError, match=f"a.txt{message}"):
        read_corpus(tmp_path / "a.txt")


def test_two_files_for_one_split_are_ambiguous(tmp_path):
    (tmp_path / "dev.txt").touch()
    (tmp_path / "dev.jsonl").touch()
    with pytest.raises(UsageError, match="both the dev split"):
        split_file(tmp_path, "dev")


TRIAL = Abstract(
    "1",
    ("Why.", "We did it.", "It works.", "NCT01 .", "Funded by a charity."),
    ("OBJECTIVE", "METHODS", "CONCLUSIONS", "METHODS", "BACKGROUND"),
)
LABELS = (*MOVES, "OTHER")


def sets(scheme, abstract=TRIAL):
    (example,) = scheme.examples([abstract], LABELS)
    return [
        "+".join(n[:2] for n, ok in zip(LABELS, row, strict=True) if ok) for row in example.allowed
    ]


def test_closing_lines_are_kept_dropped_or_relabelled():
    assert sets(Scheme("official")) == ["OB", "ME", "CO", "ME", "BA"]
    assert sets(Scheme("cleaned")) == ["OB", "ME", "CO"]
    assert sets(Scheme("closing_as_other")) == ["OB", "ME", "CO", "OT", "OT"]
    long_method = Abstract("1", ("We did it.",), ("METHODS",))
    assert without_closing_lines(long_method) == long_method


def test_a_lone_opening_heading_allows_both_openings():
    assert sets(Scheme("cleaned", merge_openings=True)) == ["BA+OB", "ME", "CO"]
    both = Abstract("1", ("a", "b", "c"), ("BACKGROUND", "OBJECTIVE", "RESULTS"))
    assert sets(Scheme(merge_openings=True), both) == ["BA", "OB", "RE"]


def test_a_label_maps_to_a_set_whatever_its_case():
    abstract = Abstract("1", ("a", "b"), ("background", "Finding"))
    assert sets(Scheme(label_map={"finding": ("RESULTS", "CONCLUSIONS")}), abstract) == [
        "BA",
        "RE+CO",
    ]
    assert ordered(["zoo", "results", "RESULTS", "Aim", "METHODS"]) == (
        "METHODS",
        "RESULTS",
        "Aim",
        "zoo",
    )


@pytest.mark.parametrize(
    "entry",
    [
        {"weight": 1},
        {"name": "a", "wieght": 1},
        {"name": "a", "weight": 0},
        {"name": "a", "variant": "x"},
    ],
)
def test_a_wrong_mixture_entry_is_quoted(entry):
    with pytest.raises(UsageError, match="config.corpora entry {"):
        mixture.corpora({"corpora": [entry], "variant": "official"}, ".")
