"""Losses on given labels: Farag & Yannakoudakis (2019), equations 7 and 9."""

from dataclasses import dataclass

from torch import Tensor
from torch.nn.functional import cross_entropy, mse_loss

from ..nn.network import Network
from ..orders import Orders
from ..roles import LabelScheme
from .base import Batch, Objective


@dataclass(frozen=True, kw_only=True)
class DependencyLabels(Objective):
    """Cross-entropy of each word's dependency label. Words without one add nothing."""

    scheme: LabelScheme

    def loss(self, network: Network, batch: Batch) -> Tensor:
        logits, targets = network.predict_labels(batch.encoded)
        total = cross_entropy(logits, targets, ignore_index=-1, reduction="sum")
        return total / max(1, len(targets))


@dataclass(frozen=True, kw_only=True)
class Ratings(Objective):
    """Squared error between the classes' sigmoids and the one-hot rating, or a log loss."""

    log_loss: bool = False
    needs_ratings = True

    def loss(self, network: Network, batch: Batch) -> Tensor:
        classes = network.score(batch.encoded, Orders.as_written(batch.documents)).classes
        if classes is None:
            raise ValueError(f"{type(network.scorer).__name__} has no classes to learn ratings.")
        if unknown := {d.rating for d in batch.documents}.difference(network.classes):
            raise ValueError(f"Expected a rating among {network.classes} in doc.cats: {unknown}.")
        gold = [[d.rating == label for label in network.classes] for d in batch.documents]
        if self.log_loss:
            chances = (classes * classes.new_tensor(gold)).sum(dim=1) / classes.sum(dim=1)
            return -(chances + 1e-6).log().mean()
        return mse_loss(classes, classes.new_tensor(gold))
