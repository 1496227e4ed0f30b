"""A vector for each lower-cased word, from GloVe or a spaCy pipeline."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import torch

from ..document import GetDocuments, Sentence
from ..embeddings import Embeddings, reduce_width
from .embed import Embed, blank_table

_UNKNOWN = 0


class WordEmbed(Embed):
    """A frozen table keeps every pretrained word. A trainable one keeps the corpus's commonest,
    since the optimizer visits each of its rows at every step.
    """

    def __init__(self, *, width: int | None, trainable: bool, max_words: int) -> None:
        super().__init__()
        self.wanted_width, self.trainable, self.max_words = width, trainable, max_words

    def initialize(self, get_documents: GetDocuments, embeddings: Embeddings | None) -> None:
        if embeddings is None or embeddings.are_pieces:
            raise ValueError(
                "WordEmbed needs word vectors: set [initialize.components.coherence.embeddings] to "
                "spacy_coherence.WordVectors.v1, with a spaCy pipeline or a GloVe file."
            )
        width = self.wanted_width or embeddings.vectors.shape[1]
        vectors = torch.as_tensor(reduce_width(embeddings.vectors, width))
        rows: dict[str, int] = {}
        for word, row in embeddings.rows.items():
            if word.islower() or word.lower() not in rows:
                rows[word.lower()] = row
        if self.trainable:
            sentences = (s for document in get_documents() for s in document.sentences)
            counts = Counter(word.lower() for sentence in sentences for word in sentence.words)
            words = [word for word, _ in counts.most_common(self.max_words)]
            scale = vectors.std()
            vectors = torch.stack(
                [vectors[rows[w]] if w in rows else scale * torch.randn(width) for w in words]
            )
            rows = {word: row for row, word in enumerate(words)}
        ids = {word: row + 1 for word, row in rows.items()}
        self.settle(ids=ids, size=len(vectors) + 1, width=width)
        self.table.weight.data[1:] = vectors

    def build(self, **facts: Any) -> None:
        self.ids: dict[str, int] = facts["ids"]
        self.table = blank_table(facts["size"], facts["width"], trainable=self.trainable)

    def knows(self, word: str) -> bool:
        return word in self.ids

    def tokenize(self, sentence: Sentence, *, align: bool) -> tuple[Sequence[int], Sequence[int]]:
        ids = [self.ids.get(word.lower(), _UNKNOWN) for word in sentence.words]
        return ids or [_UNKNOWN], range(len(ids) * align)
