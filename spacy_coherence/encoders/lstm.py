"""The word level of Farag & Yannakoudakis (2019), equations 1 and 2."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import nn

from ..document import GetDocuments, Sentence
from ..embeddings import Embeddings
from ..nn.encoded import Encoded
from ..nn.ragged import row_max, take
from ..nn.recurrent import AttentionPool, BiLSTM, LastState
from ..orders import starts_of
from .embed import Embed, EmbeddingEncoder


class LSTMEncoder(EmbeddingEncoder):
    """A BiLSTM and attention over words.

    The paper's sentence is the attended state. With `summary_width` it is a linear map of that,
    the states' maximum, and the first and last state, where pronouns and connectives stand.
    Without `attention` it is LC's and PARSEQ's: the last state of an LSTM that reads one way.
    """

    def __init__(
        self,
        *,
        embed: Embed,
        hidden_width: int,
        dropout: float,
        summary_width: int | None,
        attention: bool,
    ) -> None:
        super().__init__(embed)
        self.attention = attention
        self.dropout = nn.Dropout(dropout)
        self.hidden_width, self.summary_width = hidden_width, summary_width
        self.token_width = 2 * hidden_width if attention else hidden_width
        self.sentence_width = summary_width or self.token_width

    def initialize(self, get_documents: GetDocuments, embeddings: Embeddings | None) -> None:
        self.embed.initialize(get_documents, embeddings)
        self.settle(input_width=self.embed.width)

    def build(self, **facts: Any) -> None:
        width, summary_width = self.token_width, self.summary_width
        self.lstm = BiLSTM(
            input_width=facts["input_width"],
            hidden_width=self.hidden_width,
            both_ways=self.attention,
        )
        # Beside three other views of the sentence, a narrow attention does.
        inner = width // 4 if summary_width else width
        self.pool = (
            AttentionPool(width=width, hidden_width=inner) if self.attention else LastState()
        )
        self.summary = (
            nn.Sequential(nn.Linear(4 * width, summary_width), nn.LayerNorm(summary_width))
            if summary_width
            else None
        )

    def forward(self, sentences: Sequence[Sentence]) -> Encoded:
        tokens = self.embed(sentences)
        lengths = tokens.lengths
        states = self.lstm(self.dropout(tokens.vectors), lengths)
        vectors = self.pool(states, lengths)
        if self.summary is not None:
            first = starts_of(lengths)
            ends = [take(states, first), take(states, first + lengths - 1)]
            vectors = self.summary(torch.cat([vectors, row_max(states, lengths), *ends], dim=1))
        return Encoded(tokens, states, vectors)
