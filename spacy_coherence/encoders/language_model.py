"""An LSTM language model. Its max-pooled states are LCD-L's sentences (Xu et al. 2019)."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..document import GetDocuments, Sentence
from ..embeddings import Embeddings
from ..nn.decoder import Decoder
from ..nn.encoded import Encoded
from ..nn.ragged import row_max
from .embed import Embed, EmbeddingEncoder


class LanguageModelEncoder(EmbeddingEncoder):
    """Hands on the model itself, with which a scorer can read sentences in their context."""

    is_language_model = True

    def __init__(self, *, embed: Embed, hidden_width: int, dropout: float) -> None:
        super().__init__(embed)
        self.token_width = self.sentence_width = hidden_width
        self.dropout = dropout

    def initialize(self, get_documents: GetDocuments, embeddings: Embeddings | None) -> None:
        self.embed.initialize(get_documents, embeddings)
        self.settle(table_shape=self.table_shape)

    def build(self, **facts: Any) -> None:
        self.decoder = Decoder(
            table_shape=facts["table_shape"], hidden_width=self.token_width, dropout=self.dropout
        )

    def forward(self, sentences: Sequence[Sentence]) -> Encoded:
        tokens, each = self.embed(sentences), np.arange(len(sentences))
        states = self.decoder.read(tokens, each, np.ones_like(each))
        return Encoded(tokens, states, row_max(states, tokens.lengths), language_model=self.decoder)
