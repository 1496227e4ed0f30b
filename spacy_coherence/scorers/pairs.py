"""The local coherence discriminator of Xu et al. (2019), section 4.1."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..nn.dropout import Dropout
from ..nn.encoded import Encoded, Scores
from ..nn.network import Scorer
from ..nn.ragged import index_on, sum_by, take
from ..orders import END, START, Indices, Orders, distinct_pairs, rows_of, starts_of
from .overlap import WordOverlap


class PairScorer(Scorer):
    """Scores a pair by (S, T, S - T, S * T, |S - T|), and a row by the mean of its pairs."""

    has_pairs = True

    def __init__(
        self,
        *,
        hidden_width: int,
        input_dropout: float,
        hidden_dropout: float,
        bidirectional: bool,
        markers: bool,
        word_overlap: bool,
        concatenation_only: bool = False,
    ) -> None:
        super().__init__()
        if markers and word_overlap:
            raise ValueError("A marker has no words to compare: set markers or word_overlap.")
        self.hidden_width, self.directions = hidden_width, 2 if bidirectional else 1
        self.has_markers, self.has_overlap = markers, word_overlap
        self.reads_tokens, self.concatenation_only = word_overlap, concatenation_only
        self.input_dropout = Dropout(input_dropout)
        self.hidden_dropout = Dropout(hidden_dropout)

    def build(self, **facts: Any) -> None:
        width = facts["sentence_width"]
        self.markers = nn.Embedding(2, width) if self.has_markers else None
        self.overlap = WordOverlap(token_width=facts["token_width"]) if self.has_overlap else None
        features = (2 if self.concatenation_only else 5) * width
        features += WordOverlap.width if self.has_overlap else 0
        self.hidden = nn.ModuleList(
            nn.Linear(features, self.hidden_width) for _ in range(self.directions)
        )
        # One map of both directions' units is the sum of a map of each.
        self.output = nn.Linear(self.directions * self.hidden_width, 1)

    def judge(self, encoded: Encoded, first: Indices, second: Indices) -> tuple[Tensor, Tensor]:
        """Each pair's score and hidden units. A pair that is asked for twice is computed once."""
        first, second, which = distinct_pairs(first, second)
        vectors = encoded.sentence_vectors
        if self.markers is not None:
            vectors = torch.cat([vectors, self.markers.weight])
        s, t = take(vectors, first % len(vectors)), take(vectors, second % len(vectors))
        views, shared = [[s, t], [t, s]], []
        if not self.concatenation_only:
            difference = s - t
            views, shared = [[s, t, difference], [t, s, -difference]], [s * t, difference.abs()]
        if self.overlap is not None:
            shared.append(self.overlap(encoded, first, second))
        units = [
            layer(self.input_dropout(torch.cat(view + shared, dim=1))).relu()
            for layer, view in zip(self.hidden, views, strict=False)
        ]
        hidden = self.hidden_dropout(torch.cat(units, dim=1))
        return take(self.output(hidden)[:, 0] / self.directions, which), take(hidden, which)

    def score_pairs(self, encoded: Encoded, first: Indices, second: Indices) -> Tensor:
        return self.judge(encoded, first, second)[0]

    def forward(self, encoded: Encoded, orders: Orders) -> Scores:
        first, second = orders.adjacent()
        inner, rows = len(first), rows_of(orders.lengths - 1)
        if self.has_markers:
            whole = np.flatnonzero(orders.whole)
            starts = starts_of(orders.lengths)[whole]
            opening = orders.indices[starts]
            closing = orders.indices[starts + orders.lengths[whole] - 1]
            first = np.concatenate([first, np.full_like(whole, START), closing])
            second = np.concatenate([second, opening, np.full_like(whole, END)])
            rows = np.concatenate([rows, whole, whole])
        pairs = self.score_pairs(encoded, first, second)
        means = sum_by(pairs, rows, len(orders.lengths)) / index_on(pairs, np.bincount(rows))
        return Scores(means, pairs[:inner])
