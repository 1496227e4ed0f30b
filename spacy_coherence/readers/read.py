"""Read files of any format. A failure becomes a record, so that nothing vanishes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from .formats import FORMAT_OF_SUFFIX, Reader, choose_reader, suffix_of
from .record import Options, Record
from .source import is_packed, open_source, source_name

# JSON can spell half of a cut-off emoji, which spaCy cannot store.
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")
_COUNTED_BYTES = 200_000_000


def read_records(path: Path, options: Options, reader: Reader | None = None) -> Iterator[Record]:
    name, count = source_name(path), 0
    try:
        with open_source(path, options) as source:
            for record in (reader or choose_reader(source))(source):
                count += 1
                yield check_record(record, name, options)
    except Exception as error:  # each format's library has errors of its own for a damaged file
        cause = error if isinstance(error, OSError | ValueError) else f"It is damaged: {error!r}"
        yield Record.failed(f"{name}, after {count} records" if count else name, cause)


def check_record(record: Record, name: str, options: Options) -> Record:
    if len(record.text) > options.max_chars:
        cause = options.over("max_chars", f"A text of {len(record.text):,} characters")
        return Record(record.id, "", record.columns, f"{name}: {cause}")
    return replace(record, text=_HALF_A_CHARACTER.sub("\ufffd", record.text))


def count_records(paths: Sequence[Path]) -> int | None:
    """For a progress bar. None where counting would take long, or use up a stream."""
    count = 0
    for path in paths:
        format = FORMAT_OF_SUFFIX.get(suffix_of(path)) if path.is_file() else None
        if format in ("text", "html", "docx"):
            count += 1
        elif format == "jsonl" and not is_packed(path) and path.stat().st_size < _COUNTED_BYTES:
            count += path.read_bytes().count(b"\n")
        else:
            return None
    return count
