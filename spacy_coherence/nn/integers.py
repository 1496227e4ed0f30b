"""A linear layer that scores in 8-bit integers on a CPU, and learns in floats."""

import platform
from typing import Any

import torch
from torch import Tensor, nn

_IS_SUPPORTED = platform.machine() in ("x86_64", "AMD64") and torch.backends.mkldnn.is_available()
# Without VNNI a processor adds two products in 16 bits, which weights of 7 bits cannot overflow.
_LARGEST_WEIGHT, _LARGEST_INPUT = 63, 254


def scores_in_integers(module: nn.Module, inputs: Tensor) -> bool:
    return _IS_SUPPORTED and inputs.is_cpu and not (module.training or torch.is_grad_enabled())


class IntegerLinear(nn.Linear):
    """Each token has a scale of its own. Torch's dynamic layer has one for the whole batch."""

    _packed: tuple[Tensor, ...] | None = None

    def forward(self, inputs: Tensor) -> Tensor:
        if not scores_in_integers(self, inputs):
            return super().forward(inputs)
        _, weight, scales, zeros, sums = self._pack()
        rows = inputs.reshape(-1, self.in_features)
        lowest = rows.amin(dim=1, keepdim=True)
        steps = (rows.amax(dim=1, keepdim=True) - lowest).clamp_(min=1e-9) / _LARGEST_INPUT
        lowest = (lowest / steps).floor_() * steps  # most inputs are near zero: keep that exact
        levels = (rows - (lowest - steps / 2)).div_(steps).to(torch.uint8)
        products: Tensor = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, 0, weight, scales, zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        products.mul_(steps).addcmul_(lowest, sums).add_(self.bias)
        return products.view(*inputs.shape[:-1], -1)

    def _pack(self) -> tuple[Tensor, ...]:
        # Thinc's optimizers change weights behind torch's back, so a row is kept to tell by.
        if self._packed is None or not torch.equal(self._packed[0], self.weight[0]):
            scales = self.weight.abs().amax(dim=1).clamp(min=1e-9) / _LARGEST_WEIGHT
            levels = (self.weight / scales[:, None]).round()
            self._packed = (
                self.weight[0].clone(),
                torch.ops.onednn.qlinear_prepack(levels.to(torch.int8), None),
                scales,
                torch.zeros(len(scales), dtype=torch.long),
                levels.sum(dim=1) * scales,
            )
        return self._packed

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_packed": None}  # type: ignore[no-any-return]


def use_integers(model: nn.Module) -> None:
    for module in model.modules():
        if type(module) is nn.Linear and module.bias is not None:
            module.__class__ = IntegerLinear
