"""LCD-G's encoder (Xu et al. 2019): a sentence is the mean of its words' vectors."""

from collections.abc import Sequence
from typing import Any

from ..document import GetDocuments, Sentence
from ..embeddings import Embeddings
from ..nn.encoded import Encoded
from ..nn.ragged import row_mean
from .embed import EmbeddingEncoder


class MeanEncoder(EmbeddingEncoder):
    def initialize(self, get_documents: GetDocuments, embeddings: Embeddings | None) -> None:
        self.embed.initialize(get_documents, embeddings)
        self.settle(width=self.embed.width)

    def build(self, **facts: Any) -> None:
        self.token_width = self.sentence_width = facts["width"]

    def forward(self, sentences: Sequence[Sentence]) -> Encoded:
        tokens = self.embed(sentences)
        return Encoded(tokens, tokens.vectors, row_mean(tokens.vectors, tokens.lengths))
