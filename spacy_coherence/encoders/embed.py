"""What the tables of words and of word pieces share."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import torch
from torch import nn

from ..document import GetDocuments, Sentence
from ..embeddings import Embeddings
from ..nn.deferred import Deferred
from ..nn.network import Encoder, Tokens
from ..nn.ragged import take
from ..orders import starts_of


class Embed(Deferred):
    """Cuts sentences into units, and looks up their vectors."""

    table: nn.Embedding
    needs: frozenset[str] = frozenset()

    @property
    def width(self) -> int:
        return self.table.embedding_dim

    def initialize(self, get_documents: GetDocuments, embeddings: Embeddings | None) -> None:
        raise NotImplementedError

    def knows(self, word: str) -> bool:
        raise NotImplementedError

    def tokenize(self, sentence: Sentence, *, align: bool) -> tuple[Sequence[int], Sequence[int]]:
        """One id at least. `align` adds each word's first place: past the end if it has none."""
        raise NotImplementedError

    def forward(self, sentences: Sequence[Sentence]) -> Tokens:
        rows, places = zip(
            *(self.tokenize(s, align=bool(s.labels)) for s in sentences), strict=True
        )
        ids = np.fromiter(chain.from_iterable(rows), dtype=np.int64)
        lengths = np.array([len(row) for row in rows], dtype=np.int64)
        words = [
            (start + place, label)
            for sentence, row, start, length in zip(
                sentences, places, starts_of(lengths).tolist(), lengths.tolist(), strict=True
            )
            for place, label in zip(row, sentence.labels, strict=True)
            if place < length
        ]
        labelled = np.array([token for token, _ in words], dtype=np.int64)
        vectors = take(self.table.weight, ids)
        return Tokens(ids, lengths, vectors, labelled, [label for _, label in words])


class EmbeddingEncoder(Encoder):
    """An encoder that starts from such a table."""

    def __init__(self, embed: Embed) -> None:
        super().__init__()
        self.embed, self.needs = embed, embed.needs

    def knows(self, word: str) -> bool:
        return self.embed.knows(word)

    def locate_words(self, sentence: Sentence) -> Sequence[int]:
        return self.embed.tokenize(sentence, align=True)[1]


def blank_table(rows: int, width: int, *, trainable: bool = True) -> nn.Embedding:
    """A table that skips the slow random start, as its weights are about to be filled."""
    return nn.Embedding.from_pretrained(torch.zeros(rows, width), freeze=not trainable)  # type: ignore[no-any-return]
