"""The building block of Farag & Yannakoudakis (2019): a BiLSTM, then attention."""

import numpy as np
import torch
from torch import Tensor, nn

from ..orders import Indices, positions_of, rows_of, starts_of
from .ragged import buckets, row_softmax, row_sum, take


class BiLSTM(nn.Module):
    """Two plain LSTMs on padded rows of like length: on a CPU, a packed one is far slower."""

    def __init__(self, *, input_width: int, hidden_width: int, both_ways: bool = True) -> None:
        super().__init__()
        self.rightward = nn.LSTM(input_width, hidden_width)
        self.leftward = nn.LSTM(input_width, hidden_width) if both_ways else None

    def forward(self, inputs: Tensor, lengths: Indices) -> Tensor:
        """(items, input_width) to (items, hidden_width for each direction)."""
        starts, rows, positions = starts_of(lengths), rows_of(lengths), positions_of(lengths)
        grids, first_cell, stride, cells = [], np.empty_like(lengths), np.empty_like(lengths), 0
        for bucket in buckets(lengths, inputs.device):
            # Padding repeats the last item. It comes after the row, so it changes no state in it.
            filled = np.resize(bucket, _round_up(len(bucket)))
            steps = np.arange(_round_up(int(lengths[bucket[0]])))
            steps = np.minimum(steps[:, None], lengths[filled] - 1)
            grids.append(starts[filled] + steps)
            first_cell[bucket], stride[bucket] = cells + np.arange(len(bucket)), len(filled)
            cells += steps.size
        cell = first_cell[rows] + positions * stride[rows]
        rightward = _run(self.rightward, inputs, grids)
        if self.leftward is None:
            return take(rightward, cell)
        mirror = starts[rows] + lengths[rows] - 1 - positions
        leftward = _run(self.leftward, inputs, [mirror[grid] for grid in grids])
        return torch.cat([take(rightward, cell), take(leftward, cell[mirror])], dim=1)


def _round_up(size: int) -> int:
    """To one of four sizes an octave: oneDNN keeps a plan in memory for each shape it meets."""
    step = 1 << max(size.bit_length() - 3, 0)
    return -(-size // step) * step


def _run(lstm: nn.LSTM, inputs: Tensor, grids: list[Indices]) -> Tensor:
    padded = take(inputs, np.concatenate([grid.ravel() for grid in grids]))
    parts = zip(padded.split([grid.size for grid in grids]), grids, strict=True)
    return torch.cat([lstm(part.view(*grid.shape, -1))[0].flatten(0, 1) for part, grid in parts])


class AttentionPool(nn.Module):
    """Equations 2 and 4: a mean of each row's states, weighted by softmax(v tanh(W h))."""

    def __init__(self, *, width: int, hidden_width: int) -> None:
        super().__init__()
        self.logit = nn.Sequential(
            nn.Linear(width, hidden_width), nn.Tanh(), nn.Linear(hidden_width, 1, bias=False)
        )

    def forward(self, states: Tensor, lengths: Indices) -> Tensor:
        """(items, width) to (rows, width)."""
        return row_sum(states * self.weigh(states, lengths), lengths)

    def weigh(self, states: Tensor, lengths: Indices) -> Tensor:
        return row_softmax(self.logit(states), lengths)


class LastState(nn.Module):
    def forward(self, states: Tensor, lengths: Indices) -> Tensor:
        return take(states, np.cumsum(lengths) - 1)


class Level(nn.Module):
    """One level of the hierarchy: (items, input_width) to (rows, width).

    Without attention it is PARSEQ's: the last state of an LSTM that reads one way.
    """

    def __init__(
        self, *, input_width: int, hidden_width: int, dropout: float = 0.0, attention: bool = True
    ) -> None:
        super().__init__()
        self.width = width = 2 * hidden_width if attention else hidden_width
        self.lstm = BiLSTM(input_width=input_width, hidden_width=hidden_width, both_ways=attention)
        self.dropout = nn.Dropout(dropout)
        self.pool = AttentionPool(width=width, hidden_width=width) if attention else LastState()

    def forward(self, inputs: Tensor, lengths: Indices) -> Tensor:
        pooled: Tensor = self.pool(self.dropout(self.lstm(inputs, lengths)), lengths)
        return pooled

    def attend(self, inputs: Tensor, lengths: Indices) -> Tensor:
        """The weight (items,) of each item in its row."""
        assert isinstance(self.pool, AttentionPool)
        return self.pool.weigh(self.lstm(inputs, lengths), lengths)[:, 0]
