"""What a task is, and how all of them score and compare versions of a document."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..document import Document
from ..nn.encoded import Encoded
from ..nn.network import Network
from ..orders import Flags, Floats, Orders
from .statistics import Tally

Observation = dict[str, Any]  # of one document, as JSON
Row = tuple[Document, Sequence[int]]

_POSITIONS_AT_ONCE = 20_000
_ROUNDING = 1e-6


@dataclass(frozen=True)
class Trial:
    """A batch. Every model gets the same random numbers, and so the same damaged versions."""

    network: Network
    documents: Sequence[Document]
    encoded: Encoded
    rng: Random

    def score(self, rows: Iterable[Row], *, whole: bool = True) -> Floats:
        """Rows that are not `whole` get no start and end markers."""
        parts = (replace(orders, whole=orders.whole & whole) for orders in _in_parts(rows))
        scores = (self.network.score(self.encoded, orders).rows for orders in parts)
        return np.array([score for part in scores for score in part.tolist()])


class Task:
    def refusal(self, network: Network) -> str | None:
        """Why this model cannot do the task, if it cannot."""
        return None

    def observe(self, trial: Trial) -> Iterator[Observation]:
        """One for each document."""
        raise NotImplementedError

    def tally(self, observations: Sequence[Observation]) -> dict[str, Tally]:
        return {}


def to_beat(scores: ArrayLike) -> Floats:
    """A tie is no win, nor is a lead that the rounding of float32 can make."""
    raw = np.asarray(scores, dtype=np.float64)
    return np.asarray(raw + _ROUNDING * np.maximum(abs(raw), 1))


def beats(score: float, others: ArrayLike) -> Flags:
    return score > to_beat(others)


def _in_parts(rows: Iterable[Row]) -> Iterator[Orders]:
    part: list[Row] = []
    positions = 0
    for row in rows:
        part.append(row)
        if (positions := positions + len(row[1])) >= _POSITIONS_AT_ONCE:
            yield Orders.of_documents(part)
            part, positions = [], 0
    if part:
        yield Orders.of_documents(part)
