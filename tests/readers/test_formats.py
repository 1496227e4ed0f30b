"""The same text gives the same score however it was saved."""

import bz2
import csv
import gzip
import io
import json
import sys

import docx
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from spacy.tokens import DocBin
from support import EQUAL, SENTENCES, T, read_file

from spacy_coherence.readers.formats import FORMAT_OF_SUFFIX

FIRST = 'Zoë’s niece, Mara, found a leak; it was under the "new" sink. She rang a plumber.'
SECOND = " ".join(SENTENCES[2:])
TEXT = f"{FIRST}\n\n{SECOND}"
PAGE = f"""<!doctype html><title>Leak.</title><style>p {{}}</style><nav>Home. About.</nav>
<main><h1>A leak. A fix.</h1>
<p>{FIRST.replace("found", "<b>fo</b>und" + chr(10))}<sup><a href="#n">1</a></sup>
<pre>x = 1. y = 2.</pre><table><tr><td>A pipe.<td>Ten.</table><script>go(). stop().</script>
<ul><li><p>{SENTENCES[2][:-1]}</p><li>{SENTENCES[3][:-1]}</ul></main><p>A comment. Another.</p>"""


def sheet(rows, delimiter=","):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return file.getvalue()


ROWS = [["ID", "Full Text"], ["a", TEXT]]
ROW = json.dumps({"id": "a", "Text": TEXT}, ensure_ascii=False)
SAVED = {
    "a.txt": TEXT,
    "a.md": f"# A leak\n\n{TEXT}\n",
    "a.html": PAGE,
    "layout.html": f"<table><tr><td><p>{FIRST}<p>{SECOND}</table>",
    "form.html": f"<table><tr><td>Name<td>Ann Lee<tr><td>Essay<td><p>{FIRST}<p>{SECOND}</table>",
    "plain.html": f"<pre>{TEXT}</pre>",
    "teaser.html": f"<div><p>{FIRST}<p>{SECOND}</div><article><h2>Next</h2></article>",
    "cited.html": f"<p>{FIRST}<sup>3,4</sup> {SECOND}<h2>References</h2><p>Lee, A. (2019). Pipes.",
    "page": PAGE,
    "a.jsonl": f"\n{ROW}\n\n",
    "rows": f"{ROW}\n",
    "array.json": f"[\n{ROW}\n]",
    "array.jsonl": f"[\n{ROW}\n]",
    "array": f"[{ROW}]",
    "object.json": json.dumps(json.loads(ROW), indent=2),
    "wrapped.json": f'{{"version": 1, "data": [{ROW}]}}',
    "envelope.json": f'{{"message": "Done. One row.", "data": [{ROW}]}}',
    "pandas.json": json.dumps({"id": {"0": "a"}, "text": {"0": TEXT}}),
    "pandas_index.json": json.dumps({"0": {"id": "a", "text": TEXT}}),
    "pandas_split.json": json.dumps({"columns": ROWS[0], "index": [0], "data": ROWS[1:]}),
    "columns.json": json.dumps({"id": ["a"], "text": [TEXT]}),
    "strings.json": json.dumps([TEXT]),
    "a.csv": sheet(ROWS),
    "semicolons.csv": "sep=;\n" + sheet(ROWS, ";"),
    "a.tsv": sheet(ROWS, "\t"),
    "titled.csv": sheet([["Answer", ""], ["Year 9, May", ""], [], ROWS[0], ["", ""], ROWS[1], []]),
    "column.csv": f"essay\n{FIRST} {SECOND}\n",
}


@pytest.fixture
def assert_scores_as_text(cli, nlp, model):
    def check(path):
        status, output, messages = cli("score", path, "--model", model)
        (row,), doc = map(json.loads, output.splitlines()), nlp(TEXT)
        assert (status, messages, row["warnings"]) == (0, "", [])
        assert row["pairs"] == approx(doc._.coherence_pairs, abs=EQUAL)
        assert row["coherence"] == approx(doc._.coherence, abs=EQUAL)

    return check


@pytest.mark.parametrize("name", SAVED)
def test_text_formats(name, assert_scores_as_text, tmp_path):
    (tmp_path / name).write_text(SAVED[name], encoding="utf-8")
    assert_scores_as_text(tmp_path / name)


@pytest.mark.parametrize("name", SAVED)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encoding_line_ends_and_packing_change_nothing(name, encoding, tmp_path):
    (clean,) = read_file(tmp_path / name, SAVED[name])
    data = SAVED[name].replace("\n", "\r\n").encode(encoding)
    for ending, pack in ("", bytes), (".gz", gzip.compress), (".bz2", bz2.compress):
        path, saved = tmp_path / (name + ending), pack(data)
        (record,) = read_file(path, saved)
        assert record.text.replace("\r", "") == clean.text != ""


def test_word(assert_scores_as_text, tmp_path):
    document = docx.Document()
    document.add_heading("A leak. A fix.", level=0)
    document.add_paragraph(FIRST[:7]).add_run(FIRST[7:]).bold = True
    document.add_heading("Is it over?", level=2)
    for cell in document.add_table(1, 2).rows[0].cells:
        cell.text = "A pipe costs ten."
    for sentence in SENTENCES[2:]:
        document.add_paragraph(sentence[:-1], style="List Bullet")
    document.save(tmp_path / "a.docx")
    assert_scores_as_text(tmp_path / "a.docx")


def test_parquet_and_docbin(assert_scores_as_text, tmp_path):
    pq.write_table(pa.table({"n": [1], "content": [TEXT]}), tmp_path / "a.parquet")
    assert_scores_as_text(tmp_path / "a.parquet")
    DocBin(docs=[spacy.blank("en")(TEXT)]).to_disk(tmp_path / "a.spacy")
    assert_scores_as_text(tmp_path / "a.spacy")


def test_a_missing_extra_is_named_with_its_command(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    assert "pip install pyarrow" in read_file(tmp_path / "a.parquet", b"PAR1")[0].error


def test_json_lines_under_the_name_of_json(tmp_path):
    assert [r.text for r in read_file(tmp_path / "a.json", f"{ROW}\n{ROW}\n")] == [TEXT, TEXT]


def test_a_long_stream_is_decoded_to_its_end(tmp_path):
    for padding in range(3):
        line = json.dumps({"text": "€" * 999}, ensure_ascii=False) + "\n"
        records = read_file(tmp_path / "a.jsonl", " " * padding + line * 1500)
        assert [record.text for record in records] == ["€" * 999] * 1500


def test_another_encoding_can_be_named(tmp_path):
    (record,) = read_file(tmp_path / "a.txt", "Łódź".encode("cp1250"), encoding="cp1250")
    assert record.text == "Łódź"


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.pdf", b"x", "PDF files are not read"),
        ("a.txt", b"%PDF-1.7 It leaks. She rang.", "PDF files are not read"),
        ("a.docx", b"{\\rtf1 It leaks.}", "RTF files are not read"),
        ("a.xlsx", b"PK", "Save it as CSV"),
        ("a.docx", b"PK\3\4", "not a .docx"),
        ("a.txt", T.encode("utf-16-le"), "--encoding"),
        ("a.json", b'[{"text": "x"}', "not valid JSON"),
    ],
)
def test_what_is_not_read_is_refused_by_name(name, data, cause, tmp_path):
    (record,) = read_file(tmp_path / name, data)
    assert (record.text, cause in record.error, name in record.error) == ("", True, True)


def test_an_archive_that_is_cut_short_ends_in_an_error(tmp_path):
    data = gzip.compress("".join(f'{{"text": "{i} {T}"}}\n' for i in range(50_000)).encode())
    *good, last = read_file(tmp_path / "a.jsonl.gz", data[:-50])
    assert len(good) > 49_000
    assert f"after {len(good)} records" in last.error


PIECES = [
    *b'",;\t\n\r{}[]:<>/\0\xff',
    b"text",
    b"id",
    b"<li>",
    b"<table>",
    b"<td>",
    b"</",
    b"\xff\xfe",
]


@given(
    st.sampled_from([*FORMAT_OF_SUFFIX, ""]),
    st.lists(st.sampled_from([p if isinstance(p, bytes) else bytes([p]) for p in PIECES])),
)
def test_any_bytes_give_records_or_named_causes(tmp_path_factory, suffix, pieces):
    for record in read_file(tmp_path_factory.getbasetemp() / f"fuzz{suffix}", b"".join(pieces)):
        assert record.error is None or "fuzz" in record.error
        assert suffix == ".spacy" or "It is damaged" not in (record.error or "")
