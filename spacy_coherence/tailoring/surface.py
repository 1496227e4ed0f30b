"""The baseline that a model of ratings must beat: a linear fit on what can simply be counted."""

from collections import Counter
from collections.abc import Sequence
from math import log, sqrt

import numpy as np

from ..orders import Floats
from ..ridge import fit_ridge
from ..text.scripts import split_words
from .texts import Text

_PUNCTUATION = ".,;:!?\"'()[]- \u3001\u3002"
_COMMAS = ",\u3001\u060c"  # the full-width one has been made plain
_TEXTS_FOR_A_WORD = 2


def predict_by_surface(known: Sequence[Text], places: Sequence[int], new: Sequence[Text]) -> Floats:
    """The expected class of each new text, from the known ones and their classes."""
    holders = Counter(word for text in known for word in set(_words(text)))
    ridge = fit_ridge(
        np.array([_features(text, holders, own=1) for text in known]), np.array(places, dtype=float)
    )
    return ridge(np.array([_features(text, holders, own=0) for text in new]))


def _words(text: Text) -> list[str]:
    words = (word for sentence in text.sentences for word in split_words(sentence.text))
    return [word.strip(_PUNCTUATION).lower() for word in words]


def _features(text: Text, holders: Counter[str], own: int) -> list[float]:
    """A word that hardly any other text has stands for a misspelling, in any language."""
    words, sentences = _words(text), [sentence.text for sentence in text.sentences]
    whole = " ".join(sentences)
    return [
        log(len(words)),
        log(len(sentences)),
        len(set(words)) / sqrt(len(words)),
        len(whole) / len(words),
        sum(holders[word] - own < _TEXTS_FOR_A_WORD for word in words) / len(words),
        sum(sentence[:1].isupper() for sentence in sentences) / len(sentences),
        sum(map(str.isupper, whole)) / len(words),
        sum(map(whole.count, _COMMAS)) / len(words),
    ]
