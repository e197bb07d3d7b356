import importlib
import json

import pytest

from bigru_tf import search
from movetag.training import config as configs
from tests import tiny

WITHOUT_TENSORFLOW = (
    "import runpy, sys; sys.modules['tensorflow'] = sys.modules['keras'] = None; "
    "runpy.run_module(sys.argv.pop(1), run_name='__main__')"
)


@pytest.mark.parametrize(
    "module", ["bigru_tf.train", "msm_tf.train", "msm_tf.export", "bigru_tf.search", "movetag"]
)
def test_help_needs_no_tensorflow(module):
    result = tiny.python("-c", WITHOUT_TENSORFLOW, module, "--help")
    assert result.returncode == 0 and "Usage:" in result.stdout, result.stderr


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--config.epoch=3", "Did you mean: config.epochs"),
        ("--config.epochs=many", "--config.epochs=many"),
        ("--config.batch_size=0", "Set --config.batch_size to 1 or more"),
        ("--config.dropout=nan", "between 0 and 0.99"),
        ("--config.variant=clean", "official, cleaned"),
        ("--config.glove=absent.txt", "GloVe file absent.txt does not exist"),
        ("--config.init_from=absent", "model absent does not exist"),
        ("--config.unlabelled=x.jsonl", "need a teacher"),
        ("--config=bigru", "nor one of: bigru_cnn, bigru_paper"),
        ("--config=msm_paper", "Use python -m msm_tf.train"),
        ("--config=typo.py", "typo.py:4: "),
        ("--data=absent", "corpus absent does not exist"),
        ("--data=.", "has no train split"),
        ("--workdir=typo.py", "is a file"),
        ("stray", "unexpected argument 'stray'"),
    ],
)
def test_misuse_gets_one_short_error_without_tensorflow(flag, message, corpus, tmp_path):
    (tmp_path / "typo.py").write_text(
        "from bigru_tf.config import default_config\n"
        "def get_config():\n    config = default_config()\n    config.filter = 3\n"
    )
    flags = ["--config=bigru_paper", f"--data={corpus}", "--workdir=run", flag]
    result = tiny.python("-c", WITHOUT_TENSORFLOW, "bigru_tf.train", *flags, cwd=tmp_path)
    assert result.returncode == 2 and message in result.stderr
    assert len(result.stderr) < 400 and not (tmp_path / "run").exists()


@pytest.mark.parametrize("name", configs.shipped())
def test_shipped_configs_are_valid_locked_and_survive_json(name):
    config = configs.load(name)
    family = importlib.import_module(f"{config.family}.config")
    configs.check(config)
    family.check(config)
    assert config.is_locked
    stored = configs.as_json(config)
    assert configs.as_json(configs.from_json(family.default_config(), stored)) == stored


def test_the_search_covers_the_papers_grid_and_chooses_on_dev(tmp_path, monkeypatch, capsys):
    grid = []

    def train(command):
        config, _, folder, _ = search.binaries.parse_training_flags("bigru_tf", command[3:], "")
        grid.append((config.filters, config.units, config.select_by, config.epochs))
        dev = {"macro": {"precision": 0.9 if grid[-1][:2] == (256, 50) else 0.8}}
        folder.mkdir()
        (folder / "metrics.json").write_text(json.dumps({"dev": {"corpus": dev}}))
        return search.subprocess.CompletedProcess(command, 0)

    monkeypatch.setattr(search.subprocess, "run", train)
    search.search(
        ["--config=bigru_paper", "--data=d", f"--workdir={tmp_path}", "--config.epochs=2"]
    )
    assert grid == [(f, u, "macro_precision", 2) for f in (128, 256) for u in (25, 50, 75, 100)]
    assert capsys.readouterr().out.endswith(f"best: {tmp_path}/filters256_units50/export\n")
