"""RMSProp, which Farag & Yannakoudakis (2019) train with and thinc lacks."""

from typing import Any

from spacy.util import registry
from thinc.api import Optimizer
from thinc.backends import get_array_ops
from thinc.optimizers import FloatOrSeq


class RMSProp(Optimizer):
    """Steps as `torch.optim.RMSprop` does."""

    def __call__(
        self, key: tuple[int, str], weights: Any, gradient: Any, *, lr_scale: float = 1.0
    ) -> tuple[Any, Any]:
        xp = get_array_ops(weights).xp
        if key not in self.mom2:
            self.mom2[key] = xp.zeros_like(weights)
        self.nr_update[key] += 1
        mean_square = self.mom2[key]
        mean_square *= self.b2
        mean_square += (1 - self.b2) * gradient**2
        weights -= lr_scale * self.learn_rate * gradient / (xp.sqrt(mean_square) + self.eps)
        gradient *= 0
        return weights, gradient


@registry.optimizers("spacy_coherence.RMSProp.v1")
def rmsprop(learn_rate: FloatOrSeq = 0.001, decay: float = 0.9, eps: float = 1e-7) -> Optimizer:
    return RMSProp(learn_rate, beta2=decay, eps=eps, use_averages=False)
