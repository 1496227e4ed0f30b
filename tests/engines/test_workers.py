import pickle
import subprocess
import sys
import time

import datasets
import numpy as np
import psutil
import pytest
import srsly
from pytest import approx
from support import EQUAL, TEXTS, T, json_rows

from spacy_coherence import records
from spacy_coherence.batch import BatchScorer


def test_workers_give_one_processs_rows_in_order(cli, tmp_path):
    texts = [" ".join(TEXTS)] * 8 + [T, "One.", None, *TEXTS[:5]] * 70
    srsly.write_jsonl(tmp_path / "a.jsonl", [{"text": text} for text in texts])
    one, two = (json_rows(cli("score", tmp_path, "--workers", n)[1]) for n in (1, 2))
    assert len(one) == len(texts) and one == two


def test_workers_end_with_a_killed_parent(tmp_path):
    srsly.write_jsonl(tmp_path / "a.jsonl", [{"text": T}] * 50_000)
    command = [sys.executable, "-m", "spacy_coherence", "score", tmp_path, "--workers", "2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        parent.stdout.readline()
        children = psutil.Process(parent.pid).children()
        parent.kill()
    deadline = time.monotonic() + 100
    while children and time.monotonic() < deadline:
        children = [c for c in psutil.wait_procs(children, 1)[1] if c.status() != "zombie"]
    assert not children


def test_copies_of_a_scorer_load_one_model_late(en_sm):
    records._load.cache_clear()
    data = pickle.dumps(BatchScorer(text_field="body"))
    assert len(data) < 1000 and records._load.cache_info().misses == 0
    for scorer in pickle.loads(data), BatchScorer(text_field="body"):
        found = scorer({"body": np.array([T, "One.", None], dtype=object), "n": [1]})
    assert records._load.cache_info().misses == 1
    expected = [en_sm(T)._.coherence, np.nan, np.nan]
    assert found["coherence"] == approx(expected, abs=EQUAL, nan_ok=True)
    assert (found["coherence_warnings"], found["n"]) == (["", "too_short", "unreadable"], [1])


def test_a_first_batch_without_scores_does_not_fix_a_wrong_type():
    data = datasets.Dataset.from_dict({"text": ["", "One.", T, T]})
    assert data.map(BatchScorer(), batched=True, batch_size=2)[3]["coherence"] > 0
    with pytest.raises(ValueError, match="batched=True"):
        data.map(BatchScorer())
