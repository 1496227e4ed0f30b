"""Before and after, on texts that a model did not learn from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import permutations
from typing import Any

import numpy as np

from ..comparison import estimate
from ..orders import Floats
from ..tasks.agreement import MEASURES, Ratings, resample, spearman
from ..tasks.evaluation import Observations, tally
from ..tasks.statistics import Tally, ratio
from .scale import Scale
from .texts import Text

ORDER_TASKS = {"discrimination": "pra", "swap": "swap", "intruder": "intruder"}
FEWEST_FOR_A_VERDICT = 15  # documents: the intervals of fewer are too narrow


@dataclass
class HeldOut:
    """A row for each passage, of one run or of all folds. `owners` are their texts' places."""

    owners: list[int] = field(default_factory=list)
    before: list[Observations] = field(default_factory=list)
    after: list[Observations] = field(default_factory=list)
    surface: list[float] = field(default_factory=list)
    majority: list[int] = field(default_factory=list)


def order_figures(held: HeldOut, texts: Sequence[Text]) -> dict[str, Any]:
    """The share of wins against each kind of damage. Documents, not passages, are resampled."""
    tallies = [tally(observed, ORDER_TASKS) for observed in (held.before, held.after)]
    _, owners = np.unique([texts[i].document for i in held.owners], return_inverse=True)
    figures = {}
    for name in ORDER_TASKS.values():
        counts = np.zeros((owners.max() + 1, 4))
        np.add.at(counts, owners, np.hstack([own[name].counts for own in tallies]))
        if counts[:, 1].any():
            figures[name] = {
                "before": estimate(Tally(counts[:, :2])),
                "after": estimate(Tally(counts[:, 2:])),
                "gain": estimate(Tally(counts, _gain)),
            }
    return figures


def _gain(sums: Floats) -> Floats:
    return ratio(sums[..., 2:]) - ratio(sums[..., :2])


def rating_figures(held: HeldOut, texts: Sequence[Text], scale: Scale) -> dict[str, Any]:
    own = [texts[i] for i in held.owners]
    truth, documents = _on_scale([t.rating for t in own], scale), [t.document for t in own]
    classes, surface = [o["classes"] for o in held.after], np.array(held.surface)
    guesses = {
        "after": Ratings(
            np.array([scale.classes.index(c["predicted"]) for c in classes]),
            np.array([c["expected"] for c in classes]),
        ),
        "surface": Ratings(surface.round().clip(0, len(scale.classes) - 1).astype(int), surface),
        "majority": Ratings(np.array(held.majority), np.zeros(len(own))),
    }
    figures = {name: _measure(truth, guess, documents) for name, guess in guesses.items()}
    before = Ratings(truth.places, np.array([o["discrimination"]["original"] for o in held.before]))
    figures["before"] = {"rho": _measure(truth, before, documents)["rho"]}
    for name, rival in (("gain", before), ("gain_over_surface", guesses["surface"])):
        figures[name] = {"rho": _lead(truth, guesses["after"], rival, documents)}
    if pairs := [(i, *pair) for i, t in enumerate(own) for pair in permutations(t.raters, 2)]:
        rows, one, other = zip(*pairs, strict=True)
        rater, owners = _on_scale(one, scale), [documents[i] for i in rows]
        figures["raters"] = _measure(rater, _on_scale(other, scale), owners)
        # A mean of raters is easier to agree with than one rater is.
        figures["after_with_rater"] = _measure(rater, guesses["after"][np.array(rows)], owners)
    return figures


def _on_scale(values: Sequence[float], scale: Scale) -> Ratings:
    return Ratings(np.array(list(map(scale.place, values))), np.array(values))


def _measure(truth: Ratings, guess: Ratings, documents: Sequence[str]) -> dict[str, Any]:
    def of(measure: Any) -> Any:
        return resample(lambda rows: measure(truth[rows], guess[rows]), documents)

    return {name: of(measure) for name, measure in MEASURES.items()}


def _lead(truth: Ratings, one: Ratings, other: Ratings, documents: Sequence[str]) -> Any:
    return resample(
        lambda rows: spearman(truth[rows], one[rows]) - spearman(truth[rows], other[rows]),
        documents,
    )


def is_gain(figure: dict[str, float] | None) -> bool:
    return figure is not None and figure["low"] > 0
