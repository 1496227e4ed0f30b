"""The local coherence model of Li & Hovy (2014): a filter over windows of sentences."""

from typing import Any

from torch import nn

from ..nn.encoded import Encoded, Scores
from ..nn.network import Scorer
from ..nn.ragged import row_sum, take
from ..orders import Orders, positions_of
from .head import mean_probability, to_scores


class CliqueScorer(Scorer):
    """A row's score is the mean of its cliques' probabilities. A short row is padded with zeros."""

    reads_tokens = False

    def __init__(self, *, window: int, hidden_width: int, dropout: float) -> None:
        super().__init__()
        if window < 2:
            raise ValueError(f"A clique has two sentences at least, got window = {window}.")
        self.window, self.hidden_width = window, hidden_width
        self.dropout = nn.Dropout(dropout)

    def build(self, **facts: Any) -> None:
        # A map of the joined vectors is a sum of one map for each place, made once a sentence.
        self.filter = nn.Linear(facts["sentence_width"], self.window * self.hidden_width)
        self.output = nn.Linear(self.hidden_width, facts["classes"] or 1)

    def forward(self, encoded: Encoded, orders: Orders) -> Scores:
        cliques, which, steps = orders.windows(self.window)
        by_place = self.filter(encoded.sentence_vectors).view(-1, self.hidden_width)
        terms = take(by_place, cliques.indices * self.window + positions_of(cliques.lengths))
        logits = self.output(self.dropout(row_sum(terms, cliques.lengths).tanh()))
        return to_scores(mean_probability(take(logits, which), steps))
