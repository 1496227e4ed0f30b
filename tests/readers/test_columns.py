import csv
import io

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support import read_file


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("Essay_ID,score,ESSAY\n7,3,x", {}, ("7", "x")),
        ("summary,text,id\ny,x,7", {}, ("7", "x")),
        ("who;q1;q2\n7;y;x", {"text_field": "Q2", "id_field": "who"}, ("7", "x")),
        (" id , text ,,\n7,x,,", {}, ("7", "x")),
        ("Class,Essay,\nid,name,answer\n7,Ann,x", {}, ("7", "x")),
        ("id,Student Essay\n7,x", {}, ("7", "x")),
        ("id,text\n7,x\n", {}, ("7", "x")),
        ('id\ttext\n7\t"Stop," she said.', {}, ("7", '"Stop," she said.')),
    ],
)
def test_columns_are_found(content, options, expected, tmp_path):
    (record,) = read_file(tmp_path / "a.csv", content, **options)
    assert (record.id, record.text) == expected


@pytest.mark.parametrize(
    ("name", "content", "options", "listed"),
    [
        ("a.csv", "answer,comment\nx,y", {}, "['answer', 'comment']"),
        ("a.csv", "Class 9\nwho;q1\nx;y", {}, "['who', 'q1']"),
        ("a.csv", "Comment,Student Essay\nx,y", {}, "['Comment', 'Student Essay']"),
        ("a.csv", ",genre,q1\n1,letter,x\n2,essay,y\n3,letter,z", {}, "'genre', 'q1']"),
        ("a.json", '{"summary": "x", "data": [{"body": "y"}]}', {}, "['body']"),
        ("a.csv", "text,text\nx,y", {}, "['text', 'text ']"),
        ("a.csv", "It leaks. She rang.", {}, "['It leaks. She rang.']"),
        ("a.csv", "id,text\n1,x", {"id_field": "key"}, "['id', 'text']"),
        ("a.jsonl", '{"a": "x"}\n{"b": "y"}', {"text_field": "c"}, "['a', 'b']"),
    ],
)
def test_an_ambiguous_file_lists_its_columns_once(name, content, options, listed, tmp_path):
    (record,) = read_file(tmp_path / name, content, **options)
    assert listed in record.error


def test_quotes_in_two_rows_of_bare_tsv_do_not_join_them(tmp_path):
    records = read_file(tmp_path / "a.tsv", 'id\ttext\n1\t"Stop.\n2\tNo.\n3\tGo."\n4\t"a\nb"')
    assert [record.text for record in records] == ['"Stop.', "No.", 'Go."', "a\nb"]


def test_a_comma_in_a_sheet_of_one_column_is_text(tmp_path):
    (record,) = read_file(tmp_path / "a.csv", "essay\nI like phones. We call, text, and chat.")
    assert record.text == "I like phones. We call, text, and chat."


def test_a_broken_row_costs_only_itself(tmp_path):
    content = 'id,text\n1,"never closed\n2,fine\n3,one,too many\n4\n5,"two\nlines"\n6,last'
    records = read_file(tmp_path / "a.csv", content)
    assert [r.error.split(": ")[0][-1] if r.error else r.text for r in records] == [
        *("2", "fine", "4", "5", "two\nlines", "last")
    ]


CELL = st.text(st.sampled_from('ab,;\t|"\n é'), max_size=8)


@given(st.lists(st.tuples(CELL, CELL), max_size=6), st.sampled_from(",;\t|"))
def test_any_sheet_that_csv_writes_is_read_back(tmp_path_factory, rows, delimiter):
    # Such a cell may look just like several rows without quoting.
    assume(delimiter != "\t" or not any("\t" in cell for row in rows for cell in row))
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows([("note", "text"), *rows])
    records = read_file(tmp_path_factory.getbasetemp() / "sheet.csv", file.getvalue())
    assert [(r.columns["note"], r.text) for r in records] == [r for r in rows if "".join(r).strip()]
