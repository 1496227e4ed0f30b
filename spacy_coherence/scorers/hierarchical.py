"""The upper levels of Farag & Yannakoudakis (2019), equations 3 to 5."""

from typing import Any

import numpy as np
from torch import Tensor, nn

from ..nn.encoded import Encoded, Scores
from ..nn.network import Scorer
from ..nn.ragged import take
from ..nn.recurrent import Level
from ..orders import Indices, Orders, rows_of
from .head import to_scores


class HierarchicalScorer(Scorer):
    """A level over sentences, optionally another over paragraphs, then a linear map."""

    reads_tokens = False

    def __init__(
        self, *, hidden_width: int, paragraph_width: int | None, dropout: float, attention: bool
    ) -> None:
        super().__init__()
        self.hidden_width, self.paragraph_width = hidden_width, paragraph_width
        self.dropout, self.has_attention = dropout, attention

    def build(self, **facts: Any) -> None:
        self.sentences = Level(
            input_width=facts["sentence_width"],
            hidden_width=self.hidden_width,
            dropout=self.dropout,
            attention=self.has_attention,
        )
        self.paragraphs = None
        if width := self.paragraph_width:
            self.paragraphs = Level(
                input_width=self.sentences.width, hidden_width=width, attention=self.has_attention
            )
        self.output = nn.Linear((self.paragraphs or self.sentences).width, facts["classes"] or 1)

    def forward(self, encoded: Encoded, orders: Orders) -> Scores:
        vectors = take(encoded.sentence_vectors, orders.indices)
        if self.paragraphs is None:
            documents = self.sentences(vectors, orders.lengths)
        else:
            sizes, counts = _paragraphs_of(orders)
            documents = self.paragraphs(self.sentences(vectors, sizes), counts)
        return to_scores(self.output(documents))

    def attend(self, encoded: Encoded, orders: Orders) -> Tensor:
        vectors = take(encoded.sentence_vectors, orders.indices)
        if self.paragraphs is None:
            return self.sentences.attend(vectors, orders.lengths)
        sizes, counts = _paragraphs_of(orders)
        paragraphs = self.paragraphs.attend(self.sentences(vectors, sizes), counts)
        return self.sentences.attend(vectors, sizes) * take(paragraphs, rows_of(sizes))


def _paragraphs_of(orders: Orders) -> tuple[Indices, Indices]:
    """The sentences of each paragraph, and the paragraphs of each row."""
    starts = np.flatnonzero(orders.opens_paragraph)
    return np.diff(starts, append=len(orders.indices)), np.bincount(rows_of(orders.lengths)[starts])
