"""The words that link two adjacent sentences: the same ones, or alike to the model."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import torch
from spacy.tokens import Doc, Token
from torch import Tensor
from torch.nn.functional import normalize

from ..nn.network import Network
from .reading import Reading

_LEAST_COSINE = 0.6
_COMPARED_WORDS = 256

Words = tuple[list[Token], Tensor]  # of one sentence, with unit vectors


def find_echoes(network: Network, doc: Doc, reading: Reading) -> list[list[tuple[Token, Token]]]:
    return [_match(*pair) for pair in pairwise(_content_words(network, doc, reading))]


def _content_words(network: Network, doc: Doc, reading: Reading) -> Iterator[Words]:
    """Only a word that the model knows whole has a vector: pieces of two names may be alike."""
    encoded = network.encode([reading.document])
    encoder: Any = network.encoder.members[0] if encoded.members else network.encoder  # type: ignore[index]
    vectors = encoded.tokens.vectors.cpu()
    rows = normalize(vectors).split(encoded.tokens.lengths.tolist())
    for sentence, tokens, own in zip(
        reading.document.sentences, reading.word_tokens(), rows, strict=True
    ):
        words = [
            (doc[i], place)
            for i, place in zip(tokens, encoder.locate_words(sentence), strict=False)
            if not doc[i].is_stop and any(map(str.isalnum, doc[i].text))
        ][:_COMPARED_WORDS]
        units = torch.zeros(len(words), vectors.shape[1])
        for unit, (word, place) in zip(units, words, strict=True):
            if place < len(own) and word.is_alpha and encoder.knows(word.lower_):
                unit += own[place]
        yield [word for word, _ in words], units


def _match(first: Words, second: Words) -> list[tuple[Token, Token]]:
    """Each word of the second sentence with its likest in the first, if that is alike enough."""
    if not first[0]:
        return []
    spelt = {word.lower: word for word in first[0]}
    cosines, places = (second[1] @ first[1].T).max(dim=1)
    return [
        (spelt.get(word.lower, first[0][place]), word)
        for word, cosine, place in zip(second[0], cosines.tolist(), places.tolist(), strict=True)
        if word.lower in spelt or cosine >= _LEAST_COSINE
    ]
