"""Which column holds the text and which the id, for every format that has columns."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any

from .record import Options, Record

TEXT_NAMES = (
    "text full_text content body document essay essay_text answer response completion output "
    "article passage summary message comment review story"
).split()
ID_NAMES = "id text_id doc_id document_id essay_id student_id uid uuid name filename url".split()
_ROWS_FOR_COLUMNS = 20

Row = tuple[str, Mapping[str, Any] | Exception]  # its place, and its cells or why there are none


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", "", name).casefold()


def matching(columns: Iterable[str], names: Sequence[str]) -> list[str]:
    """The columns with one of these names, whatever their case and spacing."""
    columns = list(columns)
    return [column for name in names for column in columns if _plain(column) == _plain(name)]


def text_names(options: Options) -> Sequence[str]:
    return [options.text_field] if options.text_field else TEXT_NAMES


def choose_text(columns: Sequence[str], wanted: str | None) -> str:
    if wanted:
        return choose_column(columns, wanted, "--text-field")
    found = matching(columns, ["text"]) or _usual(columns)
    if len(found) != 1:
        raise ValueError(f"Which of the columns {list(columns)} is the text? See --text-field.")
    return found[0]


def _usual(columns: Sequence[str]) -> list[str]:
    """Beside "Comment", a "Student Essay" has as good a claim."""
    spellings = ((c, [c, re.split(r"[\s_-]+", c.strip())[-1]]) for c in columns)
    return [column for column, names in spellings if matching(names, TEXT_NAMES)]


def choose_column(columns: Sequence[str], wanted: str, setting: str) -> str:
    found = [wanted] if wanted in columns else matching(columns, [wanted])
    if len(found) != 1:
        raise ValueError(f"{setting} '{wanted}' is not one of the columns {list(columns)}.")
    return found[0]


def cell_of(record: Record, field: str, setting: str) -> str | None:
    """Another of a record's columns, as text. None if it is empty, or this row lacks it."""
    found = [field] if field in record.columns else matching(record.columns, [field])
    if not record.columns:
        raise ValueError(f"{setting} names a column, and {record.id} has none.")
    cell = record.columns[found[0]] if found else None
    return None if cell is None else str(cell).strip() or None


def to_records(rows: Iterable[Row], options: Options) -> Iterator[Record]:
    """The first rows settle the columns for the whole file."""
    rows = iter(rows)
    first: list[Row] = []
    try:
        first.extend(islice(rows, _ROWS_FOR_COLUMNS))
    except Exception as error:  # the rows before a break in the file still count
        rows = _raising(error)
    fields = _choose_fields(first, options)
    for place, cells in chain(first, rows):
        if isinstance(cells, Exception):
            yield Record.failed(place, cells)
        else:
            fields = fields or _choose_fields([(place, cells)], options)
            yield _to_record(place, cells, *fields or ("text", None))


def _raising(error: Exception) -> Iterator[Row]:
    yield from ()
    raise error


def _choose_fields(rows: list[Row], options: Options) -> tuple[str, str | None] | None:
    columns = list({c: 0 for _, cells in rows if not isinstance(cells, Exception) for c in cells})
    if not columns:
        return None
    text_field = choose_text(columns, options.text_field)
    if options.id_field:
        return text_field, choose_column(columns, options.id_field, "--id-field")
    return text_field, next((c for c in matching(columns, ID_NAMES) if c != text_field), None)


def _to_record(
    place: str, cells: Mapping[str, Any], text_field: str, id_field: str | None
) -> Record:
    own_id = cells.get(id_field) if id_field else None
    id_ = place if own_id is None or own_id == "" else own_id
    text = cells.get(text_field)
    if isinstance(text, str):
        return Record(id_, text, cells)
    found = json.dumps(text, default=repr)[:40] if text_field in cells else "missing"
    return Record(id_, "", cells, f"{place}: '{text_field}' is {found}, not a text.")
