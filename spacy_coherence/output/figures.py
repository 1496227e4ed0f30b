"""An evaluation's summary as tables for a terminal."""

from collections.abc import Sequence
from typing import Any

from .rows import printable

_LETTERS = "AB"


def spell_summary(summary: dict[str, Any]) -> str:
    models = dict(zip(_LETTERS, summary["models"], strict=False))
    lines = [f"{letter}: {printable(model['model'])}" for letter, model in models.items()]
    lines += [f"{summary['documents']:,} documents. In brackets, 95% intervals.", ""]
    differences = summary.get("differences")
    rows = [["", *models, *(["A - B", "p", ""] if differences else [])]]
    for name in dict.fromkeys(name for model in models.values() for name in model["figures"]):
        row = [name, *(spell_figure(model["figures"].get(name)) for model in models.values())]
        if differences and (gap := differences.get(name)):
            ahead = f"{'A' if gap['value'] > 0 else 'B'} is higher"
            verdict = ahead if gap["significant"] else "no clear difference"
            row += [f"{gap['value']:+.3f}", f"{gap['p']:.4f}", verdict]
        rows.append(row)
    lines += align(rows) if len(rows) > 1 else []
    for letter, model in models.items():
        if matrix := model.get("confusion"):
            rows = [[true, *map(str, counts.values())] for true, counts in matrix.items()]
            lines += ["", *align([[f"rated \\ {letter} says", *matrix], *rows])]
        if bands := model.get("groups"):
            lines += ["", *align(_spell_groups(letter, bands))]
    return "\n".join(lines)


def _spell_groups(letter: str, bands: Sequence[dict[str, Any]]) -> list[list[str]]:
    sides = ("low", "high")
    rows = [[f"{letter}, by characters", *(bands[0][side]["group"] for side in sides), "t", "p"]]
    for band in bands:
        least, most = band["characters"]
        means = (f"{_number(band[side]['mean'], 3)} (n={band[side]['texts']:,})" for side in sides)
        lengths = f"{least:,} to {most:,}" if most else "all"
        rows.append([lengths, *means, _number(band["t"], 2), _number(band["p"], 4)])
    return rows


def _number(value: float | None, digits: int) -> str:
    return "-" if value is None else f"{value:.{digits}f}"


def spell_figure(figure: dict[str, float] | None) -> str:
    text = "{value:.3f} ({low:.3f} to {high:.3f})".format(**figure) if figure else "-"
    return text.replace("-0.000", "0.000")


def align(rows: Sequence[Sequence[str]]) -> list[str]:
    rows = [list(map(printable, row)) for row in rows]
    widths = [max(len(row[i]) for row in rows if i < len(row)) for i in range(len(rows[0]))]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
