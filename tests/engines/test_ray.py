"""On a real Ray cluster of one node, on loopback."""

import socket
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace

import psutil
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import requests
import srsly
from pytest import approx
from support import EQUAL, TEXTS, json_rows

from spacy_coherence.engines.ray_data import LOCAL_ONLY, FileScorer
from spacy_coherence.readers.record import Options
from spacy_coherence.records import RecordScorer


@pytest.fixture
def shards(tmp_path):
    (tmp_path / "in/part").mkdir(parents=True)
    rows = [{"text": text} for text in TEXTS]
    srsly.write_jsonl(tmp_path / "in/a.jsonl", [*rows * 40, {"text": None}])
    srsly.write_jsonl(tmp_path / "in/part/a.jsonl", rows)
    pq.write_table(pa.Table.from_pylist(rows), tmp_path / "in/part/b.parquet")
    return tmp_path / "in"


def kill_writer(driver, draft):
    """The descendant that holds the file open, once it has written rows."""
    while driver.poll() is None:
        if draft.exists() and draft.stat().st_size:
            for child in psutil.Process(driver.pid).children(recursive=True):
                with suppress(psutil.Error):
                    if str(draft) in (file.path for file in child.open_files()):
                        child.kill()
                        return True
        time.sleep(0.05)
    return False


def test_a_killed_worker_loses_and_doubles_no_row(cli, shards, tmp_path, monkeypatch):
    monkeypatch.setenv("RAY_worker_niceness", "0")  # or the other tests starve its workers
    output = tmp_path / "scores.jsonl"
    command = [
        sys.executable,
        "-m",
        "spacy_coherence",
        "score",
        shards,
        "--ray",
        "local",
        "-o",
        output,
    ]
    with (tmp_path / "log").open("w") as log:
        driver = subprocess.Popen(command, stderr=log)
        was_killed = kill_writer(driver, tmp_path / "scores.jsonl.parts/.a.jsonl.jsonl.partial")
        status, messages = driver.wait(300), (tmp_path / "log").read_text()
    assert was_killed and status == 1 and "1 record(s) could not be read" in messages, messages
    found, expected = json_rows(output.read_text()), json_rows(cli("score", shards)[1])
    assert [row["id"] for row in found] == [row["id"] for row in expected]
    assert [r["coherence"] for r in found] == approx([r["coherence"] for r in expected], abs=EQUAL)


def test_a_local_cluster_sends_no_plain_http(monkeypatch):
    for name, value in LOCAL_ONLY.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("It looked up a host."))
    with pytest.raises(ValueError, match="scheme"):
        requests.get("http://metadata.invalid/")


def test_a_finished_file_is_not_scored_again(shards, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scorer, target = RecordScorer("en_sm"), tmp_path / "out.jsonl"
    job = {"source": "in/part/b.parquet", "target": "out.jsonl"}
    stranger = FileScorer(scorer, "other-0", Options(), False, tmp_path)
    assert "not other-0" in stranger(job)["failure"] and not target.exists()
    assert not replace(stranger, model_id=scorer.pipe.model_id)(job)["failure"]
    assert not stranger(job)["failure"] and len(json_rows(target.read_text())) == len(TEXTS)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "a folder or a .jsonl file"),
        (["-o", "in/part"], "holds some of the input"),
        (["-o", "mine", "--resume"], "is not empty"),
        (["-o", "other", "--resume"], "another model"),
    ],
)
def test_an_output_that_would_lose_something_is_refused(options, message, cli, shards, monkeypatch):
    monkeypatch.chdir(shards.parent)
    for name in ("mine/thesis.txt", "other/a.jsonl.jsonl", "other/.settings"):
        (shards.parent / name).parent.mkdir(exist_ok=True)
        (shards.parent / name).touch()
    assert message in cli("score", "in", "--ray", "local", *options)[2]
