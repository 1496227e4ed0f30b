"""Each sentence's mentions of entities: from a parse, or from a published grid."""

from collections.abc import Iterable
from typing import Any

from spacy.tokens import Doc, Token

from ..document import Document, Mention, Sentence

GRID = "grid"  # the key in `doc.user_data` of a Doc that stands for a published grid
NO_TEXT = "This corpus holds entity grids and no text. Only grid models read it."


def find_mentions(doc: Doc, sentences: Iterable[slice]) -> list[tuple[Mention, ...]]:
    """Every noun is a mention, and nouns of one spelling are one entity.

    An entity's features are its type, and whether it is ever a proper noun.
    """
    nouns = [[t for t in doc[tokens] if t.pos_ in ("NOUN", "PROPN")] for tokens in sentences]
    features: dict[str, tuple[str, str]] = {}
    for token in (token for row in nouns for token in row):
        # The maximum, as the first would tell the order of the sentences.
        kind, pos = features.get(token.text.lower(), ("-", ""))
        features[token.text.lower()] = max(kind, token.ent_type_), max(pos, token.pos_)
    return [
        tuple(Mention(t.text.lower(), _label(t), features[t.text.lower()]) for t in row)
        for row in nouns
    ]


def _label(token: Token) -> str:
    """In "Ana and Ben left", both are subjects."""
    while token.dep_ == "conj" and token.head.i < token.i:
        token = token.head
    return token.dep_


def read_grid(entities: list[dict[str, Any]]) -> Document:
    """Each entity has a `name`, `features`, and `roles`: a letter or a dash for each sentence."""
    rows: list[list[Mention]] = [[] for _ in entities[0]["roles"]]
    for place, entity in enumerate(entities):
        name, features = entity["name"].lower(), tuple(entity["features"])
        for row, role in zip(rows, entity["roles"], strict=True):
            if role != "-":
                row.append(Mention(name, role, features, place))
    texts = (" ".join(mention.entity for mention in row) for row in rows)
    return Document(tuple(Sentence(t, (), (), tuple(r)) for t, r in zip(texts, rows, strict=True)))
