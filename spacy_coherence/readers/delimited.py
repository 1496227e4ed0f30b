"""CSV and TSV, as spreadsheets save them: any usual delimiter, and titles above the header."""

import csv
from collections import deque
from collections.abc import Iterator

from .columns import Row, choose_text, to_records
from .headers import NO_DELIMITER, find_header
from .record import Options, Record
from .source import Source

Line = tuple[int, str | ValueError]


def read_delimited(source: Source) -> Iterator[Record]:
    return to_records(read_rows(source), source.options)


def read_rows(source: Source) -> Iterator[Row]:
    csv.field_size_limit(2**31 - 1)  # the reader's own limits apply
    head = source.decode_head()[0].removeprefix("\ufeff")
    if not head.strip():
        return iter(())
    delimiter, header, header_end = find_header(head, source.options)
    return _rows(source, delimiter, header, header_end)


def _rows(source: Source, delimiter: str, header: list[str], header_end: int) -> Iterator[Row]:
    names = _name_columns(header)
    lines = (line for line in source.lines() if line[0] > header_end)
    is_empty = True
    for number, cells in _parse(lines, delimiter, len(names), source.options):
        place, is_empty = f"{source.name}:{number}", False
        if isinstance(cells, ValueError):
            yield place, cells
        elif "".join(cells[len(names) :]).strip():
            cause = f"{len(cells)} cells under {len(names)} columns. Is the text in quotes?"
            yield place, ValueError(cause)
        elif "".join(cells).strip():
            filled = zip(names, header, cells, strict=False)
            yield place, {name: cell for name, title, cell in filled if title or cell}
    if is_empty:
        choose_text(names, source.options.text_field)  # or a lone row would pass for a header


def _name_columns(header: list[str]) -> list[str]:
    """A repeated name gets spaces, which tell it apart but do not make it another name."""
    names: list[str] = []
    for number, title in enumerate(header, start=1):
        name = title or f"column {number}"
        while name in names:
            name += " "
        names.append(name)
    return names


def _are_rows(lines: list[Line], width: int) -> bool:
    """Whether each line is a full row of tab-separated cells. A first tab only indents."""
    return all(str(line).lstrip().count("\t") == width - 1 > 0 for _, line in lines)


def _parse(
    lines: Iterator[Line], delimiter: str, width: int, options: Options
) -> Iterator[tuple[int, list[str] | ValueError]]:
    """Rows with their first line. A stray quote costs one row at most, never those below it."""
    waiting: deque[Line] = deque()
    used: list[Line] = []

    def feed() -> Iterator[str]:
        size = 0
        while line := waiting.popleft() if waiting else next(lines, None):
            used.append(line)
            if isinstance(line[1], ValueError):
                raise line[1]
            if (size := size + len(line[1])) > options.max_line_bytes:
                raise options.over("max_line_bytes", "The row's length")
            yield line[1]

    while True:
        used.clear()
        try:
            cells = next(csv.reader(feed(), delimiter=delimiter, strict=True), None)
            if delimiter == "\t" and len(used) > 1 and _are_rows(used, width):
                raise csv.Error("one row opens it, and a later one closes it")
        except csv.Error as error:
            (number, first), *below = used
            waiting.extendleft(reversed(below))
            # Scripts write tab-separated text without quoting it.
            bare = str(first).rstrip("\r\n").split(delimiter)
            is_bare = len(bare) == width and delimiter in ("\t", NO_DELIMITER)
            yield number, bare if is_bare else ValueError(f"A quote is out of place: {error}")
            continue
        except ValueError as error:
            if not used:
                raise
            yield used[0][0], error
            continue
        if cells is None:
            return
        yield used[0][0], cells
