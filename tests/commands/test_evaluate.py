import json

import matplotlib.image
import pytest

from movetag import cli
from movetag.errors import InputError, UsageError
from tests import tiny


def test_evaluate_agrees_with_the_run_and_saves_what_it_prints(exports, corpus, tmp_path, capsys):
    model, other = exports["bigru_paper"], exports["bigru_cnn"]
    flags = [f"--data={corpus}", f"--model={model}", f"--compare={other}", f"--output={tmp_path}"]
    assert cli.dispatch(["evaluate", *flags]) == 0
    saved, printed = json.loads((tmp_path / "scores.json").read_text()), capsys.readouterr().out
    for scores, export in ((saved, model), (saved["compared"], other)):
        trained = json.loads((export.parent.parent / "metrics.json").read_text())["test"]["tiny"]
        assert scores["confusion"] == trained["confusion"]
    figures = [f"{100 * value:.2f}" for value in saved["weighted"].values()]
    assert ["weighted", *figures, str(saved["sentences"])] in map(str.split, printed.splitlines())
    low, high = saved["intervals"]["accuracy"]
    assert low <= saved["accuracy"] <= high
    assert f"accuracy: {100 * (saved['accuracy'] - saved['compared']['accuracy']):+.2f}" in printed
    assert matplotlib.image.imread(tmp_path / "confusion.png").std() > 0


def test_other_label_names_need_a_map(exports, tmp_path, capsys):
    data = tiny.write_corpus(tmp_path, rename={"RESULTS": "finding"}) / "dev.txt"
    flags = ["evaluate", f"--data={data}", f"--model={exports['bigru_cnn']}"]
    with pytest.raises(InputError, match="'finding'.*label_map"):
        cli.dispatch(flags)
    with pytest.raises(UsageError, match="FROM=TO"):
        cli.dispatch([*flags, "--label_map=finding"])
    assert cli.dispatch([*flags, "--label_map=finding=RESULTS+CONCLUSIONS"]) == 0
    assert "finding -> RESULTS or CONCLUSIONS" in capsys.readouterr().out


def test_labels_are_read_as_in_training_unless_a_flag_says_otherwise(exports, tmp_path, capsys):
    (tmp_path / "test.txt").write_text("###1\nRESULTS\tIt fell.\nBACKGROUND\tNCT01.\n")
    flags = ["evaluate", f"--data={tmp_path}", f"--model={exports['msm_one_pass']}"]
    for extra, support in (([], "1"), (["--variant=official"], "2")):
        cli.dispatch([*flags, *extra])
        lines = capsys.readouterr().out.splitlines()
        assert [line.split()[-1] for line in lines if line.startswith("macro")] == [support]


def test_info_prints_the_path_labels_and_scores(exports, capsys):
    cli.dispatch(["info", f"--model={exports['bigru_cnn'].parent}"])
    printed = capsys.readouterr().out
    dev = json.loads((exports["bigru_cnn"].parent.parent / "metrics.json").read_text())["dev"]
    assert str(exports["bigru_cnn"]) in printed and "BACKGROUND, OBJECTIVE, METHODS" in printed
    assert f"{100 * dev['tiny']['accuracy']:.2f}" in printed
