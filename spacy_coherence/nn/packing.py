"""Rows laid end to end, so that a transformer multiplies large matrices and pads nothing."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention
from torch.overrides import TorchFunctionMode


class AttentionWithinRows(TorchFunctionMode):
    """While it is active, attention over one long sequence stays inside each of its rows.

    A mask would cost the square of the whole length, and change a float's last bit.
    """

    def __init__(self, lengths: Sequence[int]) -> None:
        super().__init__()
        self.lengths, self.was_used = lengths, False

    def __torch_function__(
        self,
        func: Callable[..., Any],
        types: Any,
        args: Sequence[Any] = (),
        kwargs: dict[str, Any] | None = None,
    ) -> Any:
        own = self._attend if func is scaled_dot_product_attention else func
        return own(*args, **(kwargs or {}))

    def _attend(self, query: Tensor, key: Tensor, value: Tensor, **settings: Any) -> Tensor:
        self.was_used = True
        settings["attn_mask"] = None  # it is for the whole sequence, which has no padding to hide
        rows = zip(*(part.split(self.lengths, dim=2) for part in (query, key, value)), strict=True)
        return torch.cat([scaled_dot_product_attention(*row, **settings) for row in rows], dim=2)
