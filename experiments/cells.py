"""The cells of the tables. Figures are percentages, and correlations are times 100."""

from collections.abc import Iterator, Sequence

from .results import Result, Results

Rows = Iterator[Sequence[str]]


def percent(value: float | None) -> str:
    return "" if value is None else f"{round(100 * value, 1) + 0:.1f}"


def cell(results: Results, run: str, corpus: str, name: str, *, interval: bool = True) -> str:
    """A star marks a figure that differs from the reference model's."""
    if not (figure := results.figure(run, corpus, name)):
        return ""
    star = r"\*" if (results.difference(run, corpus, name) or {}).get("significant") else ""
    limits = f" ({percent(figure['low'])} to {percent(figure['high'])})" if interval else ""
    return f"{percent(figure['value'])}{star}{limits}"


def epoch(run: Result, row: Result) -> str:
    return str(round(row["step"] / run["steps_per_epoch"]))
