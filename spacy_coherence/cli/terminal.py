"""Messages for people. Users' text is printed as text, never as control codes."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import typer

_BAR = 10
_COLUMNS = "{:>5} {:<10}  {:>9}  {:<17}  {}"
TABLE_HEADER = _COLUMNS.format("score", "", "sentences", "weakest link", "text")


def printable(text: str) -> str:
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def say(message: str) -> None:
    """Write to standard error, which leaves standard output to results."""
    typer.echo("\n".join(map(printable, message.split("\n"))), err=True)


def note_unread(files: Sequence[Path]) -> None:
    if files:
        say(f"Passed over {len(files)} file(s) of a type that is not read, such as {files[0]}.")


def table_line(row: dict[str, Any]) -> str:
    """A row of `score`. Columns have fixed widths, so that each row can be shown as it comes."""
    score, pairs = row["coherence"], row["pairs"]
    shown = "-" if score is None else f"{score:.2f}"
    bar = "#" * round(_BAR * (score or 0))
    weakest = ""
    if pairs:
        first = pairs.index(min(pairs)) + 1
        weakest = f"{min(pairs):.2f} at {first}-{first + 1}"
    notes = row.get("error") or ", ".join(row["warnings"])
    name = printable(f"{row['id']}  ({notes})" if notes else str(row["id"]))
    return _COLUMNS.format(shown, bar, row["sentences"], weakest, name)
