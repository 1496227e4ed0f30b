"""The upper levels of Farag & Yannakoudakis (2019), equations 3 to 5."""

from typing import Any

import numpy as np
from torch import nn

from ..nn.encoded import Encoded, Scores
from ..nn.network import Scorer
from ..nn.ragged import take
from ..nn.recurrent import Level
from ..orders import Orders, rows_of
from .head import to_scores


class HierarchicalScorer(Scorer):
    """A level over sentences, optionally another over paragraphs, then a linear map."""

    reads_tokens = False

    def __init__(
        self, *, hidden_width: int, paragraph_width: int | None, dropout: float, attention: bool
    ) -> None:
        super().__init__()
        self.hidden_width, self.paragraph_width = hidden_width, paragraph_width
        self.dropout, self.attention = dropout, attention

    def build(self, **facts: Any) -> None:
        self.sentences = Level(
            input_width=facts["sentence_width"],
            hidden_width=self.hidden_width,
            dropout=self.dropout,
            attention=self.attention,
        )
        self.paragraphs = None
        if width := self.paragraph_width:
            self.paragraphs = Level(
                input_width=self.sentences.width, hidden_width=width, attention=self.attention
            )
        self.output = nn.Linear((self.paragraphs or self.sentences).width, facts["classes"] or 1)

    def forward(self, encoded: Encoded, orders: Orders) -> Scores:
        vectors = take(encoded.sentence_vectors, orders.indices)
        if self.paragraphs is None:
            documents = self.sentences(vectors, orders.lengths)
        else:
            starts = np.flatnonzero(orders.opens_paragraph)
            paragraphs = self.sentences(vectors, np.diff(starts, append=len(vectors)))
            documents = self.paragraphs(paragraphs, np.bincount(rows_of(orders.lengths)[starts]))
        return to_scores(self.output(documents))
