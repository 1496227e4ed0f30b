import csv
import os

import pytest
import srsly
from support import TEXTS, T


@pytest.fixture
def source(tmp_path):
    texts = [*TEXTS[:8], T, T, "One."]
    rows = [{"id": i, "text": t, "model": "mine", "coherence": "x"} for i, t in enumerate(texts)]
    srsly.write_jsonl(tmp_path / "in.jsonl", [*rows, {"id": 11, "text": None}])
    return tmp_path / "in.jsonl"


def run_filter(cli, source, *options):
    status = cli("filter", source, "-o", source.with_name("out.jsonl"), *options)[0]
    kept, rejected = (
        list(srsly.read_jsonl(source.with_name(f"out{end}.jsonl"))) for end in ("", ".rejected")
    )
    assert status == 1 and sorted(row["id"] for row in kept + rejected) == list(range(12))
    assert all(rows == sorted(rows, key=lambda row: row["id"]) for rows in (kept, rejected))
    return kept, {row["id"]: row["coherence_reason"] for row in rejected}


def test_a_least_score_parts_the_rows(cli, source, en_sm):
    kept, reasons = run_filter(cli, source, "--min-score", 0.51)
    low = {i for i, text in enumerate(TEXTS[:8]) if en_sm(text)._.coherence < 0.51}
    assert low and {i for i, reason in reasons.items() if reason == "below_min_score"} == low
    assert reasons[10] == "too_short" and reasons[11].startswith("unreadable: ")
    assert kept[-1] | {"coherence": 0} == {
        **{"id": 9, "text": T, "model": "mine", "input_coherence": "x"},
        **{"coherence": 0, "coherence_warnings": []},
    }


@pytest.mark.parametrize("count", [0, 3, 10])
def test_a_fraction_keeps_exactly_the_best(count, cli, source):
    every, _ = run_filter(cli, source, "--min-score", 0)
    kept, reasons = run_filter(cli, source, "--keep-fraction", count / 10, "--unscored", "keep")
    best = sorted(every, key=lambda row: -row["coherence"])[:count]
    assert [row["id"] for row in kept] == [*sorted(row["id"] for row in best), 10]
    assert list(reasons.values())[:-1] == ["outside_keep_fraction"] * (10 - count)


def test_plain_files_go_to_sheets_with_their_text(cli, tmp_path):
    (tmp_path / "a.txt").write_text(f"=1+1 {T}")
    assert cli("filter", tmp_path / "a.txt", "--min-score", 1, "-o", tmp_path / "out.csv")[0] == 0
    (row,) = csv.DictReader((tmp_path / "out.rejected.csv").open(encoding="utf-8-sig"))
    assert (row["text"], row["coherence_reason"]) == (f"'=1+1 {T}", "below_min_score")
    assert (tmp_path / "out.csv").read_text("utf-8-sig").startswith("coherence,")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "either --min-score or"),
        (["--min-score", 0.1, "--rejected", "in.jsonl"], "also an input"),
        (["--min-score", 0.1, "--rejected", "out.jsonl"], "two files"),
        (["--keep-fraction", 0.1, "--strict"], "not a text"),
    ],
)
def test_a_refusal_writes_nothing(options, message, cli, source, monkeypatch):
    monkeypatch.chdir(source.parent)
    status, _, error = cli("filter", source, "-o", "out.jsonl", *options)
    assert status == 1 and message in error
    assert list(source.parent.iterdir()) == [source]


def test_a_pipe_is_written_to_and_not_replaced(cli, source, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    cli("filter", source, "--min-score", 0, "-o", tmp_path / "out.jsonl", "--rejected", pipe)
    assert pipe.is_fifo() and os.read(reader, 4096).count(b"coherence_reason") == 2
    os.close(reader)
