"""The one seam: `encode` knows nothing of the order of sentences, and `score` nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import torch
from torch import Tensor, nn

from ..document import Document, GetDocuments, Sentence
from ..embeddings import Embeddings
from ..orders import Indices, Orders
from ..roles import LabelScheme
from .deferred import Deferred
from .ragged import take


@dataclass(frozen=True)
class Tokens:
    """An encoder's own units, sentence after sentence. Every sentence has one at least."""

    ids: Indices  # (tokens,)
    lengths: Indices  # (sentences,)
    vectors: Tensor  # (tokens, width), free of context
    labelled: Indices  # (labelled words,): the first token of each word that has a label
    labels: Sequence[str]  # (labelled words,): targets, never input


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
class Encoded:
    tokens: Tokens
    token_states: Tensor  # (tokens, token_width)
    sentence_vectors: Tensor  # (sentences, sentence_width)
    entities: Entities | None = None
    members: tuple["Encoded", ...] = ()  # of an ensemble


@dataclass(frozen=True)
class Scores:
    """Raw scores: higher is more coherent, and no scale is implied."""

    rows: Tensor  # (rows,)
    pairs: Tensor | None = None  # (adjacent pairs,), row after row
    classes: Tensor | None = None  # (rows, classes), each in [0, 1]


class Encoder(Deferred):
    """Encodes each sentence without a look at any other."""

    token_width: int
    sentence_width: int
    needs: frozenset[str] = frozenset()  # the annotations of a Doc that it reads, such as DEP
    is_grid = False

    def initialize(self, get_documents: GetDocuments, embeddings: Embeddings | None) -> None:
        """Choose a vocabulary and first weights, and set both widths."""
        raise NotImplementedError

    def knows(self, word: str) -> bool:
        """Whether a lower-cased word is in the vocabulary whole: a hint of a text's language."""
        return False

    def locate_words(self, sentence: Sentence) -> Sequence[int]:
        """The place of each word's first token in the sentence: past the end if it has none."""
        raise ValueError(f"{type(self).__name__} has no vectors of words to attribute a score to.")

    def forward(self, sentences: Sequence[Sentence]) -> Encoded:
        raise NotImplementedError


class Scorer(Deferred):
    """Is built from the facts `token_width`, `sentence_width` and `classes` (a count)."""

    has_pairs = False
    has_markers = False
    is_grid = False

    def forward(self, encoded: Encoded, orders: Orders) -> Scores:
        raise NotImplementedError

    def score_pairs(self, encoded: Encoded, first: Indices, second: Indices) -> Tensor:
        """What `forward` gives as the pairs of rows of two, without the rows' own scores."""
        raise ValueError(f"{type(self).__name__} has no pair scorer to train or to ask.")


class Network(Deferred):
    def __init__(
        self, *, encoder: Encoder, scorer: Scorer, scheme: LabelScheme | None = None
    ) -> None:
        super().__init__()
        if encoder.is_grid != scorer.is_grid:
            raise ValueError("EntityEncoder and GridScorer work only with each other.")
        self.scheme = scheme
        self.encoder = encoder
        self.scorer = scorer
        self.labels: list[str] = []
        self.classes: list[str] = []

    def initialize(
        self,
        get_documents: GetDocuments,
        embeddings: Embeddings | None,
        *,
        labels: Sequence[str] = (),
        classes: Sequence[str] = (),
    ) -> None:
        """`labels` are dependency labels, and `classes` ratings from lowest to highest."""
        self.encoder.initialize(get_documents, embeddings)
        width = self.encoder.token_width
        self.scorer.settle(
            token_width=width, sentence_width=self.encoder.sentence_width, classes=len(classes)
        )
        self.settle(token_width=width, labels=list(labels), classes=list(classes))

    def build(self, **facts: Any) -> None:
        self.labels, self.classes = facts["labels"], facts["classes"]
        self.label_head = nn.Linear(facts["token_width"], len(self.labels)) if self.labels else None

    def encode(self, documents: Sequence[Document]) -> Encoded:
        encoded: Encoded = self.encoder([s for document in documents for s in document.sentences])
        return encoded

    def score(self, encoded: Encoded, orders: Orders) -> Scores:
        scores: Scores = self.scorer(encoded, orders)
        return scores

    def forward(self, documents: Sequence[Document]) -> Scores:
        return self.score(self.encode(documents), Orders.as_written(documents))

    def predict_labels(self, encoded: Encoded) -> tuple[Tensor, Tensor]:
        """Farag & Yannakoudakis's equation 8, which scoring never needs.

        Returns logits (labelled words, labels) and targets, with -1 for a label the model lacks.
        """
        if self.label_head is None or self.scheme is None:
            raise ValueError("This model was not trained on dependency labels.")
        logits = self.label_head(take(encoded.token_states, encoded.tokens.labelled))
        index = {label: i for i, label in enumerate(self.labels)}
        targets = [index.get(self.scheme.target(label), -1) for label in encoded.tokens.labels]
        return logits, torch.tensor(targets, dtype=torch.long, device=logits.device)
