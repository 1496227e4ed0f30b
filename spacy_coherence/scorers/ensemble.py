"""Several trained networks as one, which averages their predicted probabilities."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..document import GetDocuments, Sentence
from ..embeddings import Embeddings
from ..nn.encoded import Encoded, Scores
from ..nn.network import Encoder, Scorer
from ..orders import Indices, Orders
from .head import mean_probability


class EnsembleEncoder(Encoder):
    def __init__(self, members: Sequence[Encoder]) -> None:
        super().__init__()
        self.members: Any = nn.ModuleList(members)
        self.needs = frozenset().union(*(member.needs for member in members))
        self.has_words = all(member.has_words for member in members)

    def initialize(self, get_documents: GetDocuments, embeddings: Embeddings | None) -> None:
        raise ValueError("Train the members one by one, and join them: spacy-coherence ensemble")

    def knows(self, word: str) -> bool:
        return any(member.knows(word) for member in self.members)

    def forward(self, sentences: Sequence[Sentence]) -> Encoded:
        members = tuple(member(sentences) for member in self.members)
        first: Encoded = members[0]
        return replace(first, members=members)


class EnsembleScorer(Scorer):
    """Has pairs or attention only if every member has."""

    def __init__(self, members: Sequence[Scorer]) -> None:
        super().__init__()
        self.members: Any = nn.ModuleList(members)
        self.has_pairs = all(member.has_pairs for member in members)
        self.has_markers = all(member.has_markers for member in members)
        self.has_attention = all(member.has_attention for member in members)

    def forward(self, encoded: Encoded, orders: Orders) -> Scores:
        parts = [m(own, orders) for m, own in zip(self.members, encoded.members, strict=True)]
        classes = [part.classes for part in parts]
        return Scores(
            _average([part.rows for part in parts]),
            _average([part.pairs for part in parts]) if self.has_pairs else None,
            None if classes[0] is None else torch.stack(classes).mean(dim=0),
        )

    def attend(self, encoded: Encoded, orders: Orders) -> Tensor:
        members = zip(self.members, encoded.members, strict=True)
        return torch.stack([member.attend(own, orders) for member, own in members]).mean(dim=0)

    def score_pairs(self, encoded: Encoded, first: Indices, second: Indices) -> Tensor:
        members = zip(self.members, encoded.members, strict=True)
        return _average([member.score_pairs(own, first, second) for member, own in members])


def _average(logits: list[Tensor]) -> Tensor:
    return mean_probability(torch.stack(logits), np.array([len(logits)]))[0]
