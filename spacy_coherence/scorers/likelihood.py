"""The LM baseline of Xu et al. (2019): a sentence's log-likelihood in context, less that alone."""

from collections.abc import Sequence
from itertools import pairwise
from random import Random
from typing import Any

import numpy as np
from torch import Tensor

from ..nn.encoded import Encoded, Scores
from ..nn.network import Scorer
from ..nn.ragged import row_mean, take
from ..orders import Indices, Orders


class LikelihoodScorer(Scorer):
    """`context` is the number of sentences before. A row's score is the mean of its pairs."""

    has_pairs = True
    needs_language_model = True

    def __init__(self, *, context: int) -> None:
        super().__init__()
        if context < 1:
            raise ValueError(f"The context is one sentence at least, got context = {context}.")
        self.context = context

    def build(self, **facts: Any) -> None:
        """The weights are all the encoder's."""

    def forward(self, encoded: Encoded, orders: Orders) -> Scores:
        model, tokens = encoded.language_model, encoded.tokens
        assert model is not None
        runs, run_of_pair = orders.contexts(self.context)
        seconds, second_of_pair = np.unique(orders.adjacent()[1], return_inverse=True)
        in_context = model.log_likelihood(tokens, runs.indices, runs.lengths)
        alone = model.log_likelihood(tokens, seconds, np.ones_like(seconds))
        pairs = take(in_context, run_of_pair) - take(alone, second_of_pair)
        return Scores(row_mean(pairs, orders.lengths - 1), pairs)

    def score_pairs(self, encoded: Encoded, first: Indices, second: Indices) -> Tensor:
        rows = Orders.of_fragments(np.stack([first, second], axis=1).tolist())
        return self.forward(encoded, rows).rows

    def surprisal(self, encoded: Encoded, documents: Sequence[range], rng: Random) -> Tensor:
        """Documents are cut into runs at fresh places, so both likelihoods are learnt."""
        model, tokens, size = encoded.language_model, encoded.tokens, self.context + 1
        assert model is not None
        runs = Orders.of_fragments(
            [
                document[start:end]
                for document in documents
                for start, end in pairwise(
                    [0, *range(rng.randint(1, size), len(document), size), len(document)]
                )
            ]
        )
        total = model.log_likelihood(tokens, runs.indices, runs.lengths, only_last=False).sum()
        return -total / int(tokens.lengths[runs.indices].sum())
