"""Reductions over rows that are laid end to end: values (items, ...) and lengths (rows,)."""

from collections.abc import Iterator

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor
from torch.nn.functional import embedding_bag

from ..orders import Indices, rows_of, starts_of

# The most cells and the fewest rows of a bucket. On a GPU a call costs more than padding.
_ON_CPU, _ON_GPU = (8192, 16), (65536, 128)
_SHORTEST_SHARE = 0.7


def buckets(lengths: Indices, device: torch.device) -> Iterator[Indices]:
    """Rows, longest first, in groups that waste little on padding."""
    rows = np.argsort(-lengths, kind="stable")
    cells, fewest = _ON_CPU if device.type == "cpu" else _ON_GPU
    while len(rows):
        longest = int(lengths[rows[0]])
        alike = int((lengths[rows] >= _SHORTEST_SHARE * longest).sum())
        count = max(1, min(max(alike, fewest), cells // longest))
        yield rows[:count]
        rows = rows[count:]


def index_on(like: Tensor, indices: Indices) -> Tensor:
    return _send(torch.as_tensor(indices, dtype=torch.long), like.device)


def floats_on(like: Tensor, values: ArrayLike) -> Tensor:
    return _send(torch.as_tensor(values, dtype=torch.float32), like.device)


def _send(tensor: Tensor, device: torch.device) -> Tensor:
    """A copy from pinned memory does not wait for the work that a GPU has queued."""
    if device.type == "cuda":
        return tensor.pin_memory().to(device, non_blocking=True)
    return tensor.to(device)


def take(values: Tensor, indices: Indices) -> Tensor:
    """`values[indices]`, with a backward pass several times as fast on a CPU."""
    return values.index_select(0, index_on(values, indices))


def sum_by(values: Tensor, groups: Indices, count: int) -> Tensor:
    return values.new_zeros(count, *values.shape[1:]).index_add(0, index_on(values, groups), values)


def row_sum(values: Tensor, lengths: Indices) -> Tensor:
    return sum_by(values, rows_of(lengths), len(lengths))


def row_mean(values: Tensor, lengths: Indices) -> Tensor:
    counts = index_on(values, lengths).reshape(-1, *[1] * (values.dim() - 1))
    return row_sum(values, lengths) / counts


def row_max(values: Tensor, lengths: Indices) -> Tensor:
    items = torch.arange(len(values), device=values.device)
    return embedding_bag(items, values, index_on(values, starts_of(lengths)), mode="max")


def row_softmax(logits: Tensor, lengths: Indices) -> Tensor:
    """Of logits (items, 1)."""
    rows = rows_of(lengths)
    weights = torch.exp(logits - take(row_max(logits.detach(), lengths), rows))
    return weights / take(row_sum(weights, lengths), rows)
