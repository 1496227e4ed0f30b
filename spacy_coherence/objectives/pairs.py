"""Losses on pairs of sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
from torch import Tensor

from ..damage import drop_words, pick_outside
from ..document import Sentence, sentence_ranges
from ..nn.network import Network
from ..orders import END, START
from .base import Batch, Objective, ranking_loss

Pair = tuple[int, int]


def _score_groups(network: Network, batch: Batch, groups: Sequence[Sequence[Pair]]) -> Tensor:
    first, second = np.array(groups, dtype=np.int64).reshape(-1, 2).T
    return network.scorer.score_pairs(batch.encoded, first, second).view(len(groups), -1)


@dataclass(frozen=True, kw_only=True)
class PairMargin(Objective):
    """Xu et al. (2019), equation 2: a true pair must beat its false one by a margin."""

    margin: float
    triplets: int

    def loss(self, network: Network, batch: Batch) -> Tensor:
        groups = [
            triplet
            for document in sentence_ranges(batch.documents)
            for triplet in self.sample(document, network.scorer.has_markers, batch.rng)
        ]
        true, false = _score_groups(network, batch, groups).unbind(dim=1)
        return (self.margin - true + false).relu().mean()

    def sample(self, document: range, markers: bool, rng: Random) -> Iterator[tuple[Pair, Pair]]:
        chain = [START, *document, END] if markers else list(document)
        for _ in range(self.triplets):
            place = rng.randrange(len(chain) - 1)
            first, second = chain[place : place + 2]
            # The paper's formula would let the true successor be drawn as a false one.
            others = [index for index in document if index not in (first, second)]
            yield (first, second), (first, rng.choice(others)) if others else (second, first)


@dataclass(frozen=True, kw_only=True)
class RankedPairs(Objective):
    """Each true pair is ranked against its reverse, and against pairs that keep one of its halves.

    The other half comes from the same document, from another one, or is a near repeat, so
    that the model meets faults which LCD's own loss never shows it.
    """

    same_document: int
    other_document: int
    repeat_rate: float
    binary_weight: float

    def alter(self, sentences: Sequence[Sentence], rng: Random) -> dict[int, Sentence]:
        """Exact copies would teach the model to know only exact repeats."""
        chosen = (i for i in range(len(sentences)) if rng.random() < self.repeat_rate)
        return {i: drop_words(sentences[i], rng) for i in chosen}

    def loss(self, network: Network, batch: Batch) -> Tensor:
        documents = sentence_ranges(batch.documents)
        everything = range(documents[-1].stop)
        groups = [
            self.sample(first, document, everything, batch.copies.get(first), batch.rng)
            for document in documents
            for first in document[:-1]
        ]
        return ranking_loss(_score_groups(network, batch, groups), self.binary_weight)

    def sample(
        self, first: int, document: range, everything: range, repeat: int | None, rng: Random
    ) -> list[Pair]:
        second = first + 1
        own = range(first, second + 1)
        partners = [pick_outside(own, document, rng) for _ in range(self.same_document)]
        partners += [pick_outside(document, everything, rng) for _ in range(self.other_document)]
        group = [(first, second), (second, first)]
        for other in partners:
            if other is None:
                group.append((second, first))
            else:
                group.append((first, other) if rng.random() < 0.5 else (other, second))
        if repeat is not None:
            pair = (first, repeat) if rng.random() < 0.5 else (repeat, first)
            group[rng.randrange(1, len(group))] = pair
        return group
