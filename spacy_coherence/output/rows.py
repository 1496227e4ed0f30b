"""A result as a line of JSON, of CSV or of a table."""

import csv
import io
import json
import math
import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Row = dict[str, Any]

FIELDS = ("id", "coherence", "pairs", "sentences", "warnings", "model", "error")
_LATER_COLUMNS = "other_columns"
_FORMULA = re.compile(r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?([eE][+-]?\d+)?")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_BAR = 10
_TABLE = "{:>5} {:<10}  {:>9}  {:<17}  {}\n"


def format_for(output: Path | None) -> str:
    if output is None:
        return "table" if sys.stdout.isatty() else "jsonl"
    if output.suffix.lower() in (".xlsx", ".xls", ".tsv", ".parquet", ".gz", ".bz2"):
        raise ValueError(f"{output.suffix} is not written. Name a .csv or .jsonl file.")
    return "csv" if output.suffix.lower() == ".csv" else "jsonl"


def printable(text: str) -> str:
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def without_controls(text: str) -> str:
    """Keeps tabs and line ends."""
    return _CONTROL.sub(lambda match: printable(match[0]), text)


def with_columns(row: Row, columns: Mapping[str, Any], fields: Sequence[str] = FIELDS) -> Row:
    """The user's columns, then the results. One with a result's name gets the prefix `input_`."""
    kept: Row = {}
    for name, value in columns.items():
        is_the_id = name == "id" and value in (row.get("id"), None, "")
        while not is_the_id and name in (*fields, _LATER_COLUMNS, *kept):
            name = f"input_{name}"
        kept[name] = value
    return kept | row


def _to_json(value: Any, **options: Any) -> str:
    return json.dumps(_finite(value), default=str, **options)


def _finite(value: Any) -> Any:
    """JSON has no NaN, which is how data frames spell a missing number."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_finite, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value


@dataclass
class Writer:
    """Spells batches of rows. `header` is empty until the first batch, and is all its state."""

    format: str
    header: list[str] = field(default_factory=list)
    fields: Sequence[str] = FIELDS  # the results, which stand after the user's columns

    def spell(self, rows: Sequence[Row]) -> str:
        if self.format == "jsonl":
            return "".join(_to_json(row) + "\n" for row in rows)
        is_first = not self.header
        if is_first:
            names = dict.fromkeys(name for row in rows for name in row)
            own = [name for name in names if name == "id" or name not in self.fields]
            later = [_LATER_COLUMNS] if set(own) - {"id"} else []
            self.header = list(dict.fromkeys([*own, *self.fields, *later]))
        if self.format == "table":
            head = _TABLE.format("score", "", "sentences", "weakest link", "text")
            return head * is_first + "".join(map(_table_line, rows))
        sheet = io.StringIO()
        lines = [self.header] * is_first + [self._cells(row) for row in rows]
        csv.writer(sheet).writerows([_csv_cell(value) for value in line] for line in lines)
        return sheet.getvalue()

    def _cells(self, row: Row) -> list[Any]:
        later = {name: value for name, value in row.items() if name not in self.header}
        codes = {name: " ".join(row[name]) for name in self.fields if name.endswith("warnings")}
        cells = row | codes | {_LATER_COLUMNS: later or None}
        return [cells.get(name) for name in self.header]


def _csv_cell(value: Any) -> str:
    if _finite(value) is None:
        return ""
    text = _to_json(value, ensure_ascii=False) if isinstance(value, dict | list) else str(value)
    text = without_controls(text)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def _table_line(row: Row) -> str:
    """Columns have fixed widths, so that each row can be shown as it comes."""
    score, pairs = row["coherence"], row["pairs"]
    weakest = ""
    if pairs:
        first = pairs.index(min(pairs)) + 1
        weakest = f"{min(pairs):.2f} at {first}-{first + 1}"
    notes = row.get("error") or ", ".join(row["warnings"])
    return _TABLE.format(
        "-" if score is None else f"{score:.2f}",
        "#" * round(_BAR * (score or 0)),
        row["sentences"],
        weakest,
        printable(f"{row['id']}  ({notes})" if notes else str(row["id"])),
    )
