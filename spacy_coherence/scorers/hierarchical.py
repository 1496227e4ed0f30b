"""The upper levels of Farag & Yannakoudakis (2019), equations 3 to 5."""

from typing import Any

import numpy as np
import torch
from torch import nn

from ..nn.network import Encoded, Scorer, Scores
from ..nn.ragged import take
from ..nn.recurrent import AttentiveLevel
from ..orders import Orders, rows_of


class HierarchicalScorer(Scorer):
    """A BiLSTM and attention over sentences, optionally another over paragraphs, then a linear map.

    A model of rated text has a sigmoid for each class. Its score is the expected class, as a logit.
    """

    def __init__(self, *, hidden_width: int, paragraph_width: int | None, dropout: float) -> None:
        super().__init__()
        self.hidden_width, self.paragraph_width = hidden_width, paragraph_width
        self.dropout = dropout

    def build(self, **facts: Any) -> None:
        self.sentences = AttentiveLevel(
            input_width=facts["sentence_width"],
            hidden_width=self.hidden_width,
            dropout=self.dropout,
        )
        self.paragraphs = (
            AttentiveLevel(input_width=2 * self.hidden_width, hidden_width=self.paragraph_width)
            if self.paragraph_width
            else None
        )
        width = 2 * (self.paragraph_width or self.hidden_width)
        self.output = nn.Linear(width, facts["classes"] or 1)

    def forward(self, encoded: Encoded, orders: Orders) -> Scores:
        vectors = take(encoded.sentence_vectors, orders.indices)
        if self.paragraphs is None:
            documents = self.sentences(vectors, orders.lengths)
        else:
            starts = np.flatnonzero(orders.opens_paragraph)
            paragraphs = self.sentences(vectors, np.diff(starts, append=len(vectors)))
            documents = self.paragraphs(paragraphs, np.bincount(rows_of(orders.lengths)[starts]))
        logits = self.output(documents)
        if logits.shape[1] == 1:
            return Scores(logits[:, 0])
        shares = nn.functional.logsigmoid(logits).softmax(dim=1)
        expected = shares @ torch.linspace(0, 1, logits.shape[1], device=logits.device)
        return Scores(expected.logit(eps=1e-6), classes=logits.sigmoid())
