"""A linear layer that multiplies 8-bit integers on a CPU."""

import platform
from typing import Any

import torch
from torch import Tensor, nn

_IS_SUPPORTED = platform.machine() in ("x86_64", "AMD64") and torch.backends.mkldnn.is_available()
# Without VNNI a processor adds two products in 16 bits, which weights of 7 bits cannot overflow.
_LARGEST_WEIGHT, _INPUT_STEPS = 63, 254


def has_integers(inputs: Tensor) -> bool:
    return _IS_SUPPORTED and inputs.is_cpu


class _Matrix:
    """Each row of weights, and each token, has its own scale. Torch's has one for a whole batch."""

    def __init__(self, weight: Tensor) -> None:
        levels, steps = _levels(weight)
        self.packed = torch.ops.onednn.qlinear_prepack(levels.to(torch.int8).contiguous(), None)
        self.scales, self.zeros = steps[:, 0], torch.zeros(len(steps), dtype=torch.long)
        self.sums = (levels * steps).sum(dim=1)

    def times(self, inputs: Tensor) -> Tensor:
        rows = inputs.reshape(-1, inputs.shape[-1])
        lowest = rows.amin(dim=1, keepdim=True)
        steps = (rows.amax(dim=1, keepdim=True) - lowest).clamp_(min=1e-20) / _INPUT_STEPS
        lowest = (lowest / steps).floor_() * steps  # most inputs are near zero: keep that exact
        # Torch's direct way from floats to bytes takes twice as long.
        levels = (rows - (lowest - steps / 2)).div_(steps).to(torch.int16).to(torch.uint8)
        weights = self.packed, self.scales, self.zeros
        products: Tensor = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, 0, *weights, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return products.mul_(steps).addcmul_(lowest, self.sums).view(*inputs.shape[:-1], -1)


def _levels(weight: Tensor) -> tuple[Tensor, Tensor]:
    steps = weight.abs().amax(dim=1, keepdim=True).clamp(min=1e-9) / _LARGEST_WEIGHT
    return (weight / steps).round(), steps


class IntegerLinear(nn.Linear):
    """Where a gradient is wanted, and on other devices, it multiplies floats."""

    _packed: tuple[Tensor, _Matrix] | None = None

    def forward(self, inputs: Tensor) -> Tensor:
        if torch.is_grad_enabled() or not has_integers(inputs):
            return super().forward(inputs)
        weight = self.weight.detach()
        # Thinc's optimizers change weights behind torch's back, so a row is kept to tell by.
        if self._packed is None or not torch.equal(self._packed[0], weight[0]):
            self._packed = weight[0].clone(), _Matrix(weight)
        return self._packed[1].times(inputs).add_(self.bias)

    @torch.no_grad()
    def round_weights(self) -> None:
        """For good, so that the devices which score in floats use the same ones."""
        self.weight.copy_(torch.mul(*_levels(self.weight)))

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_packed": None}  # type: ignore[no-any-return]


def use_integers(model: nn.Module) -> None:
    for module in model.modules():
        if type(module) is nn.Linear and module.bias is not None:
            module.__class__ = IntegerLinear
