"""Both papers in one score: LCD's pairs, and a hierarchical attention network that reads them."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..nn.encoded import Encoded, Scores
from ..nn.network import Scorer
from ..nn.ragged import index_on, row_mean, row_sum, sum_by, take
from ..nn.recurrent import Level
from ..orders import Indices, Orders, items_of, positions_of, rows_of, starts_of
from .pairs import PairScorer
from .traits import Traits


class JointScorer(Scorer):
    """A row's score is the mean of its pairs plus `window_weight` times that of its windows.

    The network reads windows of a few sentences, because an LSTM over a whole text learns its
    length. At each sentence it also sees the pair scorer's view of the `reach` sentences before.
    """

    has_pairs = True
    has_attention = True

    def __init__(
        self,
        *,
        pairs: PairScorer,
        hidden_width: int,
        window: int,
        reach: int,
        traits: Traits | None = None,
        window_weight: float = 1.0,
    ) -> None:
        super().__init__()
        self.traits, self.window_weight = traits, window_weight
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
        if self.traits:
            self.traits.build(facts["sentence_width"])

    def score_pairs(self, encoded: Encoded, first: Indices, second: Indices) -> Tensor:
        return self.pairs.score_pairs(encoded, first, second)

    def forward(self, encoded: Encoded, orders: Orders) -> Scores:
        windows, which, steps = orders.windows(self.window)
        inputs, pairs = self._read(encoded, orders, windows)
        window_scores = self.output(self.sentences(inputs, windows.lengths))[:, 0]
        of_windows = row_mean(take(window_scores, which), steps)
        rows = row_mean(pairs, orders.lengths - 1) + self.window_weight * of_windows
        scores = Scores(rows, pairs, bonus=(self.window_weight - 1) * of_windows)
        if not self.traits:
            return scores
        logits = take(self.traits(encoded.sentence_vectors), orders.indices)
        return self.traits.add_to(scores, logits, orders.lengths)

    def attend(self, encoded: Encoded, orders: Orders) -> Tensor:
        """A sentence's mean weight in the windows that hold it, as a share of the row's sum."""
        windows, which, steps = orders.windows(self.window)
        weights = self.sentences.attend(self._read(encoded, orders, windows)[0], windows.lengths)
        sizes, firsts = windows.lengths[which], starts_of(orders.lengths)[rows_of(steps)]
        places = np.repeat(firsts + positions_of(steps), sizes) + positions_of(sizes)
        sums = sum_by(take(weights, items_of(windows.lengths, which)), places, len(orders.indices))
        means = sums / index_on(sums, np.bincount(places))
        return means / take(row_sum(means, orders.lengths), rows_of(orders.lengths))

    def _read(self, encoded: Encoded, orders: Orders, windows: Orders) -> tuple[Tensor, Tensor]:
        """The network's input at each place of the windows, and the rows' pairs."""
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
        return inputs, scores[:adjacent]
