"""Messages for people, on standard error, which leaves standard output to results."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import typer

from ..output.rows import printable, without_controls
from ..readers.record import Record

_CAUSES_SHOWN = 5


def say(message: str) -> None:
    typer.echo("\n".join(map(printable, message.split("\n"))), err=True)


def show(text: str) -> None:
    """A result that holds users' text, which must not steer the terminal."""
    typer.echo(without_controls(re.sub(r"\r\n?", "\n", text)))


def note_unread(files: Sequence[Path]) -> None:
    if files:
        say(f"Passed over {len(files)} other file(s) or linked folder(s), such as {files[0]}.")


@dataclass
class Failures:
    """Tells of unreadable records as they come, and fails the command at its end."""

    strict: bool
    count: int = 0

    def note(self, error: str) -> None:
        if self.strict:
            raise ValueError(error)
        self.count += 1
        if self.count <= _CAUSES_SHOWN:
            say(printable(error))

    def watch(self, records: Iterable[Record]) -> Iterator[Record]:
        for record in records:
            if record.error:
                self.note(record.error)
            yield record

    def conclude(self, where: str) -> None:
        if self.count:
            say(f"{self.count:,} record(s) could not be read. {where}")
            raise typer.Exit(1)
