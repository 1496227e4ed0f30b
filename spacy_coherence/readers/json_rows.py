"""JSON Lines, and JSON arrays."""

import json
import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from .columns import Row, matching, text_names, to_records
from .record import Options, Record
from .source import Source

_ARRAY_OF_OBJECTS = re.compile(r"[\ufeff\s]*\[\s*\{")


def read_json_lines(source: Source) -> Iterator[Record]:
    if _ARRAY_OF_OBJECTS.match(source.decode_head()[0]):
        return read_json(source)
    rows = (
        _parse_line(f"{source.name}:{number}", line, source.options)
        for number, line in source.lines()
        if not isinstance(line, str) or line.strip()
    )
    return to_records(rows, source.options)


def read_json(source: Source) -> Iterator[Record]:
    """An array, one object, or an object around one array of objects."""
    first, _, rest = source.decode_head()[0].lstrip("\ufeff").strip().partition("\n")
    if first.startswith("{") and first.rstrip().endswith("}") and rest.lstrip().startswith("{"):
        return read_json_lines(source)  # as pandas and datasets save it under .json
    value = _parse(source.read_text().strip() or "[]", source.options)
    if isinstance(value, dict):
        value = _rows_in(value, source.options)
    items = enumerate(value if isinstance(value, list) else [value], start=1)
    rows = (_to_row(f"{source.name}:{number}", item, source.options) for number, item in items)
    return to_records(rows, source.options)


def _rows_in(value: dict[str, Any], options: Options) -> list[Any]:
    """Of pandas' layouts, of an object around an array, or of one record."""
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return [dict(zip(map(str, value["columns"]), row, strict=False)) for row in value["data"]]
    own, cells = matching(value, text_names(options)), list(value.values())
    if cells and all(isinstance(cell, dict) for cell in cells):
        if own or all(key.isdigit() for key in cells[0]):
            return [{name: column.get(key) for name, column in value.items()} for key in cells[0]]
        return [{"id": key} | row for key, row in value.items()]
    arrays = [v for v in cells if isinstance(v, list) and v and isinstance(v[0], dict)]
    if not arrays and own and all(isinstance(cell, list) for cell in cells):
        return [dict(zip(value, row, strict=True)) for row in zip_longest(*cells)]
    if len(arrays) != 1 or matching(own, [options.text_field or "text"]):
        return [value]
    inner = matching(arrays[0][0], text_names(options))
    if own and inner and not matching(inner, ["text"]):
        raise ValueError(f"Is the text {own}, or {inner} in the array? See --text-field.")
    return arrays[0] if inner or not own else [value]


def _parse_line(place: str, line: str | ValueError, options: Options) -> Row:
    if isinstance(line, ValueError):
        return place, line
    try:
        return _to_row(place, _parse(line, options), options)
    except ValueError as error:
        return place, error


def _to_row(place: str, value: Any, options: Options) -> Row:
    if isinstance(value, str):
        return place, {options.text_field or "text": value}
    if isinstance(value, dict):
        return place, value
    return place, ValueError(f"Expected a JSON object or string, got {type(value).__name__}.")


def _parse(text: str, options: Options) -> Any:
    too_deep = options.over("max_nesting", "The depth of the JSON")
    try:
        value = json.loads(text, strict=False)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise ValueError(f"This is not valid JSON: {error}") from error
    level = [value]
    for _ in range(options.max_nesting + 1):
        level = [v.values() if isinstance(v, dict) else v for v in level if type(v) in (dict, list)]
        if not level:
            return value
        level = [child for children in level for child in children]
    raise too_deep
