"""How far two sets of ratings agree: accuracy, quadratic weighted kappa and Spearman's rho."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata

from ..orders import Floats, Indices, items_of

Estimate = dict[str, float]

_RESAMPLES = 1000


@dataclass(frozen=True)
class Ratings:
    """`places` are classes, counted from the lowest. `values` may be finer, and give the ranks."""

    places: Indices
    values: Floats

    def __getitem__(self, chosen: Indices) -> "Ratings":
        return Ratings(self.places[chosen], self.values[chosen])


def accuracy(one: Ratings, other: Ratings) -> float:
    return float(np.mean(one.places == other.places))


def quadratic_kappa(one: Ratings, other: Ratings) -> float:
    a, b = one.places, other.places
    by_chance = a.var() + b.var() + (a.mean() - b.mean()) ** 2
    return float(1 - np.mean((a - b) ** 2) / by_chance)


def spearman(one: Ratings, other: Ratings) -> float:
    return float(np.corrcoef(rankdata(one.values), rankdata(other.values))[0, 1])


MEASURES = {"accuracy": accuracy, "kappa": quadratic_kappa, "rho": spearman}


def resample(figure: Callable[[Indices], float], documents: Sequence[str]) -> Estimate | None:
    """A figure of some rows, with its 95% interval. Rows of one document stay together."""
    sizes, by_document = np.unique(documents, return_counts=True)[1], np.argsort(documents)
    rng, count = np.random.default_rng(0), len(sizes)
    with np.errstate(all="ignore"):
        if not np.isfinite(value := figure(np.arange(sizes.sum()))):
            return None
        draws = (items_of(sizes, rng.integers(count, size=count)) for _ in range(_RESAMPLES))
        low, high = np.nanpercentile([figure(by_document[rows]) for rows in draws], [2.5, 97.5])
    return {"value": value, "low": float(low), "high": float(high)}
