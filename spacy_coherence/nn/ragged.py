"""Reductions over rows that are laid end to end: values (items, ...) and lengths (rows,)."""

import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from ..orders import Indices, rows_of, starts_of


def index_on(like: Tensor, indices: Indices) -> Tensor:
    return torch.as_tensor(indices, dtype=torch.long, device=like.device)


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
