"""The texts that a command was given."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import typer
from tqdm import tqdm

from ..readers.listing import list_files, refuse_input_as_output
from ..readers.read import count_records, read_records
from ..readers.record import Options, Record
from ..readers.source import STANDARD_INPUT
from .terminal import Failures, note_unread

_SECONDS_BEFORE_PROGRESS = 2


class Inputs:
    """Refuses `outputs` that would overwrite one of the files."""

    def __init__(
        self,
        files: Sequence[Path] | None,
        options: Options,
        *,
        strict: bool,
        outputs: Iterable[Path | None] = (),
    ) -> None:
        if not files and sys.stdin.isatty():
            raise typer.BadParameter("Name a file or a folder, or pipe text in.")
        self.options, self.failures = options, Failures(strict)
        self.named = files or [STANDARD_INPUT]
        self.paths, others = list_files(self.named, any_suffix=bool(options.format))
        for output in filter(None, outputs):
            refuse_input_as_output(output, self.paths)
        note_unread(others)

    def unwatched(self) -> Iterator[Record]:
        return (record for path in self.paths for record in read_records(path, self.options))

    def records(self) -> Iterator[Record]:
        """The unreadable ones are told of as they come."""
        return self.failures.watch(self.unwatched())

    def progress(self, *, done: int = 0, hidden: bool = False) -> "tqdm[Any]":
        shown = sys.stderr.isatty() and not hidden
        return tqdm(
            total=count_records(self.paths) if shown else None,
            initial=done,
            unit="text",
            delay=_SECONDS_BEFORE_PROGRESS,
            disable=not shown,
        )
