"""The symbols in an entity grid's cells, and their vectors."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch

from ..document import GetDocuments, Mention, Sentence
from ..embeddings import Embeddings, reduce_width
from ..nn.encoded import Encoded, Entities
from ..nn.network import Encoder
from ..roles import ROLES, Roles
from .embed import blank_table

_KINDS = ("plain", "extended", "lexical")
_SALIENCES = 4  # an entity is in one sentence, two, three or more
_SPREAD = 0.01  # of the first vectors, as in Nguyen & Joty (2017)


class EntityEncoder(Encoder):
    """A cell holds a role: alone, joined with the entity's salience and features, or with its name.

    A joined symbol that training never met is read as its role alone.
    """

    is_grid = True
    has_words = False

    def __init__(
        self, *, kind: str, width: int, roles: Roles, max_symbols: int, published_order: bool
    ) -> None:
        super().__init__()
        if kind not in _KINDS:
            raise ValueError(f"`kind` must be one of {_KINDS}, got {kind!r}.")
        self.kind, self.roles, self.max_symbols = kind, roles, max_symbols
        self.published_order = published_order
        self.token_width, self.sentence_width = width, 0
        self.needs = frozenset({"DEP", "POS", "ENT_IOB"} if kind == "extended" else {"DEP", "POS"})

    def initialize(self, get_documents: GetDocuments, embeddings: Embeddings | None) -> None:
        mentions = [m for d in get_documents() for s in d.sentences for m in s.mentions]
        self.roles.check({mention.label for mention in mentions})
        counts = Counter(self._spell(m, self.roles(m.label)) for m in mentions)
        joined = [symbol for symbol, _ in counts.most_common(self.max_symbols)]
        self.settle(symbols=list(dict.fromkeys([*ROLES, *joined])))
        weight = self.table.weight.data.uniform_(-_SPREAD, _SPREAD)
        if self.kind == "lexical" and embeddings is not None:
            vectors = torch.as_tensor(reduce_width(embeddings.vectors, self.token_width))
            vectors = vectors * _SPREAD / vectors.std()
            for symbol, id_ in self.ids.items():
                if (row := embeddings.rows.get(symbol.partition(" ")[2])) is not None:
                    weight[id_] += vectors[row]

    def build(self, **facts: Any) -> None:
        self.step = _SALIENCES if self.kind == "extended" else 1
        symbols = facts["symbols"]
        self.ids = {s: Entities.FIRST_SYMBOL + i * self.step for i, s in enumerate(symbols)}
        self.table = blank_table(Entities.FIRST_SYMBOL + len(symbols) * self.step, self.token_width)

    def _spell(self, mention: Mention, role: str) -> str:
        extras = {"plain": (), "extended": mention.features, "lexical": (mention.entity,)}
        return " ".join([role, *extras[self.kind]])

    def _cells(self, sentence: Sentence) -> dict[tuple[int, str], int]:
        """Each entity's symbol, by the key that sorts it. A subject outranks an object."""
        mentions = sorted(sentence.mentions, key=lambda m: -ROLES.index(self.roles(m.label)))
        cells = {}
        for mention in mentions:
            role = self.roles(mention.label)
            key = mention.published_place * self.published_order, mention.entity
            cells[key] = self.ids.get(self._spell(mention, role), self.ids[role])
        return cells

    def forward(self, sentences: Sequence[Sentence]) -> Encoded:
        rows = [self._cells(sentence) for sentence in sentences]
        ranks = {key: rank for rank, key in enumerate(sorted({key for row in rows for key in row}))}
        symbols = np.array([id_ for row in rows for id_ in row.values()], dtype=np.int64)
        if self.kind == "extended" and len(symbols) > 1 and symbols.max() <= self.ids[ROLES[-1]]:
            raise ValueError(
                "This grid model knows none of these entities' features. One that was trained "
                "on published grids cannot read a spaCy parse, nor the other way round."
            )
        entities = Entities(
            ranks=np.array([ranks[key] for row in rows for key in row], dtype=np.int64),
            symbols=symbols[:, None] + np.arange(self.step),
            lengths=np.array([len(row) for row in rows], dtype=np.int64),
            table=self.table.weight,
        )
        nothing = Encoded.of_sentences(self.table.weight.new_zeros(len(sentences), 0))
        return replace(nothing, entities=entities)
