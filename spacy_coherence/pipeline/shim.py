"""A torch network as a thinc Model, so that spaCy's optimizers and training loop can step it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NoReturn

import torch
from thinc.api import Model, PyTorchShim, xp2torch

from ..document import Document
from ..nn.encoded import Scores
from ..nn.network import Network
from ..objectives.base import Objective

NetworkModel = Model[Sequence[Document], Scores]


class _NetworkShim(PyTorchShim):
    @contextmanager
    def use_params(self, params: dict[Any, Any]) -> Iterator[None]:
        """Lend the optimizer's averages. Thinc's shim seeks them under keys that nothing sets."""
        parameters = dict(self._model.named_parameters())
        own = {name: p.data for name, p in parameters.items() if (self.id, name) in params}
        for name in own:
            parameters[name].data = xp2torch(params[self.id, name], device=self.device)
        try:
            yield
        finally:
            for name, data in own.items():
                parameters[name].data = data


def wrap(network: Network, objectives: dict[str, Objective]) -> NetworkModel:
    attrs = {"network": network.eval(), "objectives": objectives}
    return Model("coherence", _forward, attrs=attrs, shims=[_NetworkShim(network)])


def _forward(
    model: NetworkModel, documents: Sequence[Document], is_train: bool
) -> tuple[Scores, Callable[[Any], NoReturn]]:
    with torch.no_grad():
        return model.attrs["network"](documents), _refuse_backprop


def _refuse_backprop(gradient: Any) -> NoReturn:
    raise ValueError("The losses are computed in torch: train through the component's update().")
