"""Fit the detectors to a model on held-out text, and set their threshold."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from ..document import Document
from ..nn.network import Network
from ..orders import Floats
from ..tasks.calibration import Calibration
from .detectors import INTERCEPT, Detectors, find_suspects
from .drills import Drill, make_drills
from .judge import Judge
from .links import Links
from .suspects import Suspects

_MOST_PASSAGES = 1200
_LONGEST = 16
_STRANGERS_TRIED = 16
_STRANGER_SENTENCES = 6
_BOUNDARY_PERCENTILE = 95


def fit_detectors(
    network: Network,
    calibration: Calibration,
    documents: Sequence[Document],
    false_alarms: float,
    borrowed: Detectors | None = None,
) -> Detectors:
    """`false_alarms` is the number of findings that 100 untouched sentences are to get.

    Evidence is in calibrated log-odds, so another model's weights can be `borrowed`.
    """
    examples: dict[str, list[tuple[Suspects, list[bool]]]] = defaultdict(list)
    untouched, sentences = [], 0
    for drills in _run_drills(network, calibration, documents, with_faults=not borrowed):
        untouched.append(drills[0][1])
        sentences += len(drills[0][0].row)
        for drill, suspects in drills:
            for name, own in suspects.items():
                places = zip(own.starts.tolist(), own.stops.tolist(), strict=True)
                examples[name].append((own, [(name, *place) in drill.faults for place in places]))
    weights = borrowed.weights if borrowed else {n: _regress(own) for n, own in examples.items()}
    detectors = Detectors(weights)  # without a threshold yet, which would shift the odds
    odds = sorted(
        (fault.odds for own in untouched for fault in detectors.faults(own)), reverse=True
    )
    allowed = min(int(false_alarms / 100 * sentences), len(odds) - 1)
    joins = np.concatenate([detectors.weigh("gap", own["gap"]) for own in untouched])
    return replace(
        detectors,
        threshold=round(odds[allowed] + 1e-4, 4) if odds else 0.0,
        boundary=round(float(np.percentile(joins, _BOUNDARY_PERCENTILE)), 4) if len(joins) else 0.0,
        false_alarms=false_alarms,
        sentences=sentences,
    )


def _run_drills(
    network: Network, calibration: Calibration, documents: Sequence[Document], *, with_faults: bool
) -> Iterator[list[tuple[Drill, dict[str, Suspects]]]]:
    rng, texts = Random(0), [text for text in documents if len(text) >= 2][:_MOST_PASSAGES]
    words = [{word for s in text.sentences for word in s.words} for text in texts]
    for i, text in enumerate(texts):
        # Users bring short texts too, where there is less evidence.
        passage = text.part(range(rng.choice([_LONGEST, _LONGEST, rng.randint(2, 8)])))
        # A text of another genre would be too easy to tell, so the likest of several are taken.
        others = [(i + rng.randrange(1, len(texts))) % len(texts) for _ in range(_STRANGERS_TRIED)]
        others.sort(key=lambda j: len(words[i] & words[j]) / (len(words[i] | words[j]) + 1))
        strangers = [texts[j].part(range(_STRANGER_SENTENCES)) for j in others[-2:]]
        batch = [passage, *strangers]
        drills = list(make_drills(passage, strangers, rng))[: None if with_faults else 1]
        table = _link_table(Judge(network, calibration, batch), drills, sum(map(len, batch)))
        yield [(drill, _examine(drill, table)) for drill in drills]


def _link_table(judge: Judge, drills: Sequence[Drill], size: int) -> Floats:
    """Only sentences that meet in a drill are judged: a transformer pays for each pair."""
    meet, table = np.zeros((size, size), dtype=bool), np.full((size, size), np.nan)
    for drill in drills:
        first, second = np.nonzero(~np.eye(len(drill.row), dtype=bool))
        meet[np.take(drill.row, first), np.take(drill.row, second)] = True
    table[meet] = judge.links(*np.nonzero(meet))
    return table


def _examine(drill: Drill, table: Floats) -> dict[str, Suspects]:
    own = table[np.ix_(drill.row, drill.row)]
    return find_suspects(Links(drill.document, lambda first, second: own[first, second]))


def _regress(examples: Sequence[tuple[Suspects, list[bool]]]) -> dict[str, float]:
    """Logistic regression. Its prior keeps the weights finite, however few the examples."""
    names = list(examples[0][0].evidence)
    rows = np.nan_to_num(
        np.concatenate([np.transpose([*s.evidence.values()]) for s, _ in examples])
    )
    truth = np.concatenate([np.array(labels, dtype=np.float64) for _, labels in examples])
    if not truth.any():
        return {INTERCEPT: -100.0}
    mean, spread = rows.mean(axis=0), rows.std(axis=0) + 1e-3
    inputs = np.column_stack([(rows - mean) / spread, np.full(len(rows), 10.0)])

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds = inputs @ weights
        value = np.logaddexp(0, odds).sum() - truth @ odds + weights @ weights / 2
        return value, (expit(odds) - truth) @ inputs + weights

    found = minimize(loss, np.zeros(inputs.shape[1]), jac=True, method="L-BFGS-B").x
    slopes = found[:-1] / spread
    weights = [*slopes, 10 * found[-1] - slopes @ mean]
    return {name: round(float(w), 4) for name, w in zip([*names, INTERCEPT], weights, strict=True)}
