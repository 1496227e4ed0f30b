"""The Seq2Seq and VAE-Seq2Seq baselines of Xu et al. (2019), after Li & Jurafsky (2017)."""

from collections.abc import Sequence
from random import Random
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.distributions import Normal, kl_divergence
from torch.nn.functional import softplus

from ..nn.decoder import Decoder
from ..nn.encoded import Encoded, Scores
from ..nn.network import Scorer
from ..nn.ragged import row_mean, take
from ..orders import Indices, Orders, distinct_pairs

_ALONE_RATE = 0.2  # of training sentences, which teach the likelihood without a neighbour
_FREE_NATS = 0.05  # for each latent unit: with none, the decoder learns to ignore them all


class Latent(nn.Module):
    """A Gaussian whose prior sees the neighbour, and whose posterior also sees the sentence."""

    def __init__(self, *, context_width: int, sentence_width: int, width: int) -> None:
        super().__init__()
        self.prior = nn.Linear(context_width, 2 * width)
        self.posterior = nn.Linear(context_width + sentence_width, 2 * width)

    def forward(self, contexts: Tensor, sentences: Tensor) -> tuple[Tensor, Tensor]:
        """A value (rows, width) and its divergence (rows,). Scoring takes the posterior's mean."""
        prior = _gaussian(self.prior(contexts))
        posterior = _gaussian(self.posterior(torch.cat([contexts, sentences], dim=1)))
        divergence = kl_divergence(posterior, prior)
        if not self.training:
            return posterior.mean, divergence.sum(dim=1)
        shortfall = (_FREE_NATS - divergence.mean(dim=0)).relu()
        return posterior.rsample(), (divergence + shortfall).sum(dim=1)


def _gaussian(parameters: Tensor) -> Normal:
    mean, spread = parameters.float().chunk(2, dim=1)
    return Normal(mean, softplus(spread) + 1e-3, validate_args=False)


class Seq2SeqScorer(Scorer):
    """Generates each sentence from the one before, and from the one after.

    A pair's score is how much likelier that makes its sentences than they are alone. Without that
    difference, a text would gain by putting its least likely sentence where nothing predicts it.
    """

    has_pairs = True

    def __init__(
        self, *, hidden_width: int, context_width: int, latent_width: int, dropout: float
    ) -> None:
        super().__init__()
        self.hidden_width, self.context_width = hidden_width, context_width
        self.latent_width, self.dropout = latent_width, dropout

    def build(self, **facts: Any) -> None:
        if not facts["table_shape"]:
            raise ValueError("Seq2SeqScorer predicts words, and this encoder has no table of them.")
        width, context_width = facts["sentence_width"], self.context_width
        self.directions = nn.Linear(width, 2 * context_width)
        self.latent = None
        if self.latent_width:
            self.latent = Latent(
                context_width=context_width, sentence_width=width, width=self.latent_width
            )
        self.decoder = Decoder(
            table_shape=facts["table_shape"],
            hidden_width=self.hidden_width,
            dropout=self.dropout,
            context_width=context_width + self.latent_width,
        )

    def _log_likelihood(self, encoded: Encoded, sentences: Indices, cues: Indices) -> Tensor:
        """With a latent variable, its variational bound.

        A cue is 2i for "after sentence i", 2i + 1 for "before sentence i", or -1 for neither.
        """
        vectors = encoded.sentence_vectors
        table = self.directions(vectors).tanh().view(-1, self.context_width)
        contexts = take(torch.cat([torch.zeros_like(table[:1]), table]), cues + 1)
        divergence = 0
        if self.latent is not None:
            value, divergence = self.latent(contexts, take(vectors, sentences))
            contexts = torch.cat([contexts, value], dim=1)
        ones = np.ones_like(sentences)
        return self.decoder.log_likelihood(encoded.tokens, sentences, ones, contexts) - divergence

    def score_pairs(self, encoded: Encoded, first: Indices, second: Indices) -> Tensor:
        sentences = np.concatenate([second, first] * 2)
        cues = np.concatenate([2 * first, 2 * second + 1, np.full(2 * len(first), -1)])
        sentences, cues, which = distinct_pairs(sentences, cues)
        cued, alone = take(self._log_likelihood(encoded, sentences, cues), which).view(2, 2, -1)
        return torch.mean(cued - alone, dim=0)

    def forward(self, encoded: Encoded, orders: Orders) -> Scores:
        pairs = self.score_pairs(encoded, *orders.adjacent())
        return Scores(row_mean(pairs, orders.lengths - 1), pairs)

    def surprisal(self, encoded: Encoded, documents: Sequence[range], rng: Random) -> Tensor:
        sentences = np.array([i for document in documents for i in document])
        cues = np.array([_draw_cue(i, document, rng) for document in documents for i in document])
        total = self._log_likelihood(encoded, sentences, cues).sum()
        return -total / int(encoded.tokens.lengths[sentences].sum())


def _draw_cue(sentence: int, document: range, rng: Random) -> int:
    if rng.random() < _ALONE_RATE:
        return -1
    neighbour = rng.choice([i for i in (sentence - 1, sentence + 1) if i in document])
    return 2 * neighbour + (neighbour > sentence)
