"""Judges each link by what a transformer makes of a few sentences side by side."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..nn.dropout import Dropout
from ..nn.encoded import Context, Encoded, Scores
from ..nn.network import Scorer
from ..nn.ragged import index_on, row_mean, sum_by, take
from ..nn.standardise import Standardise
from ..orders import Indices, Orders, items_of, positions_of, rows_of
from .traits import Traits


class WindowScorer(Scorer):
    """A row's score is the mean of its links, and a link's the mean in the windows that hold it."""

    has_pairs = True
    needs_reader = True

    def __init__(
        self, *, hidden_width: int, window: int, stride: int, dropout: float, traits: Traits | None
    ) -> None:
        super().__init__()
        if not 1 <= stride < window:
            raise ValueError(f"Expected 1 <= stride < window, got {stride} and {window}.")
        self.hidden_width, self.window, self.stride = hidden_width, window, stride
        self.dropout, self.traits = Dropout(dropout), traits

    def build(self, **facts: Any) -> None:
        width, hidden = facts["context_width"], self.hidden_width
        features = width if self.window == 2 else 3 * width
        self.link = nn.Sequential(nn.Linear(features, hidden), nn.GELU(), nn.Linear(hidden, 1))
        self.sentence_scale, self.window_scale = Standardise(width), Standardise(width)
        if self.traits:
            self.traits.build(width)

    def score_pairs(self, encoded: Encoded, first: Indices, second: Indices) -> Tensor:
        pairs = Orders.of_fragments(np.column_stack([first, second]).tolist())
        return self._read(encoded, pairs)[0]

    def forward(self, encoded: Encoded, orders: Orders) -> Scores:
        windows, which, firsts = orders.strided_windows(self.window, self.stride)
        links, context = self._read(encoded, windows)
        sizes = windows.lengths[which]
        # Each row before a window has one link fewer than it has sentences.
        first_links = firsts - rows_of(orders.lengths)[firsts]
        pairs = _average(take(links, items_of(windows.lengths - 1, which)), first_links, sizes - 1)
        scores = Scores(row_mean(pairs, orders.lengths - 1), pairs)
        if not self.traits:
            return scores
        logits = self.traits(context.sentences)
        logits = _average(take(logits, items_of(windows.lengths, which)), firsts, sizes)
        return self.traits.add_to(scores, logits, orders.lengths)

    def _read(self, encoded: Encoded, windows: Orders) -> tuple[Tensor, Context]:
        assert encoded.reader
        context = encoded.reader(encoded.tokens, windows)
        context = Context(self.sentence_scale(context.sentences), self.window_scale(context.rows))
        features = take(context.rows, rows_of(windows.lengths - 1))
        if self.window > 2:  # a window's own state cannot tell its links apart
            own, seconds = context.sentences, np.flatnonzero(positions_of(windows.lengths) > 0)
            features = torch.cat([take(own, seconds - 1), take(own, seconds), features], dim=1)
        return self.link(self.dropout(features))[:, 0].float(), context


def _average(values: Tensor, firsts: Indices, sizes: Indices) -> Tensor:
    """At each place, the mean of what the windows that cover it hold there."""
    places = np.repeat(firsts, sizes) + positions_of(sizes)
    counts = np.bincount(places)
    sums = sum_by(values, places, len(counts))
    return sums / index_on(sums, counts).reshape(-1, *[1] * (sums.dim() - 1))
