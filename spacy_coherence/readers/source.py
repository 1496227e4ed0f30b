"""A file or standard input, as bytes, as one text or as lines."""

import bz2
import gzip
import io
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from ftfy import guess_bytes

from .record import Options

STANDARD_INPUT = Path("-")
_UNPACKERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open}
_FILE_HEAD_BYTES = 4_000_000
_PIPE_HEAD_BYTES = 32_000  # waiting for more would hold up the first results
_CHUNK = 1_000_000
_UNDECODED = re.compile("[\udc80-\udcff]")


class _Rejoined(io.RawIOBase):
    """A stream with the bytes that were already read from it put back."""

    def __init__(self, head: bytes, rest: io.BufferedIOBase) -> None:
        self.head, self.rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self.head.readinto(buffer) or self.rest.readinto1(buffer)


class Source:
    def __init__(self, path: Path, stream: io.BufferedIOBase, options: Options) -> None:
        self.path, self.name, self.options = path, source_name(path), options
        size = _FILE_HEAD_BYTES if path.is_file() else _PIPE_HEAD_BYTES
        self.head = stream.read(size)
        self._is_all_head = len(self.head) < size
        self._stream = io.BufferedReader(_Rejoined(self.head, stream))

    def read_bytes(self) -> bytes:
        data = self._stream.read(self.options.max_unpacked_bytes + 1)
        if len(data) > self.options.max_unpacked_bytes:
            raise self.options.over("max_unpacked_bytes", "The size of a file that is read whole")
        return data

    def read_text(self) -> str:
        text = self._decode(self.read_bytes())[0].removeprefix("\ufeff")
        if "\0" in text:
            raise ValueError("This is not text, or it is in an encoding to name with --encoding.")
        return text

    def decode_head(self) -> tuple[str, str]:
        """The start of the text, and its encoding."""
        end = len(self.head)
        while not self._is_all_head and end and max(self.head[end - 2 : end]) > 127:
            end -= 2  # never through a character
        return self._decode(self.head[:end])

    def _decode(self, data: bytes) -> tuple[str, str]:
        encoding = self.options.encoding
        return (
            (data.decode(encoding, "surrogateescape"), encoding) if encoding else guess_bytes(data)
        )

    def lines(self) -> Iterator[tuple[int, str | ValueError]]:
        """Each line with its number and its line end, or the reason why it cannot be had."""
        encoding, limit = self.decode_head()[1], self.options.max_line_bytes
        file = io.TextIOWrapper(self._stream, encoding, errors="surrogateescape", newline="")
        for number, line in enumerate(iter(lambda: file.readline(limit + 1), ""), start=1):
            if len(line.encode(errors="replace")) > limit:
                yield number, self.options.over("max_line_bytes", "The line's length")
                self._skip_rest(line, file)
            elif _UNDECODED.search(line):
                yield number, ValueError(f"The line is not in {encoding}. See --encoding.")
            else:
                yield number, line.removeprefix("\ufeff")

    def _skip_rest(self, part: str, file: IO[str]) -> None:
        skipped = 0
        while part and not part.endswith(("\n", "\r")):
            part = file.readline(_CHUNK)
            if (skipped := skipped + len(part)) > self.options.max_unpacked_bytes:
                raise self.options.over("max_unpacked_bytes", "The search for that line's end")


def is_packed(path: Path) -> bool:
    return path.suffix.lower() in _UNPACKERS


def source_name(path: Path) -> str:
    return "stdin" if path == STANDARD_INPUT else str(path)


@contextmanager
def open_source(path: Path, options: Options) -> Iterator[Source]:
    with ExitStack() as stack:
        stream: Any = sys.stdin.buffer
        if path != STANDARD_INPUT:
            stream = stack.enter_context(path.open("rb"))
        if is_packed(path):
            stream = stack.enter_context(_UNPACKERS[path.suffix.lower()](stream))
        yield Source(path, stream, options)
