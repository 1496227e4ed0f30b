"""Users' texts, from text files, folders, JSON Lines and standard input."""

import io
import json
import re
import sys
from codecs import BOM_UTF8
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from charset_normalizer import from_bytes

STANDARD_INPUT = Path("-")
TEXT_SUFFIXES = (".txt", ".text", ".md", ".markdown")
JSON_LINES_SUFFIXES = (".jsonl", ".ndjson")
SUFFIXES = TEXT_SUFFIXES + JSON_LINES_SUFFIXES
# Formats that would decode as text, and then be misread.
_UNREAD_SUFFIXES = frozenset(
    ".csv .tsv .json .html .htm .xml .rtf .tex .pdf .doc .docx .odt .xls .xlsx .parquet .gz .zip "
    ".spacy .conllu".split()
)
_JSON_OBJECT = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{\s*"')
# JSON can spell half of a cut-off emoji, which spaCy cannot store.
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Record:
    """A text, or in `error` the place and the cause of a failure to read one."""

    id: str | int | float
    text: str = ""
    error: str | None = None


@dataclass(frozen=True)
class Fields:
    """The keys of a JSON Lines row."""

    text: str = "text"
    id: str = "id"


def list_files(
    sources: Sequence[Path], suffixes: Collection[str] = SUFFIXES
) -> tuple[list[Path], list[Path]]:
    """Expand folders, in order of name. Returns the files to read, and those of other types."""
    files, others = [], []
    for source in sources:
        if source.is_dir():
            inside = [path for path in sorted(source.rglob("*")) if _is_listed(path, source)]
            found = [path for path in inside if path.suffix.lower() in suffixes]
            if not found:
                raise ValueError(f"{source} holds no file ending in {', '.join(suffixes)}.")
            files += found
            others += [path for path in inside if path.suffix.lower() not in suffixes]
        elif source != STANDARD_INPUT and not source.exists():
            raise FileNotFoundError(f"{source} does not exist.")
        elif (suffix := source.suffix.lower()) in _UNREAD_SUFFIXES and suffix not in suffixes:
            raise ValueError(
                f"{source}: {suffix} files are not read. Save it as plain text or JSON Lines."
            )
        else:
            files.append(source)
    return files, others


def _is_listed(path: Path, folder: Path) -> bool:
    return path.is_file() and not any(p.startswith(".") for p in path.relative_to(folder).parts)


def read_records(path: Path, fields: Fields) -> Iterator[Record]:
    """Yield a text file's one record, or one for each row of JSON Lines."""
    name, suffix = "stdin" if path == STANDARD_INPUT else str(path), path.suffix.lower()
    try:
        with nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else path.open("rb") as file:
            head = _read_head(file)
            # A stream has no suffix to go by: it is JSON Lines if it starts with an object.
            is_json = suffix not in TEXT_SUFFIXES and _JSON_OBJECT.match(head)
            if is_json or suffix in JSON_LINES_SUFFIXES:
                for number, line in enumerate(chain(io.BytesIO(head), file), start=1):
                    if line.removeprefix(BOM_UTF8).strip():
                        yield _read_row(line, f"{name}:{number}", fields)
            else:
                yield Record(name, decode(head + file.read(), name))
    except (OSError, ValueError) as error:
        yield Record(name, error=str(error))


def count_records(paths: Sequence[Path]) -> int | None:
    """None where counting would use up a stream."""
    count = 0
    for path in paths:
        if path.suffix.lower() in TEXT_SUFFIXES:
            count += 1
        elif path.suffix.lower() in JSON_LINES_SUFFIXES and path.is_file():
            with path.open("rb") as lines:
                count += sum(not line.isspace() for line in lines)
        else:
            return None
    return count


def decode(data: bytes, name: str) -> str:
    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if match is None or "\0" in str(match):
        raise ValueError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252.")
    return str(match)


def _read_head(lines: Iterable[bytes]) -> bytes:
    """Everything up to the end of the first line that is not blank."""
    head = []
    for line in lines:
        head.append(line)
        if line.strip():
            break
    return b"".join(head)


def _read_row(line: bytes, place: str, fields: Fields) -> Record:
    try:
        row = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        return Record(place, error=f"{place}: expected a line of JSON in UTF-8 ({error}).")
    if not isinstance(row, dict):
        return Record(place, error=f"{place}: expected a JSON object, got {type(row).__name__}.")
    id_ = place if row.get(fields.id) is None else row[fields.id]
    if fields.text not in row:
        cause = f"no field '{fields.text}' among {list(row)}. Name one with --text-field."
    elif not isinstance(text := row[fields.text], str):
        cause = f"'{fields.text}' is {json.dumps(text)[:40]}, not a string."
    else:
        return Record(id_, _HALF_A_CHARACTER.sub("\ufffd", text))
    return Record(id_, error=f"{place}: {cause}")
