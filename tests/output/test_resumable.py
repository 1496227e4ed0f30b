import json
import resource
import signal
import subprocess
import sys
import time
from functools import partial

import pytest
import srsly
from support import TEXTS, run


@pytest.fixture
def texts(tmp_path):
    rows = [
        {"id": i, "text": None if i == 3 else f"{TEXTS[i % 30]}\n\nNo. {i}."} for i in range(300)
    ]
    srsly.write_jsonl(tmp_path / "in.jsonl", rows)
    return tmp_path / "in.jsonl"


def stop_midway(texts, output, how):
    """Feed half of the input, wait for some rows, and send a signal."""
    command = [sys.executable, "-m", "spacy_coherence", "score", "--keep-columns", "-o", output]
    # A shell's background job would hand down a SIGINT that is ignored.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, preexec_fn=heed, **pipes) as process:
        process.stdin.write(b"".join(texts.read_bytes().splitlines(keepends=True)[:200]))
        process.stdin.flush()
        while process.poll() is None and not output.with_name(f".{output.name}.progress").exists():
            time.sleep(0.05)
        process.send_signal(how)
        return process.wait(), process.stderr.read().decode()


@pytest.mark.parametrize(("name", "how"), [("a.csv", signal.SIGKILL), ("a.jsonl", signal.SIGINT)])
def test_a_stopped_run_resumes_with_no_row_lost_or_doubled(texts, tmp_path, name, how):
    output, whole = tmp_path / name, tmp_path / f"whole_{name}"
    status, messages = stop_midway(texts, output, how)
    assert (status, "Traceback" in messages) == (130 if how == signal.SIGINT else -9, False)
    assert not output.exists()
    with output.with_name(f"{name}.partial").open("a") as draft:
        draft.write('{"half a row')

    def score(*options, data):
        command = "-m", "spacy_coherence", "score", "--keep-columns", *options
        return run(*command, input=data, check=False)

    changed = score("-o", output, "--resume", data=texts.read_text().replace("jar", "pot"))
    assert "first records" in changed.stderr
    resumed = score("-o", output, "--resume", data=texts.read_text())
    assert (resumed.returncode, resumed.stderr[:11]) == (1, "1 record(s)")
    score("-o", whole, data=texts.read_text())
    assert output.read_bytes() == whole.read_bytes()
    assert {path.name for path in tmp_path.iterdir()} == {texts.name, name, whole.name}


def test_a_full_disk_leaves_the_old_output_and_a_run_to_resume(cli, texts, tmp_path):
    output = tmp_path / "out.jsonl"
    output.write_text("old")
    full = run(
        *("-m", "spacy_coherence", "score", texts, "-o", output),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000)),
        check=False,
    )
    assert (full.returncode, "Traceback" in full.stderr, output.read_text()) == (1, False, "old")
    assert "other options" in cli("score", texts, "-o", output, "--resume", "--keep-columns")[2]
    cli("score", texts, "-o", output, "--resume")
    assert [json.loads(line)["id"] for line in output.read_text().splitlines()] == list(range(300))


def test_strict_stops_at_the_first_bad_record(cli, texts, tmp_path):
    status, _, messages = cli("score", texts, "--strict", "-o", tmp_path / "out.jsonl")
    assert (status, "in.jsonl:4" in messages) == (1, True)
    assert not (tmp_path / "out.jsonl").exists()
