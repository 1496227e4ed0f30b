"""What passes through the seam: an encoder's result, and a scorer's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

import numpy as np
from torch import Tensor

from ..orders import Indices, Orders

if TYPE_CHECKING:
    from .decoder import Decoder


@dataclass(frozen=True)
class Tokens:
    """An encoder's own units, sentence after sentence. Every sentence has one at least."""

    ids: Indices  # (tokens,)
    lengths: Indices  # (sentences,)
    vectors: Tensor  # (tokens, width), free of context
    labelled: Indices  # (labelled words,): the first token of each word that has a label
    labels: Sequence[str]  # (labelled words,): targets, never input
    table: Tensor | None = None  # (vocabulary, width), for a decoder to predict the ids with


@dataclass(frozen=True)
class Entities:
    """The filled cells of an entity grid, sentence after sentence."""

    PADDING: ClassVar[int] = 0
    ABSENT: ClassVar[int] = 1
    FIRST_SYMBOL: ClassVar[int] = 2

    ranks: Indices  # (cells,): the entity, as its rank among the columns
    symbols: Indices  # (cells, saliences): the symbol if the entity is in 1, 2, ... sentences
    lengths: Indices  # (sentences,)
    table: Tensor  # (symbols, token_width)


@dataclass(frozen=True)
class Context:
    """Sentences as they were read beside the others of their row."""

    sentences: Tensor  # (positions, width): the mean of each one's states
    rows: Tensor  # (rows, width)


@dataclass(frozen=True)
class Encoded:
    tokens: Tokens
    token_states: Tensor  # (tokens, token_width)
    sentence_vectors: Tensor  # (sentences, sentence_width)
    entities: Entities | None = None
    members: tuple["Encoded", ...] = ()  # of an ensemble
    language_model: "Decoder | None" = None
    reader: "Callable[[Tokens, Orders], Context] | None" = None  # of sentences side by side

    @classmethod
    def of_sentences(cls, vectors: Tensor) -> "Encoded":
        """Without words: each sentence is its own single token."""
        ids = np.arange(len(vectors))
        return cls(Tokens(ids, np.ones_like(ids), vectors, ids[:0], []), vectors, vectors)


@dataclass(frozen=True)
class Scores:
    """Raw scores: higher is more coherent, and no scale is implied."""

    rows: Tensor  # (rows,)
    pairs: Tensor | None = None  # (adjacent pairs,), row after row
    classes: Tensor | None = None  # (rows, classes), each in [0, 1]
    traits: Tensor | None = None  # (positions, 3): the logits of `scorers.traits.Traits`
    bonus: Tensor | None = None  # (rows,): the part of `rows` that `Faults` leaves out
