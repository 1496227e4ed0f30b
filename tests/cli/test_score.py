import json
import os
import pty
import subprocess
import sys

import pytest
from pytest import approx
from support import EQUAL, TEXTS, T, json_rows, run


def test_files_folders_and_json_lines_come_out_in_order(cli, en_sm, tmp_path):
    (tmp_path / "a.txt").write_text(T)
    (tmp_path / "b").mkdir()
    (tmp_path / "b" / "c.MD").write_text("")
    (tmp_path / "d.jsonl").write_text(f'{{"id": 7, "text": "{T}"}}\n\n{{"text": "One."}}')
    (tmp_path / "e.png").write_bytes(b"\x89PNG")
    status, output, messages = cli("score", tmp_path)
    first, *others = json_rows(output)
    assert first == {
        "id": str(tmp_path / "a.txt"),
        "coherence": approx(en_sm(T)._.coherence, abs=EQUAL),
        "pairs": approx(en_sm(T)._.coherence_pairs, abs=EQUAL),
        "sentences": 4,
        "warnings": [],
        "model": en_sm.get_pipe("coherence").model_id,
    }
    assert [(row["id"], row["sentences"]) for row in others] == [
        (str(tmp_path / "b" / "c.MD"), 0),
        (7, 4),
        (f"{tmp_path / 'd.jsonl'}:3", 1),
    ]
    assert (status, "e.png" in messages) == (0, True)


@pytest.mark.parametrize(("data", "name"), [(T, "stdin"), (json.dumps({"text": T}), "stdin:1")])
def test_standard_input(data, name):
    (row,) = json_rows(run("-m", "spacy_coherence", "score", input=data).stdout)
    assert (row["id"], row["sentences"]) == (name, 4)


def test_a_bad_record_gets_a_row_and_the_rest_are_scored(cli, tmp_path):
    lines = ['{"body": 1', "[]", '{"text": "x"}', '{"body": null}', '{"body": "A \\ud83d. B."}']
    (tmp_path / "a.jsonl").write_text("\n".join(lines))
    (tmp_path / "b.txt").write_bytes(b"\0\1\2\x81\xff" * 9)
    out = tmp_path / "out" / "scores.jsonl"
    status, _, messages = cli("score", tmp_path, "--text-field", "body", "-o", out)
    found = json_rows(out.read_text())
    causes = ["a.jsonl:1: This is not valid", "object", "missing", "null", "", "not text"]
    assert all(cause in row.get("error", "") for cause, row in zip(causes, found, strict=True))
    assert [row["coherence"] is not None for row in found] == [False] * 4 + [True, False]
    assert (status, "5 record(s)" in messages) == (1, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.txt"], "does not exist"),
        (["a.pdf"], "PDF files are not read"),
        (["a.txt", "-o", "a.txt"], "also an input"),
        (["a.txt", "--resume"], "--output"),
        (["a.txt", "-o", "b.xlsx"], "not written"),
        (["a.txt", "--model", "nothing"], "Cannot find"),
    ],
)
def test_a_refusal_comes_before_any_output(cli, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    for name in ("a.txt", "a.pdf"):
        (tmp_path / name).write_text(T)
    status, output, errors = cli("score", *arguments)
    assert (status, output, message in errors) == (1, "", True)
    assert (tmp_path / "a.txt").read_text() == T


def test_a_linked_folder_is_named_and_a_dash_is_standard_output(cli, tmp_path):
    (tmp_path / "a.txt").write_text(T)
    (tmp_path / "loop").symlink_to(tmp_path)
    status, output, messages = cli("score", tmp_path, "-o", "-")
    assert (status, len(output.splitlines())) == (0, 1) and "loop" in messages


def test_a_trained_pipeline_serves_as_the_model(cli, trained, tmp_path):
    (tmp_path / "a.txt").write_text(T)
    (row,) = json_rows(cli("score", tmp_path / "a.txt", "--model", trained("mtl"))[1])
    assert (row["pairs"], row["model"].split("-")[0]) == (None, "custom")


def test_a_terminal_gets_a_table_in_which_ids_stay_text(en_sm, tmp_path):
    (tmp_path / "a.jsonl").write_text(json.dumps({"id": "x\x1b[2J\ny", "text": T}))
    reader, terminal = pty.openpty()
    command = [sys.executable, "-m", "spacy_coherence", "score", tmp_path / "a.jsonl"]
    subprocess.run(command, stdout=terminal, check=True)
    header, row = os.read(reader, 4096).decode().splitlines()
    os.close(reader), os.close(terminal)
    assert header.split()[0] == "score"
    assert row.split()[0] == f"{en_sm(T)._.coherence:.2f}"
    assert row.endswith(r"x\x1b[2J\ny")


def test_rows_stream_out_before_the_input_ends_and_a_closed_pipe_is_quiet():
    command = [sys.executable, "-m", "spacy_coherence", "score"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes) as process:
        process.stdin.write((json.dumps({"text": TEXTS[0]}) + "\n") * 150)
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["id"] == "stdin:1"
        process.stdout.close()
        process.stdin.close()
        assert process.stderr.read() == ""
