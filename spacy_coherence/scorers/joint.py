"""Both papers in one score: LCD's pairs, and a hierarchical attention network that reads them."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..nn.encoded import Encoded, Scores
from ..nn.network import Scorer
from ..nn.ragged import row_mean, sum_by, take
from ..nn.recurrent import Level
from ..orders import Indices, Orders, positions_of
from .pairs import PairScorer


class JointScorer(Scorer):
    """A row's score is the mean of its pairs plus the mean of its windows.

    The network reads windows of a few sentences, because an LSTM over a whole text learns its
    length. At each sentence it also sees the pair scorer's view of the `reach` sentences before.
    """

    has_pairs = True

    def __init__(self, *, pairs: PairScorer, hidden_width: int, window: int, reach: int) -> None:
        super().__init__()
        if not 1 <= reach < window:
            raise ValueError(f"Expected 1 <= reach < window, got {reach} and {window}.")
        if pairs.has_markers:
            raise ValueError(
                "Windows have no start or end: set the pair scorer's markers to false."
            )
        self.pairs, self.reads_tokens = pairs, pairs.reads_tokens
        self.hidden_width, self.window, self.reach = hidden_width, window, reach

    def build(self, **facts: Any) -> None:
        width = self.hidden_width
        self.pairs.settle(**facts)
        self.sentence_map = nn.Linear(facts["sentence_width"], width)
        self.link_map = nn.Linear(self.pairs.output.in_features + 1, width)
        self.sentences = Level(input_width=(1 + self.reach) * width, hidden_width=width)
        self.output = nn.Linear(2 * width, 1)

    def score_pairs(self, encoded: Encoded, first: Indices, second: Indices) -> Tensor:
        return self.pairs.score_pairs(encoded, first, second)

    def forward(self, encoded: Encoded, orders: Orders) -> Scores:
        windows, which, steps = orders.windows(self.window)
        sentences = windows.indices
        places, back = np.nonzero(positions_of(windows.lengths)[:, None] > np.arange(self.reach))
        first, second = orders.adjacent()
        adjacent = len(first)
        scores, hidden = self.pairs.judge(
            encoded,
            np.concatenate([first, sentences[places - back - 1]]),
            np.concatenate([second, sentences[places]]),
        )
        links = self.link_map(torch.cat([hidden[adjacent:], scores[adjacent:, None]], dim=1))
        # A slot stays zero where its link would start before the window.
        slots = sum_by(links, places * self.reach + back, len(sentences) * self.reach)
        own = take(self.sentence_map(encoded.sentence_vectors), sentences)
        inputs = torch.cat([own, slots.view(len(sentences), -1)], dim=1)
        window_scores = self.output(self.sentences(inputs, windows.lengths))[:, 0]
        pairs = scores[:adjacent]
        rows = row_mean(pairs, orders.lengths - 1) + row_mean(take(window_scores, which), steps)
        return Scores(rows, pairs)
