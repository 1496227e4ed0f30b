"""Losses on pairs of sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
from torch import Tensor

from ..damage import drop_words, pick_beside, pick_outside
from ..document import Document, Sentence, sentence_ranges
from ..nn.network import Network
from ..orders import END, START
from .base import Batch, Objective, balanced_log_loss, ranking_loss

Pair = tuple[int, int]
Triplet = tuple[Pair, Pair]  # a true pair and a false one


def _score_groups(network: Network, batch: Batch, groups: Sequence[Sequence[Pair]]) -> Tensor:
    first, second = np.array(groups, dtype=np.int64).reshape(-1, 2).T
    return network.scorer.score_pairs(batch.encoded, first, second).view(len(groups), -1)


@dataclass(frozen=True, kw_only=True)
class PairMargin(Objective):
    """Xu et al. (2019), equation 2: a true pair must beat its false one by a margin.

    Without a `margin` it is their log loss. `coverage` is the share of a document's possible
    triplets that it may ever meet.
    """

    margin: float | None
    triplets: int
    coverage: float = 1.0

    def __post_init__(self) -> None:
        if not 0 < self.coverage <= 1:
            raise ValueError(f"Expected 0 < coverage <= 1, got {self.coverage}.")

    def loss(self, network: Network, batch: Batch) -> Tensor:
        groups = [
            triplet
            for document, run in zip(batch.documents, sentence_ranges(batch.documents), strict=True)
            for triplet in self.sample(document, run, network.scorer.has_markers, batch.rng)
        ]
        true, false = _score_groups(network, batch, groups).unbind(dim=1)
        if self.margin is None:
            return balanced_log_loss(true, false)
        return (self.margin - true + false).relu().mean()

    def sample(self, document: Document, run: range, markers: bool, rng: Random) -> list[Triplet]:
        if self.coverage == 1:
            return [_draw_triplet(run, markers, rng) for _ in range(self.triplets)]
        # Seeded by the text, so that every epoch draws from the same part.
        fixed, size = Random(document.sentences[0].text + document.sentences[-1].text), len(run)
        possible = (size - 1) * max(size - 2, 1) + 2 * (size - 1) * markers
        allowed: dict[Triplet, None] = {}
        while len(allowed) < self.coverage * possible:
            allowed[_draw_triplet(run, markers, fixed)] = None
        return rng.choices(list(allowed), k=self.triplets)


def _draw_triplet(run: range, markers: bool, rng: Random) -> Triplet:
    first = rng.randrange(run.start - markers, run.stop - 1 + markers)
    true = first if first in run else START, first + 1 if first + 1 in run else END
    # The paper's formula would let the true successor be drawn as a false one.
    other = pick_outside(range(max(first, run.start), min(first + 2, run.stop)), run, rng)
    return true, (true[1], true[0]) if other is None else (true[0], other)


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
    next_document: int = 0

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
        partners += [pick_beside(document, len(everything), rng) for _ in range(self.next_document)]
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
