"""What a loss is, and the ranking loss that two of them share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import ClassVar

import torch
from torch import Tensor
from torch.nn.functional import softplus

from ..document import Document, Sentence
from ..nn.encoded import Encoded
from ..nn.network import Network


@dataclass(frozen=True)
class Batch:
    """Documents of two sentences or more, with their encoding.

    `copies` leads from a sentence's index to that of the copy which this objective asked for.
    """

    documents: Sequence[Document]
    encoded: Encoded
    copies: Mapping[int, int]
    rng: Random


@dataclass(frozen=True, kw_only=True)
class Objective:
    weight: float
    needs_ratings: ClassVar[bool] = False

    def alter(self, sentences: Sequence[Sentence], rng: Random) -> dict[int, Sentence]:
        """Altered copies of some of the batch's sentences, by index, to be encoded with them."""
        return {}

    def loss(self, network: Network, batch: Batch) -> Tensor:
        """A mean, so that weights hold for any size of batch."""
        raise NotImplementedError


def balanced_log_loss(true: Tensor, false: Tensor) -> Tensor:
    """Binary cross-entropy of logits, with both classes weighing the same."""
    return (softplus(-true).mean() + softplus(false).mean()) / 2


def ranking_loss(scores: Tensor, binary_weight: float) -> Tensor:
    """For (groups, candidates) with the true one first.

    The softmax only compares within a group. The binary part gives all groups one scale.
    """
    ranked = -torch.log_softmax(scores, dim=1)[:, 0].mean()
    return ranked + binary_weight * balanced_log_loss(scores[:, 0], scores[:, 1:])
