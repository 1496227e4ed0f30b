import subprocess
import sys

from support import ROOT, as_flags

from spacy_coherence.training.checkpoint import read_progress


def weights(output, folder):
    return (output / folder / "coherence" / "weights.safetensors").read_bytes()


def test_a_killed_run_ends_exactly_as_an_unbroken_one(cli, overrides, tmp_path):
    flags = as_flags(overrides | {"training.max_steps": 22, "training.eval_frequency": 4})
    whole, broken = tmp_path / "whole", tmp_path / "broken"
    fit = ["fit", ROOT / "configs/en_sm.cfg", *flags, "--output"]
    assert cli(*fit, whole)[0] == 0

    command = [sys.executable, "-m", "spacy_coherence", *fit, broken]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        next(line for line in process.stdout if line.split()[1:2] == ["8"])
        process.kill()
    assert 8 <= read_progress(broken / "checkpoint").step < 22

    status, output, _ = cli(*fit, broken)
    assert (status, "Resuming from step" in output) == (0, True)
    ours, theirs = read_progress(broken / "checkpoint"), read_progress(whole / "checkpoint")
    assert (ours.step, ours.best_step, ours.best_score) == (22, theirs.best_step, theirs.best_score)
    for folder in ("model-best", "model-last"):
        assert weights(broken, folder) == weights(whole, folder)


def test_a_finished_run_is_repeated_only_for_other_settings(cli, overrides, tmp_path):
    fit = ["fit", ROOT / "configs/lcd.cfg", "--output", tmp_path, *as_flags(overrides)]
    assert "SCORE" in cli(*fit)[1]
    first = weights(tmp_path, "model-last")
    assert "Nothing to do" in cli(*fit)[1]
    assert "Starting anew" in cli(*fit, "--system.seed", 1)[1]
    assert weights(tmp_path, "model-last") != first
    assert weights(tmp_path / "previous-1", "model-last") == first
