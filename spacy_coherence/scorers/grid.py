"""The convolutional network over an entity grid, of Nguyen & Joty (2017)."""

from typing import Any

import numpy as np
import torch
from numpy.lib.stride_tricks import sliding_window_view
from torch import Tensor, nn
from torch.nn.functional import embedding_bag

from ..nn.encoded import Encoded, Entities, Scores
from ..nn.network import Scorer
from ..nn.ragged import index_on, sum_by, take
from ..orders import (
    Indices,
    Orders,
    distinct_pairs,
    distinct_rows,
    positions_of,
    rows_of,
    starts_of,
)

# From each of these numbers of sentences, an entity needs one more mention to be kept.
_LONG_DOCUMENTS = (20, 80)


class GridScorer(Scorer):
    """Lays the entities' columns end to end, then filters, max-pooling and one linear output.

    A grid is mostly empty, so each distinct stretch of cells is filtered once.
    """

    is_grid = True

    def __init__(
        self, *, filters: int, filter_width: int, pool_width: int, dropout: float, max_cells: int
    ) -> None:
        super().__init__()
        self.filters, self.filter_width, self.pool_width = filters, filter_width, pool_width
        self.max_pools = max_cells // pool_width
        self.dropout = nn.Dropout(dropout)

    def build(self, **facts: Any) -> None:
        self.convolution = nn.Linear(self.filter_width * facts["token_width"], self.filters)
        self.output = nn.Linear(self.filters, self.max_pools, bias=False)
        nn.init.zeros_(self.convolution.bias)
        # The weights of a pool that no training text reaches must not add noise.
        nn.init.uniform_(self.output.weight, -0.004, 0.004)

    def lay_out(self, entities: Entities, orders: Orders) -> tuple[Indices, Indices, Indices]:
        """Every row's cells end to end, where each row starts in them, and its number of cells."""
        counts = entities.lengths[orders.indices]
        mentions = np.repeat(starts_of(entities.lengths)[orders.indices], counts)
        mentions += positions_of(counts)
        rows, _, column = distinct_pairs(
            np.repeat(rows_of(orders.lengths), counts), entities.ranks[mentions]
        )
        salience, heights = np.bincount(column), orders.lengths[rows]
        kept = salience > np.searchsorted(_LONG_DOCUMENTS, heights, side="right")
        # Padding keeps a filter from seeing two entities at once.
        strides, total = heights + self.filter_width, len(orders.lengths)
        offsets = np.zeros_like(rows)
        offsets[kept] = positions_of(np.bincount(rows[kept], minlength=total)) * strides[kept]
        kept &= offsets < self.max_pools * self.pool_width
        sizes = np.bincount(rows[kept], strides[kept], total).astype(np.int64)
        rooms = sizes + self.pool_width + self.filter_width
        starts = starts_of(rooms)
        tops = starts[rows] + offsets
        edges = np.stack([tops[kept], tops[kept] + heights[kept]], axis=1).ravel()
        runs = np.diff(edges, prepend=0, append=rooms.sum())
        cells = np.repeat(np.resize([Entities.PADDING, Entities.ABSENT], len(runs)), runs)
        places = tops[column] + np.repeat(positions_of(orders.lengths), counts)
        symbols = entities.symbols[
            mentions, np.minimum(salience[column], entities.symbols.shape[1]) - 1
        ]
        cells[places[kept[column]]] = symbols[kept[column]]
        return cells, starts, sizes

    def forward(self, encoded: Encoded, orders: Orders) -> Scores:
        assert encoded.entities is not None
        cells, starts, sizes = self.lay_out(encoded.entities, orders)
        counts = np.clip(-(-sizes // self.pool_width), 1, self.max_pools)
        rows, positions = rows_of(counts), positions_of(counts)
        spans = sliding_window_view(cells, self.pool_width + self.filter_width - 1)
        spans, which = distinct_rows(spans[starts[rows] + positions * self.pool_width])
        pooled = self._pool(encoded.entities.table, spans)
        span, position, which = distinct_pairs(which, positions)
        terms = self.dropout(take(pooled, span)) * take(self.output.weight, position)
        return Scores(sum_by(take(terms.sum(dim=1), which), rows, len(counts)))

    def _pool(self, table: Tensor, spans: Indices) -> Tensor:
        """From the cells under each pool to (pools, filters)."""
        windows = sliding_window_view(spans, self.filter_width, axis=1)
        windows, which = distinct_rows(windows.reshape(-1, self.filter_width))
        filtered = torch.relu(self.convolution(take(table, windows.ravel()).view(len(windows), -1)))
        return embedding_bag(index_on(table, which).view(len(spans), -1), filtered, mode="max")
