"""Sixteen bits, on the devices that are faster in them."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch


def mixed_precision(device: torch.device, wanted: bool) -> AbstractContextManager[Any]:
    is_used = wanted and _has_bfloat16(device)
    return torch.autocast(device.type, torch.bfloat16) if is_used else nullcontext()


def half_precision(device: torch.device, wanted: bool) -> AbstractContextManager[Any]:
    """For scoring on a GPU. It is finer than bfloat16, whose range only gradients need."""
    return (
        torch.autocast("cuda", torch.float16) if wanted and device.type == "cuda" else nullcontext()
    )


def _has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    # Older torches do not tell.
    capabilities: dict[str, object] = getattr(torch.cpu, "get_capabilities", dict)()
    return device.type == "cpu" and bool(capabilities.get("avx512_bf16"))
