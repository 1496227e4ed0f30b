"""Which format a file is in, and which ones are not read."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from .binary import read_docbin, read_parquet
from .delimited import read_delimited
from .json_rows import read_json, read_json_lines
from .markup import read_docx, read_html
from .record import Record
from .source import Source, is_packed

Reader = Callable[[Source], Iterator[Record]]


def _read_text(source: Source) -> Iterator[Record]:
    yield Record(source.name, source.read_text())


READERS: dict[str, Reader] = {
    "text": _read_text,
    "html": read_html,
    "docx": read_docx,
    "jsonl": read_json_lines,
    "json": read_json,
    "csv": read_delimited,
    "parquet": read_parquet,
    "docbin": read_docbin,
}
FORMAT_OF_SUFFIX = {
    **dict.fromkeys((".txt", ".text", ".md", ".markdown"), "text"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".jsonl", ".ndjson"), "jsonl"),
    **dict.fromkeys((".csv", ".tsv"), "csv"),
    **{".docx": "docx", ".json": "json", ".parquet": "parquet", ".spacy": "docbin"},
}
# Formats that hold people's texts, with what to do instead.
UNREAD = {
    **dict.fromkeys(
        (".pdf", ".doc", ".rtf", ".odt", ".pages", ".epub", ".tex", ".xml", ".pptx", ".eml"),
        "Save it as .docx or plain text.",
    ),
    **dict.fromkeys((".xls", ".xlsx", ".ods", ".numbers"), "Save it as CSV."),
    **dict.fromkeys((".zip", ".tar", ".tgz", ".7z", ".xz", ".zst"), "Unpack it first."),
    ".conllu": "Only `train` and `prepare` read treebanks.",
}
_SIGNATURES = {b"%PDF-": ".pdf", b"{\\rtf": ".rtf", b"\xd0\xcf\x11\xe0": ".doc"}
_OPENINGS = {
    "jsonl": re.compile(r'\{\s*".*\}\s*(\n|$)'),
    "json": re.compile(r'\{\s*"|\[\s*(\{\s*"|"[^\n]*"\s*[,\]])'),
    "html": re.compile(r"<!doctype html|<html|<(p|div|h1|body|article)[ >]", re.IGNORECASE),
}


def suffix_of(path: Path) -> str:
    """The ending that tells the format, which for a packed file is the one before."""
    return (Path(path.stem) if is_packed(path) else path).suffix.lower()


def refusal(suffix: str) -> str:
    return f"{suffix[1:].upper()} files are not read. {UNREAD[suffix]}"


def choose_reader(source: Source) -> Reader:
    for signature, suffix in _SIGNATURES.items():
        if source.head.startswith(signature):
            raise ValueError(refusal(suffix))
    suffix = suffix_of(source.path)
    if format := source.options.format or FORMAT_OF_SUFFIX.get(suffix):
        return READERS[format]
    if suffix in UNREAD:
        raise ValueError(refusal(suffix))
    # A stream has no ending to go by.
    head = source.decode_head()[0].lstrip("\ufeff \t\r\n")
    if head.startswith('{"') and "\n" not in head:
        return read_json_lines
    return READERS[next((name for name, start in _OPENINGS.items() if start.match(head)), "text")]
