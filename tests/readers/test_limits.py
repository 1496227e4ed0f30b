"""Inputs past the default limits are refused, under a cap on memory and processor time."""

import gzip
import json
import resource
import sys
import zipfile
import zlib

import pytest
from support import TEXTS, T, run

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
MEGABYTE = 10**6


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (2000 * MEGABYTE,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (120,) * 2)


def score(folder):
    result = run("-m", "spacy_coherence", "score", folder, check=False, preexec_fn=capped)
    return result.returncode, [json.loads(line) for line in result.stdout.splitlines()]


def test_each_limit_names_its_setting_and_the_run_goes_on(tmp_path):
    row, bomb = json.dumps({"text": T}) + "\n", gzip.compress(b"a" * 10 * MEGABYTE)
    files = {
        "a.txt": b"word " * 500_000,
        "b.jsonl.gz": bomb * 6 + gzip.compress(f"\n{row}".encode()),
        "c.txt.gz": bomb * 1000,
        "d.jsonl.gz": bomb * 1000,
        "e.jsonl": ("[" * 100_000 + "\n" + "[" * 600 + "]" * 600 + "\n" + row).encode(),
        "f.html": b"<div>" * 1_000_000,
        "g.spacy": zlib.compress(b"\0" * 210 * MEGABYTE, 1),
    }
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    with zipfile.ZipFile(tmp_path / "h.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b"<a/>" * 10 * MEGABYTE)
    status, rows = score(tmp_path)
    assert status == 1
    assert [row["error"].split("--max-")[-1] if "error" in row else "" for row in rows] == [
        *("chars.", "line-bytes.", "", "unpacked-bytes.", "line-bytes.", "unpacked-bytes."),
        *("nesting.", "nesting.", "", "nesting.", "unpacked-bytes.", "unpacked-bytes."),
    ]


def test_a_book_is_scored_whole_and_endless_marks_hang_nothing(tmp_path):
    (tmp_path / "a.txt").write_text("\n\n".join(TEXTS * 56))
    marks = [*'!.*_[<("…\n\t|-', "a!", "[a](", "<p>", "Hi A\n", "Ã©", ". "]
    lines = (json.dumps(f"{T} {mark * 20_000} {T}") + "\n" for mark in marks)
    (tmp_path / "b.jsonl").write_text("".join(lines))
    status, (book, *others) = score(tmp_path)
    assert len((tmp_path / "a.txt").read_text().split()) > 100_000
    assert (status, book["sentences"], len(book["pairs"])) == (0, 7 * 30 * 56, 7 * 30 * 56 - 1)
    assert [row["coherence"] is not None for row in others] == [True] * len(marks)
