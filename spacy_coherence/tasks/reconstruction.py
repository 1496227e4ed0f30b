"""Can a model put a shuffled text back in order, given its first sentence?"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from ..document import Document, sentence_ranges
from ..orders import Floats
from .base import Observation, Task, Trial
from .discrimination import kendall_tau
from .statistics import Tally

_BEAM = 10


def beam_search(
    first: int, others: Sequence[int], score: Callable[[list[list[int]]], Floats], width: int
) -> list[int]:
    """The best order found. Of rows that tie, the one whose sentences come first in `others`."""
    beam = [[first]]
    for _ in others:
        rows = [[*row, other] for row in beam for other in others if other not in row]
        beam = [rows[i] for i in np.argsort(-score(rows), kind="stable")[:width]]
    return beam[0]


def _score_openings(trial: Trial, document: Document, rows: list[list[int]]) -> Floats:
    return trial.score(((document, row) for row in rows), whole=len(rows[0]) == len(document))


class Reconstruction(Task):
    """Kendall's tau. The given sentence is left out of it, so that chance is zero."""

    def observe(self, trial: Trial) -> Iterator[Observation]:
        for document, run in zip(trial.documents, sentence_ranges(trial.documents), strict=True):
            # Shuffled, or ties would fall to the true order.
            others = trial.rng.sample(run[1:], len(run) - 1)
            found = beam_search(run[0], others, partial(_score_openings, trial, document), _BEAM)
            order = [index - run.start for index in found]
            yield {"order": order, "tau": kendall_tau(order[1:]) if len(order) > 2 else None}

    def tally(self, observations: Sequence[Observation]) -> dict[str, Tally]:
        taus = ((o["tau"] or 0, o["tau"] is not None) for o in observations)
        return {"reconstruction": Tally.of_shares(taus)}
