import csv
import datetime
import json

import pyarrow as pa
import pyarrow.parquet as pq
import srsly
from support import T

from spacy_coherence.output.rows import FIELDS


def read_sheet(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_kept_columns_keep_their_order_and_none_is_overwritten(cli, tmp_path):
    row = {"pupil": "Zoë", "model": "mine", "text": T, "id": 4}
    srsly.write_jsonl(tmp_path / "a.jsonl", [row] * 64 + [row | {"late": 1}])
    assert cli("score", tmp_path / "a.jsonl", "--keep-columns", "-o", tmp_path / "b.csv")[0] == 0
    first, *_, last = read_sheet(tmp_path / "b.csv")
    assert list(first) == ["pupil", "input_model", "text", *FIELDS, "other_columns"]
    assert list(first.values())[:4] == ["Zoë", "mine", T, "4"]
    assert (first["other_columns"], last["other_columns"]) == ("", '{"late": 1}')
    assert len(json.loads(first["pairs"])) == 3


def test_a_sheet_gets_no_formula_and_no_escape_code(cli, tmp_path):
    cells = ["=1+1", " +A1", "-2+3", "@SUM(1)", "\t=1", "-2.5", "a\x1b[2J", "a\ud83d"]
    rows = [json.dumps({"id": cell, "=name": cell, "text": T}) for cell in cells]
    (tmp_path / "a.jsonl").write_text("\n".join(rows))
    cli("score", tmp_path / "a.jsonl", "--keep-columns", "-o", tmp_path / "b.csv")
    expected = [*(f"'{cell}" for cell in cells[:5]), "-2.5", r"a\x1b[2J", r"a\ud83d"]
    for column in ("id", "'=name"):
        assert [row[column] for row in read_sheet(tmp_path / "b.csv")] == expected


def test_parquets_values_become_valid_json(cli, tmp_path):
    table = {"text": [T], "day": [datetime.date(2024, 5, 3)], "grade": [float("nan")]}
    pq.write_table(pa.table(table), tmp_path / "a.parquet")
    row = json.loads(cli("score", tmp_path / "a.parquet", "--keep-columns")[1])
    assert (row["day"], row["grade"]) == ("2024-05-03", None)
