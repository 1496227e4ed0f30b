"""The public contract for an encoder of one's own."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from torch import Tensor

from ..document import GetDocuments, Sentence
from ..embeddings import Embeddings
from ..nn.encoded import Encoded, Tokens
from ..nn.network import Encoder
from ..nn.ragged import row_mean
from .embed import find_labels


class SentenceEncoder(Encoder):
    """A torch module that defines `word_vectors`, `sentence_vectors` or both.

    A sentence has its `text` and its `words`. Its vectors must not depend on the other sentences
    of the call: those stand in the true order, which a model would learn to read.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.token_width = self.sentence_width = width
        self.has_words = type(self).word_vectors is not SentenceEncoder.word_vectors

    def word_vectors(self, sentences: Sequence[Sentence]) -> Tensor | None:
        """(words, width), sentence after sentence."""
        return None

    def sentence_vectors(self, sentences: Sequence[Sentence], words: Tensor | None) -> Tensor:
        """(sentences, width). `words` are the word vectors, and the default is their mean."""
        if words is None:
            raise ValueError(f"{type(self).__name__} must define word_vectors or sentence_vectors.")
        return row_mean(words, np.array([len(sentence.words) for sentence in sentences]))

    def initialize(self, get_documents: GetDocuments, embeddings: Embeddings | None) -> None:
        """Its layers were made in `__init__`."""

    def locate_words(self, sentence: Sentence) -> Sequence[int]:
        return range(len(sentence.words))

    def forward(self, sentences: Sequence[Sentence]) -> Encoded:
        # A label is a target, so it is not handed on.
        plain = [Sentence(s.text, s.words or ("",)) for s in sentences]
        lengths = np.array([len(sentence.words) for sentence in plain], dtype=np.int64)
        if (words := self.word_vectors(plain)) is not None:
            self._check(words, "word_vectors", int(lengths.sum()))
            words.requires_grad_(True)  # for saliency, if they come from no parameter
        vectors = self.sentence_vectors(plain, words)
        self._check(vectors, "sentence_vectors", len(plain))
        encoded = Encoded.of_sentences(vectors)
        if words is None:
            return encoded
        labels = find_labels(sentences, [range(len(s.labels)) for s in sentences], lengths)
        tokens = Tokens(np.arange(len(words)), lengths, words, *labels)
        return replace(encoded, tokens=tokens, token_states=words)

    def _check(self, vectors: object, method: str, rows: int) -> None:
        found = tuple(vectors.shape) if isinstance(vectors, Tensor) else type(vectors).__name__
        if found != (rows, self.token_width):
            raise ValueError(
                f"{type(self).__name__}.{method} must give a tensor of shape "
                f"{(rows, self.token_width)}, and gave {found}."
            )
