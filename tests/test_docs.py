"""Runs the manual: `sh` and `python` blocks must work, and `bash` blocks need more than a test."""

import importlib
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from movetag.training import binaries
from tests import tiny

PAGES = [tiny.ROOT / "README.md", *sorted((tiny.ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p, "sh") or blocks(p, "python")], ids=lambda p: p.name
)
def test_the_examples_run(page, tmp_path):
    shutil.copytree(tiny.ROOT / "examples", tmp_path / "examples")
    tiny.write_corpus(tmp_path / "my_corpus")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    programs = (
        ["bash", "-euo", "pipefail", "-c", "\n".join(blocks(page, "sh"))],
        [sys.executable, "-c", "\n".join(blocks(page, "python"))],
    )
    for program in programs:
        result = subprocess.run(
            program, cwd=tmp_path, env=tiny.environment(PATH=path), capture_output=True, text=True
        )
        assert result.returncode == 0, result.stderr


def test_training_commands_that_are_too_long_to_run_have_valid_flags():
    text = "\n".join(b for page in PAGES for b in blocks(page, "bash")).replace("\\\n", " ")
    commands = re.findall(r"python -m (\w+_tf)\.(?:train|search) (.*)", text)
    assert len(commands) > 10
    for family, flags in commands:
        flags = shlex.split(flags.replace("=configs/", f"={tiny.ROOT}/configs/"), comments=True)
        assert binaries.parse_training_flags(family, flags, "")[0].family == family


def test_the_readme_shows_the_demos_real_output_and_there_is_no_log_noise():
    environment = tiny.environment(TF_ENABLE_ONEDNN_OPTS="1")  # makes TensorFlow announce itself
    del environment["TF_CPP_MIN_LOG_LEVEL"]
    example = tiny.ROOT / "examples" / "abstract.txt"
    result = tiny.python("-m", "movetag", "predict", example, env=environment)
    assert result.stdout.split() == blocks(PAGES[0], "text")[0].split()
    assert len(result.stderr.splitlines()) == 1, result.stderr


@pytest.mark.parametrize("family", ["bigru_tf", "msm_tf"])
def test_every_config_field_is_documented(family):
    manual = "".join(page.read_text() for page in PAGES)
    config = importlib.import_module(f"{family}.config").default_config()
    assert [field for field in config if f"`{field}`" not in manual] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda p: p.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / (file or page.name)
        assert target.exists(), file
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", t).replace(" ", "-") for t in titles]
