"""Sentences that say again, in nearly the same words, what an earlier one said."""

from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from itertools import pairwise
from math import log

import numpy as np

from .links import Links
from .suspects import Suspects

_EVIDENCE = ("words_alike", "order_alike", "shared", "new_words", "new_numbers", "is_adjacent")
_REMEMBERED = 8  # sentences for each pair of words, which keeps the search linear
_COMPARED = 3
_LEAST_ALIKE = 0.6
_LEAST_WORDS_APART = 4  # "Yes." and "She nodded." may come back

Words = tuple[str, ...]


def repeats(links: Links) -> Suspects:
    texts = [
        tuple(word.casefold() for word in sentence.words if any(map(str.isalnum, word)))
        for sentence in links.document.sentences
    ]
    seen: dict[Words, deque[int]] = defaultdict(lambda: deque(maxlen=_REMEMBERED))
    found, rows = [], []
    for i, words in enumerate(texts):
        keys = [words, *dict.fromkeys(pairwise(words))]
        votes = Counter(earlier for key in keys for earlier in reversed(seen[key]))
        apart = votes.most_common(_COMPARED) if len(words) >= _LEAST_WORDS_APART else []
        if i and words:
            sources = [i - 1, *(earlier for earlier, _ in apart)]
            source = max(sources, key=lambda earlier: _alike(words, texts[earlier]))
            if _alike(words, texts[source]) >= _LEAST_ALIKE:
                found.append((i, source))
                rows.append(_compare(words, texts[source], source == i - 1))
        for key in keys:
            seen[key].append(i)
    starts, others = np.array(found, dtype=np.int64).reshape(-1, 2).T
    columns = np.array(rows, dtype=np.float64).reshape(-1, len(_EVIDENCE)).T
    return Suspects(starts, starts + 1, others, dict(zip(_EVIDENCE, columns, strict=True)))


def _alike(one: Sequence[object], other: Sequence[object]) -> float:
    """Dice's coefficient."""
    return 2 * (Counter(one) & Counter(other)).total() / (len(one) + len(other))


def _compare(words: Words, source: Words, is_adjacent: bool) -> list[float]:
    new = set(words) - set(source)
    return [
        _alike(words, source),
        _alike(*(list(pairwise(("", *text, ""))) for text in (words, source))),
        log(len(set(words) - new)),
        len(new) / len(words),
        any(character.isdigit() for word in new for character in word),
        is_adjacent,
    ]
