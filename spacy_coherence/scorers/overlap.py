"""Lexical cohesion: how much of each sentence the other one echoes.

A sentence vector is too narrow to remember a rare name. These features see it.
"""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag, normalize, softplus

from ..nn.network import Encoded, Tokens
from ..nn.ragged import index_on, row_sum, sum_by, take
from ..orders import Indices, positions_of, rows_of, starts_of

_BANDS = 6
_HEADS = 3
# Together these bound the table of cosines, whatever the text.
_GROUP_SENTENCES = 32
_COMPARED_TOKENS = 256


class WordOverlap(nn.Module):
    """Counts each word's best cosine in the other sentence in bands, under learnt word weights."""

    width = 4 * _BANDS * _HEADS + 1

    def __init__(self, *, token_width: int) -> None:
        super().__init__()
        self.weights = nn.Linear(token_width, _HEADS + 1)

    def forward(self, encoded: Encoded, first: Indices, second: Indices) -> Tensor:
        """(pairs, width), for pairs sorted by their first sentence."""
        tokens = encoded.tokens
        weights, topic_weights = softplus(self.weights(encoded.token_states)).split(_HEADS, dim=1)
        topics = normalize(row_sum(topic_weights * tokens.vectors, tokens.lengths))
        features = [(take(topics, first) * take(topics, second)).sum(dim=1, keepdim=True)]
        cosines = _best_cosines(tokens, first, second)
        for sentences, best in zip((first, second), cosines, strict=True):
            places, counts = _token_places(tokens, sentences)
            banded = _count_in_bands(best, take(weights, places), counts)
            shares = banded / (banded.sum(dim=1, keepdim=True) + 1e-6)
            features += [shares.flatten(1), banded.log1p().flatten(1)]
        return torch.cat(features, dim=1)


def _token_places(tokens: Tokens, sentences: Indices) -> tuple[Indices, Indices]:
    counts = np.minimum(tokens.lengths[sentences], _COMPARED_TOKENS)
    return np.repeat(starts_of(tokens.lengths)[sentences], counts) + positions_of(counts), counts


@torch.no_grad()
def _best_cosines(tokens: Tokens, first: Indices, second: Indices) -> tuple[Tensor, Tensor]:
    """For each token of the pairs' first sentences, and of their second: its best match opposite.

    Pairs share sentences and sentences share words, so a group compares its distinct words once.
    """
    of_first: list[Tensor] = []
    of_second: list[Tensor] = []
    edges = np.flatnonzero(np.diff(first // _GROUP_SENTENCES)) + 1
    for left, right in zip(np.split(first, edges), np.split(second, edges), strict=True):
        sentences, local = np.unique(np.concatenate([left, right]), return_inverse=True)
        places, counts = _token_places(tokens, sentences)
        _, examples, words = np.unique(tokens.ids[places], return_index=True, return_inverse=True)
        units = normalize(take(tokens.vectors, places[examples]))
        starts = starts_of(counts)
        bags = index_on(units, words), index_on(units, starts)
        best = embedding_bag(bags[0], units @ units.T, bags[1], mode="max")  # (sentences, words)
        left, right = np.split(local, 2)
        for own, other, found in ((left, right, of_first), (right, left, of_second)):
            own_words = words[np.repeat(starts[own], counts[own]) + positions_of(counts[own])]
            cells = np.repeat(other, counts[own]) * len(units) + own_words
            found.append(take(best.flatten(), cells))
    return torch.cat(of_first), torch.cat(of_second)


def _count_in_bands(cosines: Tensor, weights: Tensor, counts: Indices) -> Tensor:
    """(pairs, bands, heads). A word is shared between two bands, so rounding flips nothing."""
    centres = torch.arange(_BANDS, device=cosines.device)
    shares = (1 - (cosines.clamp(0, 1)[:, None] * (_BANDS - 1) - centres).abs()).clamp(min=0)
    return sum_by(shares[:, :, None] * weights[:, None, :], rows_of(counts), len(counts))
