"""Endless batches in which no genre rules, and each passage has hard negatives beside it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from spacy_coherence.document import Document, Sentence

from .corpus import Passage

# A corpus is drawn in proportion to its size to this power, which evens out the genres.
_EVENNESS = 0.65
_OPENING_RATE = 0.08
_TYPO_PASSAGES, _TYPO_WORDS = 0.08, 0.06


def draw_batches(passages: Sequence[Passage], size: int, rng: Random) -> Iterator[list[Document]]:
    """Passages come in fours: two each of two documents of one corpus."""
    corpora: dict[str, list[Passage]] = defaultdict(list)
    sources: dict[tuple[str, str], list[Document]] = defaultdict(list)
    for passage in passages:
        corpora[passage.corpus].append(passage)
        sources[passage.corpus, passage.source].append(passage.text)
    weights = [len(own) ** _EVENNESS for own in corpora.values()]
    streams = [_pairs(own, sources, rng) for own in corpora.values()]
    while True:
        chosen = rng.choices(streams, weights, k=max(size // 4, 1))
        batch = [text for stream in chosen for _ in range(2) for text in next(stream)]
        yield [_mistype(text, rng) if rng.random() < _TYPO_PASSAGES else text for text in batch]


def _pairs(
    passages: list[Passage], sources: dict[tuple[str, str], list[Document]], rng: Random
) -> Iterator[list[Document]]:
    while True:
        for passage in rng.sample(passages, len(passages)):
            others = [t for t in sources[passage.corpus, passage.source] if t is not passage.text]
            if rng.random() < _OPENING_RATE:  # a document has only one to learn from
                others = [text for text in others if text.is_opening] or others
            yield [passage.text, *rng.sample(others, min(len(others), 1))]


def _mistype(text: Document, rng: Random) -> Document:
    rows = (mistype_text(sentence.text, rng) for sentence in text.sentences)
    return replace(text, sentences=tuple(Sentence(row, tuple(row.split())) for row in rows))


def mistype_text(text: str, rng: Random) -> str:
    """Some longer words lose a letter, double one, or have two change places."""

    def slip(word: str) -> str:
        if len(word) < 4 or not word.isalpha() or rng.random() >= _TYPO_WORDS:
            return word
        at = rng.randrange(1, len(word) - 1)
        middle = rng.choice([word[at + 1], word[at + 1] + word[at], word[at] + word[at : at + 2]])
        return word[:at] + middle + word[at + 2 :]

    return " ".join(map(slip, text.split()))
