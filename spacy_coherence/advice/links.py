"""How well each sentence of a text would follow each other one."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ..document import Document
from ..orders import Floats, Indices
from .stems import stems_of

REACH = 12  # in sentences. Only the pairs within it are all scored, so the cost is linear.
_SUREST = 8  # log-odds, past which one odd pair would outweigh all the others


class Links:
    def __init__(self, document: Document, score: Callable[[Indices, Indices], Floats]) -> None:
        self.document, self.size, self._score = document, len(document), score
        first = np.arange(self.size)[:, None]
        self._band = self._ask(first, first + np.arange(-REACH, REACH + 1))
        # One more than the sentences: the end of the text also ends a paragraph.
        self.opens = np.isin(np.arange(self.size + 1), [0, *document.paragraph_starts, self.size])
        self.words_before = np.cumsum([0, *(len(s.words) for s in document.sentences)])
        self._stems = list(map(stems_of, document.sentences))

    def __call__(self, first: ArrayLike, second: ArrayLike) -> Floats:
        """Log-odds, for indices that broadcast. NaN outside the text, or for one index twice."""
        first, second = np.broadcast_arrays(first, second)
        is_near = (abs(second - first) <= REACH) & (first >= 0) & (first < self.size)
        found = self._ask(np.where(is_near, -1, first), second)
        found[is_near] = self._band[first[is_near], (second - first)[is_near] + REACH]
        return found

    def affinity(self, one: Indices, other: Indices) -> Floats:
        """The mean of both orders, which leaves what two sentences have in common."""
        return (self(one, other) + self(other, one)) / 2

    def stems(self, start: int, stop: int) -> frozenset[str]:
        return frozenset().union(*self._stems[max(start, 0) : stop])

    def _ask(self, first: Indices, second: Indices) -> Floats:
        first, second = np.broadcast_arrays(first, second)
        exists = (np.minimum(first, second) >= 0) & (np.maximum(first, second) < self.size)
        exists &= first != second
        found = np.full(first.shape, np.nan)
        if exists.any():
            found[exists] = self._score(first[exists], second[exists]).clip(-_SUREST, _SUREST)
        return found
