"""The one seam: `encode` knows nothing of the order of sentences, and `score` nothing else."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..document import Document, GetDocuments, Sentence
from ..embeddings import Embeddings
from ..orders import Indices, Orders
from ..roles import LabelScheme
from .deferred import Deferred
from .encoded import Encoded, Scores
from .memory import SentenceMemory
from .ragged import index_on, take


class Encoder(Deferred):
    """Encodes each sentence without a look at any other."""

    token_width: int
    sentence_width: int
    needs: frozenset[str] = frozenset()  # the annotations of a Doc that it reads, such as DEP
    is_grid = False
    has_words = True  # a vector for each, to predict a label from or attribute a score to
    is_language_model = False
    has_reader = False  # of sentences side by side, whose states are `context_width` wide
    context_width = 0

    def label_states(self, encoded: Encoded) -> Tensor:
        """The state of each word that has a label."""
        return take(encoded.token_states, encoded.tokens.labelled)

    @property
    def table_shape(self) -> Sequence[int] | None:
        """Of `Tokens.table`."""
        return None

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
    """Is built from the facts `token_width`, `sentence_width`, `table_shape` and `classes`."""

    has_pairs = False
    has_markers = False
    has_attention = False  # over sentences
    is_grid = False
    reads_tokens = True  # and not only the sentences' vectors
    needs_language_model = False
    needs_reader = False

    @property
    def unrated(self) -> "Scorer":
        """The part that a model of other ratings, or of none, can take over."""
        return self

    def forward(self, encoded: Encoded, orders: Orders) -> Scores:
        raise NotImplementedError

    def score_pairs(self, encoded: Encoded, first: Indices, second: Indices) -> Tensor:
        """What `forward` gives as the pairs of rows of two, without the rows' own scores."""
        raise ValueError(f"{type(self).__name__} has no pair scorer to train or to ask.")

    def attend(self, encoded: Encoded, orders: Orders) -> Tensor:
        """The weight (positions,) of each sentence in its row, if the scorer `has_attention`."""
        raise NotImplementedError

    def surprisal(self, encoded: Encoded, documents: Sequence[range], rng: Random) -> Tensor:
        """A generative scorer's loss on documents as written, in nats for a token."""
        raise ValueError(f"{type(self).__name__} predicts no words, so it has no likelihood.")


class Network(Deferred):
    def __init__(
        self,
        *,
        encoder: Encoder,
        scorer: Scorer,
        scheme: LabelScheme | None = None,
        frozen_encoder: bool = False,
        mixed_precision: bool = False,
    ) -> None:
        super().__init__()
        if encoder.is_grid != scorer.is_grid:
            raise ValueError("EntityEncoder and GridScorer work only with each other.")
        if scorer.needs_language_model and not encoder.is_language_model:
            raise ValueError("LikelihoodScorer works only with LanguageModelEncoder.")
        if scorer.needs_reader != encoder.has_reader:
            raise ValueError("CrossEncoder and WindowScorer work only with each other.")
        if scheme and not encoder.has_words:
            raise ValueError(f"{type(encoder).__name__} has no vectors of words to learn labels.")
        self.scheme, self.mixed_precision = scheme, mixed_precision
        self.frozen_encoder = frozen_encoder
        can_remember = frozen_encoder and not scorer.reads_tokens and not scheme
        self.memory = SentenceMemory() if can_remember else None
        self.encoder = encoder
        self.scorer = scorer
        self.labels: list[str] = []
        self.classes: list[str] = []
        self.label_head: nn.Linear | None

    def initialize(
        self,
        get_documents: GetDocuments,
        embeddings: Embeddings | None,
        *,
        encoder_state: Mapping[str, Any] | None = None,
        labels: Sequence[str] = (),
        classes: Sequence[str] = (),
    ) -> None:
        """`labels` are dependency labels, and `classes` ratings from lowest to highest."""
        if encoder_state is None:
            self.encoder.initialize(get_documents, embeddings)
        else:
            self._load_encoder(encoder_state)
        width = self.encoder.token_width
        self.scorer.settle(
            token_width=width,
            sentence_width=self.encoder.sentence_width,
            table_shape=self.encoder.table_shape,
            classes=len(classes),
            **({"context_width": self.encoder.context_width} if self.encoder.has_reader else {}),
        )
        width = self.encoder.context_width or width
        self.settle(token_width=width, labels=list(labels), classes=list(classes))

    def _load_encoder(self, state: Mapping[str, Any]) -> None:
        try:
            self.encoder.load_state_dict(state)
        except (KeyError, RuntimeError, TypeError) as error:
            raise ValueError(
                "The pretrained encoder does not fit this config's `encoder` block. Both must have "
                f"the same architecture and settings. The cause: {error!r:.400}"
            ) from error

    def take_over(self, start: "Network") -> None:
        """The rest of a trained network, whose encoder this one was initialized with."""
        try:
            self.scorer.unrated.load_state_dict(start.scorer.unrated.state_dict())
        except (KeyError, RuntimeError, TypeError) as error:
            raise ValueError(
                "The model to start from does not fit this config's `scorer` block. Both must "
                f"have the same architecture and settings. The cause: {error!r:.400}"
            ) from error
        if self.labels == start.labels:
            self.label_head = start.label_head

    def train(self, mode: bool = True) -> "Network":
        super().train(mode)
        if self.frozen_encoder:
            self.encoder.eval().requires_grad_(False)
        return self

    def build(self, **facts: Any) -> None:
        if self.memory is not None:
            self.memory = SentenceMemory()
        self.labels, self.classes = facts["labels"], facts["classes"]
        self.label_head = nn.Linear(facts["token_width"], len(self.labels)) if self.labels else None

    def encode(self, documents: Sequence[Document]) -> Encoded:
        sentences = [sentence for document in documents for sentence in document.sentences]
        is_fixed = self.training and self.frozen_encoder
        with_gradients = torch.is_grad_enabled() and not is_fixed
        with torch.set_grad_enabled(with_gradients):
            # Once training has begun, its dev texts come back too. A gradient needs the words.
            if self.memory is not None and (is_fixed or self.memory) and not with_gradients:
                device = next(self.scorer.parameters()).device
                return self.memory.encode(self.encoder, sentences, device)
            encoded: Encoded = self.encoder(sentences)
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
        logits = self.label_head(self.encoder.label_states(encoded))
        index = {label: i for i, label in enumerate(self.labels)}
        targets = [index.get(self.scheme.target(label), -1) for label in encoded.tokens.labels]
        return logits, index_on(logits, np.array(targets, dtype=np.int64))
