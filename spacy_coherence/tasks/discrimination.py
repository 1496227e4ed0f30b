"""Does a document outscore its damaged versions?"""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from ..damage import DAMAGES, permutations
from ..document import sentence_ranges
from ..orders import rows_of
from .base import Observation, Task, Trial, beats, to_beat
from .statistics import Tally, pearson, ratio

# Both papers compare a document with 20 distinct permutations.
_PERMUTATIONS = 20
_OTHER_VERSIONS = 5


def kendall_tau(order: Sequence[int]) -> float:
    """From 1 to -1 as the adjacent transpositions needed to sort it go from none to the most."""
    places = np.asarray(order)
    transpositions = sum(int((places[:i] > place).sum()) for i, place in enumerate(order))
    return 1 - 4 * transpositions / (len(order) * (len(order) - 1))


def _compare(trial: Trial, versions: list[list[list[int]]]) -> Iterator[Observation]:
    documents = trial.documents
    owned = zip(documents, sentence_ranges(documents), versions, strict=True)
    scores = iter(trial.score((d, row) for d, run, own in owned for row in (run, *own)).tolist())
    for own in versions:
        yield {"original": next(scores), "versions": list(islice(scores, len(own)))}


def _wins(observations: Sequence[Observation]) -> Tally:
    return Tally.of_shares(
        (beats(o["original"], o["versions"]).sum(), len(o["versions"])) for o in observations
    )


def _total_wins(observations: Sequence[Observation]) -> Tally:
    """Every original against every permutation, as each document's jackknife pseudo-value.

    A document bears on the figure through its permutations too, and resampling must see that.
    """
    if not observations:
        return Tally.of_shares([])
    originals = np.array([o["original"] for o in observations])
    sizes = np.array([len(o["versions"]) for o in observations])
    pool = to_beat([score for o in observations for score in o["versions"]])
    won = np.sort(pool).searchsorted(originals) / len(pool)
    lost = 1 - np.sort(originals).searchsorted(pool, side="right") / len(originals)
    values = won + np.bincount(rows_of(sizes), lost - won.mean()) / sizes.mean()
    return Tally(np.stack([values, np.ones_like(values)], axis=1), lambda s: ratio(s).clip(0, 1))


class Discrimination(Task):
    """PRA and TPRA, and whether a permutation scores higher the nearer it is to the original."""

    def observe(self, trial: Trial) -> Iterator[Observation]:
        runs = sentence_ranges(trial.documents)
        versions = [permutations(run, _PERMUTATIONS, trial.rng) for run in runs]
        for observation, orders in zip(_compare(trial, versions), versions, strict=True):
            yield observation | {"taus": list(map(kendall_tau, orders))}

    def tally(self, observations: Sequence[Observation]) -> dict[str, Tally]:
        pool = np.array([score for o in observations for score in o["versions"]])
        # On one scale, so that two models can trade documents in the randomisation test.
        is_constant = not len(pool) or pool.max() <= to_beat(pool.min())
        mean, spread = (0, np.inf) if is_constant else (pool.mean(), pool.std())
        moments = []
        for observation in observations:
            x = np.array(observation["taus"])
            y = (np.array(observation["versions"]) - mean) / spread
            moments.append([len(x), x.sum(), y.sum(), x @ x, y @ y, x @ y])
        return {
            "pra": _wins(observations),
            "tpra": _total_wins(observations),
            "correlation": Tally(np.array(moments).reshape(-1, 6), pearson),
        }


class Damaged(Task):
    """The share of wins against one kind of mild damage."""

    def __init__(self, damage: str) -> None:
        self.damage = damage

    def observe(self, trial: Trial) -> Iterator[Observation]:
        runs, spoil = sentence_ranges(trial.documents), DAMAGES[self.damage]
        tries = (
            [spoil(run, run, runs[-1].stop, trial.rng) for _ in range(_OTHER_VERSIONS)]
            for run in runs
        )
        return _compare(trial, [[order for order in orders if order] for orders in tries])

    def tally(self, observations: Sequence[Observation]) -> dict[str, Tally]:
        return {self.damage: _wins(observations)}
