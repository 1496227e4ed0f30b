"""A sheet of grades, matched to texts by their file names or ids."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from ..readers.columns import choose_column
from ..readers.delimited import read_rows
from ..readers.formats import FORMAT_OF_SUFFIX, UNREAD, refusal, suffix_of
from ..readers.record import Options
from ..readers.source import open_source
from ..text.characters import visible
from .texts import Tell, Text

Cells = Mapping[str, Any]


def join_sheet(texts: Sequence[Text], sheet: Path, options: Options, tell: Tell) -> list[Text]:
    """Each text with its row as its columns. The column that names most texts is the key."""
    rows = _read_sheet(sheet, options)
    named = defaultdict(list)
    for i, text in enumerate(texts):
        for name in _names_of(str(text.record.id)):
            named[name].append(i)

    def find(row: Cells, column: str) -> list[int]:
        return named.get(_plain(str(row.get(column, ""))), [])

    def count_named(column: str) -> int:
        return len({tuple(find(row, column)) for _, row in rows} - {()})

    columns = list(dict.fromkeys(column for _, row in rows for column in row))
    if columns and options.id_field:
        keys = [choose_column(columns, options.id_field, "--id-field")]
    else:
        keys = columns
    if not keys or not count_named(key := max(keys, key=count_named)):
        raise ValueError(f"No column of {sheet} names a text, such as {texts[0].record.id}.")
    rivals = [c for c in keys if count_named(c) == count_named(key)]
    if any(find(row, c) != find(row, key) for c in rivals for _, row in rows):
        raise ValueError(
            f"Which of the columns {rivals} of {sheet} names the texts? See --id-field."
        )
    tell(f"The sheet's column '{key}' names the texts.")
    cells: dict[int, Cells] = {}
    for place, row in rows:
        found = find(row, key)
        if len(found) > 1:
            one, other = (texts[i].record.id for i in found[:2])
            raise ValueError(f"{place}: '{row[key]}' could be {one} or {other}. Name it in full.")
        if found and cells.setdefault(found[0], row) != row:
            raise ValueError(f"{place}: '{row[key]}' has an earlier row. Give each rater a column.")
    if lost := [place for place, row in rows if not find(row, key)]:
        tell(f"{len(lost):,} row(s) of the sheet name no text under '{key}', such as {lost[0]}.")
    blank = dict.fromkeys(columns)
    return [
        replace(text, record=replace(text.record, columns={**blank, **cells.get(i, {})}))
        for i, text in enumerate(texts)
    ]


def _read_sheet(sheet: Path, options: Options) -> list[tuple[str, Cells]]:
    if (suffix := suffix_of(sheet)) in UNREAD:
        raise ValueError(f"{sheet}: {refusal(suffix)}")
    if FORMAT_OF_SUFFIX.get(suffix, "csv") not in ("csv", "text"):
        raise ValueError(f"{sheet}: --grades takes a CSV or TSV file.")
    rows = []
    with open_source(sheet, replace(options, text_field=None)) as source:
        for place, row in read_rows(source):
            if isinstance(row, Exception):
                raise ValueError(f"{place}: {row}")
            rows.append((place, row))
    return rows


def _plain(name: str) -> str:
    return visible(name).replace("\\", "/").casefold()


def _names_of(id_: str) -> set[str]:
    """The id, and each tail of it as a path, with and without the file's ending."""
    path = PurePosixPath(_plain(id_))
    tails = [PurePosixPath(*path.parts[i:]) for i in range(len(path.parts))]
    bare = [tail.with_suffix("") for tail in tails if tail.suffix in FORMAT_OF_SUFFIX]
    return {_plain(id_), *map(str, tails + bare)} - {""}
