"""What the tables of words and of word pieces share."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import torch
from torch import nn

from ..document import GetDocuments, Sentence
from ..embeddings import Embeddings
from ..nn.deferred import Deferred
from ..nn.encoded import Tokens
from ..nn.network import Encoder
from ..nn.ragged import take
from ..orders import Indices, starts_of

Tokenized = tuple[Sequence[int], Sequence[int]]


class Embed(Deferred):
    """Cuts sentences into units, and looks up their vectors."""

    table: nn.Embedding
    needs: frozenset[str] = frozenset()

    @property
    def width(self) -> int:
        return self.table.embedding_dim

    @property
    def table_shape(self) -> Sequence[int]:
        return list(self.table.weight.shape)

    def initialize(self, get_documents: GetDocuments, embeddings: Embeddings | None) -> None:
        raise NotImplementedError

    def knows(self, word: str) -> bool:
        raise NotImplementedError

    def tokenize(self, sentence: Sentence, *, align: bool) -> Tokenized:
        """One id at least. `align` adds each word's first place: past the end if it has none."""
        raise NotImplementedError

    def forward(self, sentences: Sequence[Sentence]) -> Tokens:
        rows, places = zip(
            *(self.tokenize(s, align=bool(s.labels)) for s in sentences), strict=True
        )
        ids = np.fromiter(chain.from_iterable(rows), dtype=np.int64)
        lengths = np.array([len(row) for row in rows], dtype=np.int64)
        table = self.table.weight
        return Tokens(
            ids, lengths, take(table, ids), *find_labels(sentences, places, lengths), table
        )


class EmbeddingEncoder(Encoder):
    """An encoder that starts from such a table."""

    def __init__(self, embed: Embed) -> None:
        super().__init__()
        self.embed, self.needs = embed, embed.needs

    @property
    def table_shape(self) -> Sequence[int]:
        return self.embed.table_shape

    def knows(self, word: str) -> bool:
        return self.embed.knows(word)

    def locate_words(self, sentence: Sentence) -> Sequence[int]:
        return self.embed.tokenize(sentence, align=True)[1]


def find_labels(
    sentences: Sequence[Sentence], places: Sequence[Sequence[int]], lengths: Indices
) -> tuple[Indices, list[str]]:
    """`Tokens.labelled` and `Tokens.labels`, from the places of the labelled words."""
    words = [
        (start + place, label)
        for sentence, row, start, length in zip(
            sentences, places, starts_of(lengths).tolist(), lengths.tolist(), strict=True
        )
        for place, label in zip(row, sentence.labels, strict=True)
        if place < length
    ]
    return np.array([token for token, _ in words], dtype=np.int64), [label for _, label in words]


def blank_table(rows: int, width: int, *, trainable: bool = True) -> nn.Embedding:
    """A table that skips the slow random start, as its weights are about to be filled."""
    return nn.Embedding.from_pretrained(torch.zeros(rows, width), freeze=not trainable)  # type: ignore[no-any-return]
