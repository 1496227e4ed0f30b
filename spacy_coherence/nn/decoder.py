"""An LSTM that predicts each next token: the language model, and the decoder of Seq2Seq."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, linear

from ..orders import Indices, items_of, positions_of, rows_of, starts_of
from .dropout import Dropout
from .encoded import Tokens
from .ragged import index_on, row_sum, take
from .recurrent import BiLSTM

_BLOCK = 512
_TOKENS_AT_ONCE = 20_000


class BlockSoftmax(nn.Module):
    """Predicts a token's block of the table, then its row in that block, by the table's vectors.

    That costs a small part of a full softmax. Torch's adaptive one cannot share the table, without
    which a rare word takes far longer to learn.
    """

    def __init__(self, *, input_width: int, table_shape: Sequence[int]) -> None:
        super().__init__()
        vocabulary, width = table_shape
        self.blocks = nn.Linear(input_width, -(-vocabulary // _BLOCK))
        self.query = nn.Linear(input_width, width)
        self.bias = nn.Parameter(torch.zeros(vocabulary))

    def forward(self, states: Tensor, ids: Indices, table: Tensor) -> Tensor:
        """The log-probability (tokens,) of each id, from states (tokens, input_width)."""
        blocks, order = ids // _BLOCK, np.argsort(ids, kind="stable")
        sizes = np.bincount(blocks, minlength=self.blocks.out_features).tolist()
        queries = take(self.query(states), order).split(sizes)
        targets = index_on(states, ids[order] % _BLOCK).split(sizes)
        parts = zip(queries, table.split(_BLOCK), self.bias.split(_BLOCK), targets, strict=True)
        within = [cross_entropy(linear(*part), rows, reduction="none") for *part, rows in parts]
        of_block = cross_entropy(self.blocks(states), index_on(states, blocks), reduction="none")
        return -of_block - take(torch.cat(within), np.argsort(order))


class Decoder(nn.Module):
    """Reads runs of sentences. A run's context vector, if any, is given at each of its steps."""

    def __init__(
        self,
        *,
        table_shape: Sequence[int],
        hidden_width: int,
        dropout: float,
        context_width: int = 0,
    ) -> None:
        super().__init__()
        self.width = width = table_shape[1]
        self.sentence_end = nn.Parameter(torch.zeros(width))
        self.dropout = Dropout(dropout)
        self.lstm = BiLSTM(
            input_width=width + context_width, hidden_width=hidden_width, both_ways=False
        )
        self.softmax = BlockSoftmax(
            input_width=hidden_width + context_width, table_shape=table_shape
        )

    def read(
        self, tokens: Tokens, sentences: Indices, runs: Indices, contexts: Tensor | None = None
    ) -> Tensor:
        """The state after each token. `runs` are lengths, counted in `sentences`."""
        sizes = tokens.lengths[sentences]
        lengths = np.add.reduceat(sizes, starts_of(runs))
        inputs = take(tokens.vectors[:, : self.width], items_of(tokens.lengths, sentences))
        is_end = index_on(inputs, positions_of(sizes) - np.repeat(sizes, sizes)) == -1
        inputs = self.dropout(inputs) + is_end[:, None] * self.sentence_end
        if contexts is not None:
            inputs = torch.cat([inputs, take(contexts, rows_of(lengths))], dim=1)
        states: Tensor = self.lstm(inputs, lengths)
        return states

    def log_likelihood(
        self,
        tokens: Tokens,
        sentences: Indices,
        runs: Indices,
        contexts: Tensor | None = None,
        *,
        only_last: bool = True,
    ) -> Tensor:
        """Of each run's last sentence, or of all its sentences, given what comes before in it."""
        ends = np.cumsum(tokens.lengths[sentences])[np.cumsum(runs) - 1]
        edges = np.flatnonzero(np.diff(ends // _TOKENS_AT_ONCE)) + 1
        parts = []
        for part in np.split(np.arange(len(runs)), edges):
            own = None if contexts is None else take(contexts, part)
            chosen = sentences[items_of(runs, part)]
            parts.append(self._predict(tokens, chosen, runs[part], own, only_last))
        return torch.cat(parts)

    def _predict(
        self,
        tokens: Tokens,
        sentences: Indices,
        runs: Indices,
        contexts: Tensor | None,
        only_last: bool,
    ) -> Tensor:
        states, sizes = self.read(tokens, sentences, runs, contexts), tokens.lengths[sentences]
        lengths = np.add.reduceat(sizes, starts_of(runs))
        wanted = np.cumsum(runs) - 1 if only_last else np.arange(len(sentences))
        places = items_of(sizes, wanted)
        # A token is predicted from the state before it, which at the start of a run is zero.
        has_past = index_on(states, positions_of(lengths)[places]) > 0
        before = self.dropout(take(states, np.maximum(places - 1, 0))) * has_past[:, None]
        if contexts is not None:
            before = torch.cat([before, take(contexts, rows_of(lengths)[places])], dim=1)
        ids = tokens.ids[items_of(tokens.lengths, sentences[wanted])]
        return row_sum(self.softmax(before, ids, tokens.table), sizes[wanted])
