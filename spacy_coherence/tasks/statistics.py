"""Figures that are functions of sums over documents, their intervals, and their differences."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..orders import Floats

_RESAMPLES = 10_000
_AT_ONCE = 100  # resamples, which bounds the memory
_ROUNDING = 1e-12


def ratio(sums: Floats) -> Floats:
    """Of sums (..., 2): the hits, and the trials."""
    return sums[..., 0] / sums[..., 1]


def pearson(sums: Floats) -> Floats:
    """Of sums (..., 6): those of 1, x, y, x * x, y * y and x * y."""
    x, y, xx, yy, xy = np.moveaxis(sums[..., 1:] / sums[..., :1], -1, 0)
    return np.asarray((xy - x * y) / np.sqrt((xx - x * x) * (yy - y * y)))


@dataclass(frozen=True)
class Tally:
    """What each document adds to a figure. Documents, not comparisons, are what is resampled."""

    counts: Floats  # (documents, sums)
    reduce: Callable[[Floats], Floats] = ratio

    @classmethod
    def of_shares(cls, rows: Iterable[Sequence[float]]) -> "Tally":
        return cls(np.array(list(rows), dtype=np.float64).reshape(-1, 2))

    def figure(self, sums: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return self.reduce(sums)

    @property
    def value(self) -> float | None:
        value = float(self.figure(self.counts.sum(axis=0)))
        return value if np.isfinite(value) else None


def bootstrap_interval(tally: Tally) -> tuple[float, float]:
    """The middle 95% of the figure, over samples of the documents with replacement."""
    rng, size = np.random.default_rng(0), len(tally.counts)
    figures = [
        tally.figure(rng.multinomial(size, np.full(size, 1 / size), _AT_ONCE) @ tally.counts)
        for _ in range(_RESAMPLES // _AT_ONCE)
    ]
    low, high = np.nanpercentile(figures, [2.5, 97.5])
    return float(low), float(high)


def randomization_test(one: Tally, other: Tally) -> float:
    """Yeh's (2000) two-sided p: how often the models differ as much if they trade documents."""
    rng = np.random.default_rng(0)
    sums, other_sums = one.counts.sum(axis=0), other.counts.sum(axis=0)
    observed, as_large = abs(one.figure(sums) - other.figure(other_sums)), 0
    for _ in range(_RESAMPLES // _AT_ONCE):
        traded = rng.integers(2, size=(_AT_ONCE, len(one.counts))) @ (other.counts - one.counts)
        gaps = abs(one.figure(sums + traded) - other.figure(other_sums - traded))
        as_large += int((~(gaps < observed - _ROUNDING)).sum())  # an undefined gap counts
    return (as_large + 1) / (_RESAMPLES + 1)
