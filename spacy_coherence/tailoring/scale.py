"""From ratings as people write them to ordered classes."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

_MISSING = {"na", "n/a", "#n/a", "nan", "null", "none", "-", "--", "?"}
_NUMBER = re.compile(r"([-+]?\d*[.,]?\d+(?:[eE][-+]?\d\d?)?)\s*(%|/\s*\d+)?")
_MOST_CLASSES = 10
_BANDS = 5
_KNOWN_ORDERS = [
    order.split(",")
    for order in (
        "very low,low,mid,medium,moderate,high,very high",
        "very poor,poor,bad,weak,fair,ok,average,good,strong,very good,excellent",
        "f,e,d-,d,d+,c-,c,c+,b-,b,b+,a-,a,a+",
        "a1,a2,b1,b2,c1,c2",
        "incoherent,coherent",
        "fail,pass,merit,distinction",
        "no,yes",
        "false,true",
    )
]


@dataclass(frozen=True)
class Scale:
    """Classes from lowest to highest, and the values at which one gives way to the next."""

    classes: list[str]
    edges: list[float]

    def place(self, value: float) -> int:
        return int(np.searchsorted(self.edges, value, side="right"))


def read_ratings(cells: Sequence[str], order: Sequence[str]) -> tuple[dict[str, float], Scale]:
    """The value of each cell that holds a rating. `order` is the user's own, if they gave one."""
    names = [name.casefold() for name in order]
    counts = Counter(c for c in cells if c.casefold() in names or c.casefold() not in _MISSING)
    if not counts:
        raise ValueError("No text has a rating. See --rating-field and --no-ratings.")
    numbers = {cell: found for cell in counts if (found := _NUMBER.fullmatch(cell))}
    if order or not numbers:
        values, scale = _of_words(list(counts), names)
    elif words := [cell for cell in counts if cell not in numbers]:
        raise ValueError(
            f"The ratings mix numbers with {words[:5]}. Empty those cells, or give the order of "
            "all ratings in --classes."
        )
    elif len(units := {"".join(n[2].split()) for n in numbers.values() if n[2]}) > 1:
        raise ValueError(f"The ratings are on several scales, {sorted(units)}. Put them on one.")
    else:
        values = {cell: float(number[1].replace(",", ".")) for cell, number in numbers.items()}
        scale = _of_numbers([values[cell] for cell in counts.elements()])
    return values, scale


def _of_words(cells: Sequence[str], order: Sequence[str]) -> tuple[dict[str, float], Scale]:
    spelling = {cell.casefold(): cell for cell in reversed(cells)}
    if order and (unknown := [cell for key, cell in spelling.items() if key not in order]):
        raise ValueError(f"--classes lacks the ratings {unknown[:5]}.")
    order = order or next((known for known in _KNOWN_ORDERS if set(spelling) <= set(known)), [])
    if not order and len(spelling) > 1:
        raise ValueError(
            f"Which of the ratings {sorted(spelling.values())[:10]} is higher? Give them, lowest "
            "first, as in --classes low,medium,high. If they are no ratings, give --no-ratings."
        )
    used = [name for name in dict.fromkeys(order or spelling) if name in spelling]
    values = {cell: float(used.index(cell.casefold())) for cell in cells}
    return values, Scale([spelling[name] for name in used], [i + 0.5 for i in range(len(used) - 1)])


def _of_numbers(values: Sequence[float]) -> Scale:
    """Each number is a class. Where there are many, each band of about a fifth of the texts is."""
    distinct = sorted(set(values))
    starts = list(range(len(distinct)))
    if len(distinct) > _MOST_CLASSES:
        lows = np.quantile(values, np.arange(_BANDS) / _BANDS, method="higher")
        starts = sorted({*np.searchsorted(distinct, lows).tolist()})
        starts = starts if len(starts) > 1 else [0, 1]
    bands = [distinct[start:end] for start, end in pairwise([*starts, len(distinct)])]
    names = [" to ".join(f"{v:.10g}" for v in sorted({band[0], band[-1]})) for band in bands]
    return Scale(names, [(low[-1] + high[0]) / 2 for low, high in pairwise(bands)])
