"""The input of Concat-GRs (Farag & Yannakoudakis 2019): each word beside its dependency label."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch

from ..document import GetDocuments, Sentence
from ..embeddings import Embeddings
from ..nn.encoded import Tokens
from ..nn.ragged import take
from .embed import Embed, blank_table

_NO_LABEL = 0
_MOST_UNKNOWN = 0.1


class LabelledEmbed(Embed):
    needs = frozenset({"DEP"})

    def __init__(self, *, embed: Embed, label_width: int) -> None:
        super().__init__()
        self.embed, self.label_width = embed, label_width

    @property
    def width(self) -> int:
        return self.embed.width + self.label_width

    @property
    def table_shape(self) -> Sequence[int]:
        return self.embed.table_shape

    def initialize(self, get_documents: GetDocuments, embeddings: Embeddings | None) -> None:
        self.embed.initialize(get_documents, embeddings)
        labels = {label for d in get_documents() for s in d.sentences for label in s.labels}
        self.settle(labels=sorted(labels))
        self.table.weight.data[1:].uniform_(-1, 1)

    def build(self, **facts: Any) -> None:
        self.ids = {label: i for i, label in enumerate(facts["labels"], start=1)}
        self.table = blank_table(len(self.ids) + 1, self.label_width)

    def knows(self, word: str) -> bool:
        return self.embed.knows(word)

    def tokenize(self, sentence: Sentence, *, align: bool) -> tuple[Sequence[int], Sequence[int]]:
        return self.embed.tokenize(sentence, align=align)

    def forward(self, sentences: Sequence[Sentence]) -> Tokens:
        tokens: Tokens = self.embed(sentences)
        ids = np.full_like(tokens.ids, _NO_LABEL)
        ids[tokens.labelled] = [self.ids.get(label, _NO_LABEL) for label in tokens.labels]
        if (ids[tokens.labelled] == _NO_LABEL).sum() > max(_MOST_UNKNOWN * len(tokens.labels), 2):
            warnings.warn(
                "Many of this parse's dependency labels are new to the model, so its scores mean "
                "little. Use a parser with the labels that it was trained on.",
                stacklevel=2,
            )
        vectors = torch.cat([tokens.vectors, take(self.table.weight, ids)], dim=1)
        return replace(tokens, vectors=vectors)
