"""Which row of a sheet is its header, and which delimiter divides it."""

import csv
import io
import re
from itertools import islice
from typing import NamedTuple

from .columns import matching, text_names
from .record import Options

NO_DELIMITER = "\x1f"  # in a sheet of one column, a comma is text
_DELIMITERS = ",;\t|"
_ROWS_FOR_HEADER = 30
_NAME_WORDS = 4
_SENTENCE_END = re.compile(r"[a-z][.!](\s|$)")


class Header(NamedTuple):
    delimiter: str
    names: list[str]
    last_line: int

    @property
    def width(self) -> int:
        return max(i for i, name in enumerate(self.names, start=1) if name)


def find_header(head: str, options: Options) -> Header:
    """If no row names the text, this is the likeliest one, for an error to list."""
    headers = [_below_titles(head, delimiter, options) for delimiter in _DELIMITERS]
    return max(headers, key=lambda h: (_names_text(h, options), h.width, -h.last_line))


def _names_text(header: Header, options: Options) -> bool:
    return bool(matching(header.names, text_names(options)))


def _below_titles(head: str, delimiter: str, options: Options) -> Header:
    """A title is narrower than the header. A row that is no wider is data, whatever it says."""
    reader = csv.reader(io.StringIO(head, newline=""), delimiter=delimiter)
    rows = (
        Header(delimiter if len(cells) > 1 else NO_DELIMITER, [*map(str.strip, cells)], line)
        for cells, line in ((cells, reader.line_num) for cells in reader)
        if "".join(cells).strip()
    )
    header = next(rows, Header(NO_DELIMITER, [head.strip()], 1))
    for row in islice(rows, _ROWS_FOR_HEADER):
        is_names = _names_text(row, options) or all(n.count(" ") < _NAME_WORDS for n in row.names)
        if any(map(_SENTENCE_END.search, row.names)) and _names_text(header, options):
            break  # the texts have begun
        if is_names and row.width > header.width:
            header = row
        elif _names_text(row, options) and row.width == header.width == 1:
            header = header if _names_text(header, options) else row
    return header
