"""The loss of the generative models: Xu et al. (2019), equation 1."""

from dataclasses import dataclass

from torch import Tensor

from ..document import sentence_ranges
from ..nn.network import Network
from .base import Batch, Objective


@dataclass(frozen=True, kw_only=True)
class Likelihood(Objective):
    """It meets no false example."""

    def loss(self, network: Network, batch: Batch) -> Tensor:
        return network.scorer.surprisal(batch.encoded, sentence_ranges(batch.documents), batch.rng)
