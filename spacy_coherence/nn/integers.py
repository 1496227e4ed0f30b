"""A linear layer that scores in 8-bit integers on a CPU, and learns to bear their rounding."""

import platform
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

_IS_SUPPORTED = platform.machine() in ("x86_64", "AMD64") and torch.backends.mkldnn.is_available()
# Without VNNI a processor adds two products in 16 bits, which weights of 7 bits cannot overflow.
_LARGEST_WEIGHT, _INPUT_STEPS = 63, 254


def scores_in_integers(module: nn.Module, inputs: Tensor) -> bool:
    return _IS_SUPPORTED and inputs.is_cpu and not (module.training or torch.is_grad_enabled())


class IntegerLinear(nn.Linear):
    """Each token has a scale of its own. Torch's dynamic layer has one for the whole batch."""

    rounds = True  # in training, which that slows
    _packed: tuple[Tensor, ...] | None = None

    def forward(self, inputs: Tensor) -> Tensor:
        if self.training and self.rounds:
            rounded = _Round.apply(inputs, _input_range(inputs.detach())[1])
            return linear(rounded, _Round.apply(self.weight, self._weight_steps()), self.bias)
        if not scores_in_integers(self, inputs):
            return super().forward(inputs)
        _, weight, scales, zeros, sums = self._pack()
        rows = inputs.reshape(-1, self.in_features)
        lowest, steps = _input_range(rows)
        lowest = (lowest / steps).floor_() * steps  # most inputs are near zero: keep that exact
        levels = (rows - (lowest - steps / 2)).div_(steps).to(torch.uint8)
        products: Tensor = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, 0, weight, scales, zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        products.mul_(steps).addcmul_(lowest, sums).add_(self.bias)
        return products.view(*inputs.shape[:-1], -1)

    def _weight_steps(self) -> Tensor:
        largest = self.weight.detach().abs().amax(dim=1, keepdim=True)
        return largest.clamp(min=1e-9) / _LARGEST_WEIGHT

    def _pack(self) -> tuple[Tensor, ...]:
        # Thinc's optimizers change weights behind torch's back, so a row is kept to tell by.
        if self._packed is None or not torch.equal(self._packed[0], self.weight[0]):
            steps = self._weight_steps()
            levels = (self.weight / steps).round()
            self._packed = (
                self.weight[0].clone(),
                torch.ops.onednn.qlinear_prepack(levels.to(torch.int8), None),
                steps[:, 0],
                torch.zeros(len(steps), dtype=torch.long),
                (levels * steps).sum(dim=1),
            )
        return self._packed

    @torch.no_grad()
    def round_weights(self) -> None:
        """For good, so that the devices which score in floats use the same ones."""
        self.weight.copy_(_Round.apply(self.weight, self._weight_steps()))

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_packed": None}  # type: ignore[no-any-return]


def _input_range(inputs: Tensor) -> tuple[Tensor, Tensor]:
    """Each token's lowest value, and its step."""
    lowest = inputs.amin(dim=-1, keepdim=True)
    return lowest, (inputs.amax(dim=-1, keepdim=True) - lowest).clamp_(min=1e-9) / _INPUT_STEPS


class _Round(torch.autograd.Function):
    """To multiples of `steps`. The gradient passes as if nothing had happened."""

    @staticmethod
    def forward(context: Any, values: Tensor, steps: Tensor) -> Tensor:
        return (values / steps).round_().mul_(steps)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return gradient, None


def use_integers(model: nn.Module) -> None:
    for module in model.modules():
        if type(module) is nn.Linear and module.bias is not None:
            module.__class__ = IntegerLinear
