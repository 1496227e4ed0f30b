"""Ragged rows of sentence indices: the only way in which order reaches a network."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from .document import Document, sentence_ranges

Indices = NDArray[np.int64]
Flags = NDArray[np.bool_]
Floats = NDArray[np.float64]

# LCD's markers, which stand in a pair where a sentence would.
START, END = -1, -2


def starts_of(lengths: Indices) -> Indices:
    return np.cumsum(lengths) - lengths


def rows_of(lengths: Indices) -> Indices:
    """The row of each item in rows of these lengths, laid end to end."""
    return np.repeat(np.arange(len(lengths)), lengths)


def positions_of(lengths: Indices) -> Indices:
    """The position of each item within its row."""
    return np.arange(lengths.sum()) - np.repeat(starts_of(lengths), lengths)


def items_of(lengths: Indices, rows: Indices) -> Indices:
    """The indices of the chosen rows' items, end to end."""
    return np.repeat(starts_of(lengths)[rows], lengths[rows]) + positions_of(lengths[rows])


@dataclass(frozen=True)
class Orders:
    """Rows laid end to end. Indices count the sentences of a batch, across its documents."""

    indices: Indices  # (positions,)
    lengths: Indices  # (rows,)
    opens_paragraph: Flags  # (positions,)
    whole: Flags  # (rows,): a whole document, which alone gets start and end markers

    @classmethod
    def of_fragments(cls, rows: Sequence[Sequence[int]]) -> "Orders":
        """Rows that are parts of documents, of one paragraph each."""
        lengths = np.array([len(row) for row in rows], dtype=np.int64)
        indices = np.fromiter(chain.from_iterable(rows), dtype=np.int64)
        return cls(indices, lengths, positions_of(lengths) == 0, np.zeros(len(rows), dtype=bool))

    @classmethod
    def of_documents(cls, rows: Iterable[tuple[Document, Sequence[int]]]) -> "Orders":
        """Rows that each stand for a whole document, and take over its paragraphs."""
        rows = list(rows)
        plain = cls.of_fragments([row for _, row in rows])
        opens = [i in document.paragraph_starts for document, row in rows for i in range(len(row))]
        return cls(plain.indices, plain.lengths, plain.opens_paragraph | opens, ~plain.whole)

    @classmethod
    def as_written(cls, documents: Sequence[Document]) -> "Orders":
        return cls.of_documents(zip(documents, sentence_ranges(documents), strict=True))

    def adjacent(self) -> tuple[Indices, Indices]:
        """The first and the second sentence of each adjacent pair, row after row."""
        seconds = np.flatnonzero(positions_of(self.lengths) > 0)
        return self.indices[seconds - 1], self.indices[seconds]

    def windows(self, size: int) -> tuple["Orders", Indices, Indices]:
        """Slide a window along each row; a shorter row is one window.

        Returns the distinct windows, which of them stands at each step, and each row's steps.
        """
        counts = np.maximum(self.lengths - size + 1, 1)
        rows = rows_of(counts)
        firsts = starts_of(self.lengths)[rows] + positions_of(counts)
        return *self._distinct_runs(firsts, np.minimum(self.lengths[rows], size)), counts

    def strided_windows(self, size: int, stride: int) -> tuple["Orders", Indices, Indices]:
        """As `windows`, but in strides. The last stops at its row's end, so that it is full.

        Returns the distinct windows, which of them stands at each step, and the position there.
        """
        slack = np.maximum(self.lengths - size, 0)
        counts = -(-slack // stride) + 1
        rows = rows_of(counts)
        firsts = starts_of(self.lengths)[rows] + np.minimum(
            positions_of(counts) * stride, slack[rows]
        )
        return *self._distinct_runs(firsts, np.minimum(self.lengths[rows], size)), firsts

    def contexts(self, reach: int) -> tuple["Orders", Indices]:
        """The second sentence of each adjacent pair, behind up to `reach` sentences of its row.

        Returns the distinct runs, and which of them belongs to each pair.
        """
        positions = positions_of(self.lengths)
        seconds = np.flatnonzero(positions > 0)
        back = np.minimum(positions[seconds], reach)
        return self._distinct_runs(seconds - back, back + 1)

    def _distinct_runs(self, firsts: Indices, sizes: Indices) -> tuple["Orders", Indices]:
        steps = np.arange(sizes.max(initial=1))
        inside = steps < sizes[:, None]
        padded = np.where(inside, self.indices[np.where(inside, firsts[:, None] + steps, 0)], -1)
        distinct, which = distinct_rows(padded)
        lengths = (distinct >= 0).sum(axis=1)
        opens, whole = positions_of(lengths) == 0, np.zeros(len(lengths), dtype=bool)
        return Orders(distinct[distinct >= 0], lengths, opens, whole), which


def distinct_rows(table: Indices) -> tuple[Indices, Indices]:
    """The distinct rows of a table, and which of them each row is.

    Sorting a 64-bit hash is many times as fast as sorting rows, and as good as never wrong.
    """
    factors = np.random.default_rng(0).integers(2**63, size=table.shape[1]) | 1
    keys, which = np.unique(table @ factors, return_inverse=True)
    examples = np.empty(len(keys), dtype=np.int64)
    examples[which] = np.arange(len(table))
    return table[examples], which


def distinct_pairs(first: Indices, second: Indices) -> tuple[Indices, Indices, Indices]:
    """The distinct pairs, sorted, and which of them each given pair is."""
    base = int(second.max(initial=0)) - END + 1
    keys, which = np.unique((first - END) * base + second - END, return_inverse=True)
    return keys // base + END, keys % base + END, which
