"""Lexical cohesion: how much of each sentence the other one echoes.

A sentence vector is too narrow to remember a rare name. These features see it.
"""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag, normalize, softplus

from ..nn.encoded import Encoded, Tokens
from ..nn.ragged import index_on, row_sum, sum_by, take
from ..orders import Indices, positions_of, rows_of, starts_of

_BANDS = 6
_HEADS = 3
# Together these bound the table of cosines, whatever the text.
_GROUP_SENTENCES, _GROUP_SENTENCES_ON_GPU = 16, 2048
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
    of_first, of_second = [], []
    size = _GROUP_SENTENCES if tokens.vectors.is_cpu else _GROUP_SENTENCES_ON_GPU
    edges = np.flatnonzero(np.diff(first // size)) + 1
    for firsts, seconds in zip(np.split(first, edges), np.split(second, edges), strict=True):
        left, right = _Side(tokens, firsts), _Side(tokens, seconds)
        cosines = left.units @ right.units.T
        of_first.append(left.best_matches(right, cosines.T.contiguous()))
        of_second.append(right.best_matches(left, cosines))
    return torch.cat(of_first), torch.cat(of_second)


class _Side:
    """One half of some pairs: its distinct sentences, and their distinct words."""

    def __init__(self, tokens: Tokens, halves: Indices) -> None:
        sentences, self.sentence_of_pair = np.unique(halves, return_inverse=True)
        places, self.counts = _token_places(tokens, sentences)
        _, examples, self.words = np.unique(
            tokens.ids[places], return_index=True, return_inverse=True
        )
        self.units = normalize(take(tokens.vectors, places[examples]))

    def best_matches(self, other: "_Side", cosines: Tensor) -> Tensor:
        """From cosines (the other's words, own words) to one for each own token, pair by pair."""
        bags = index_on(cosines, other.words), index_on(cosines, starts_of(other.counts))
        best = embedding_bag(bags[0], cosines, bags[1], mode="max")
        counts = self.counts[self.sentence_of_pair]
        starts = starts_of(self.counts)[self.sentence_of_pair]
        words = self.words[np.repeat(starts, counts) + positions_of(counts)]
        return take(
            best.flatten(), np.repeat(other.sentence_of_pair, counts) * best.shape[1] + words
        )


def _count_in_bands(cosines: Tensor, weights: Tensor, counts: Indices) -> Tensor:
    """(pairs, bands, heads). A word is shared between two bands, so rounding flips nothing."""
    centres = torch.arange(_BANDS, device=cosines.device)
    shares = (1 - (cosines.clamp(0, 1)[:, None] * (_BANDS - 1) - centres).abs()).clamp(min=0)
    return sum_by(shares[:, :, None] * weights[:, None, :], rows_of(counts), len(counts))
