"""Held-out passages with one known fault each, for the detectors to learn from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from random import Random

from ..damage import drop_words
from ..document import Document, Sentence

_REWORDED = 0.7  # of the repeats


@dataclass(frozen=True)
class Drill:
    """`row` indexes the sentences that a network reads for it. `faults` are where detectors should
    fire: the detector, the first sentence and the one after the last."""

    document: Document
    row: list[int]
    faults: list[tuple[str, int, int]] = field(default_factory=list)


def make_drills(passage: Document, strangers: Sequence[Document], rng: Random) -> Iterator[Drill]:
    """The passage as written comes first. Rows count its sentences, then the two strangers'."""
    size, starts = len(passage), passage.paragraph_starts
    pool = [sentence for text in (passage, *strangers) for sentence in text.sentences]
    own, second = list(range(size)), size + len(strangers[0])
    foreign, third = list(range(size, second)), list(range(second, len(pool)))

    def drill(row: list[int], opens: set[int], *faults: tuple[str, int, int]) -> Drill:
        paragraphs = frozenset(start for start in {0, *opens} if start < len(row))
        return Drill(Document(tuple(pool[i] for i in row), paragraphs), row, list(faults))

    def insert(run: list[int], place: int, opens: set[int], *faults: tuple[str, int, int]) -> Drill:
        shifted = {start + len(run) * (start > place) for start in starts}
        return drill(own[:place] + run + own[place:], shifted | opens, *faults)

    yield drill(own, set(starts))
    for stands_apart in (False, rng.random() < 0.4):
        place = rng.randrange(stands_apart, size + 1 - stands_apart)
        opens = {place, place + 1} if stands_apart else set()
        yield insert([rng.choice(foreign + third)], place, opens, ("sentence", place, place + 1))

    cut = rng.randrange(1, size)
    kept = {start for start in starts if start < cut}
    if cut >= 2 or size == 2:
        yield drill(own[:cut] + foreign[: max(size - cut, 2)], kept, ("gap", cut, cut + 1))

    # A paragraph may change the subject. It is off topic only if the old one then goes on.
    run, place = foreign[: rng.randint(2, 5)], rng.choice(sorted(starts - {0}) or [cut])
    yield insert(run, place, {place, place + len(run)}, ("run", place, place + len(run)))
    for rest in (third, third[: rng.randint(0, 3)]):
        yield drill(own[:cut] + run + rest, kept | {cut, cut + len(run)})
    if cut not in starts:
        yield insert(run[:2], cut, set(), ("run", cut, cut + 2))

    source, target = rng.sample(own, 2)
    moved = own.copy()
    moved.insert(target, moved.pop(source))
    places = [target, source] if abs(source - target) == 1 else [target]
    yield drill(moved, set(starts), *(("move", place, place + 1) for place in places))

    place = rng.choice([source + 1, rng.randint(source + 1, size)])
    repeated = insert([source], place, set(), ("repeat", place, place + 1))
    sentences = list(repeated.document.sentences)
    if rng.random() < _REWORDED:
        sentences[rng.choice([source, place])] = _reword(pool[source], rng.choice(pool), rng)
    yield replace(repeated, document=replace(repeated.document, sentences=tuple(sentences)))


def _reword(sentence: Sentence, donor: Sentence, rng: Random) -> Sentence:
    """With a few words fewer, and perhaps a new one."""
    spaced = Sentence(" ".join(sentence.words), sentence.words)
    words = list(drop_words(spaced, rng).words)
    if len(words) >= 6 and donor.words and rng.random() < 0.5:
        words[rng.randrange(len(words))] = rng.choice(donor.words)
    return Sentence(" ".join(words), tuple(words))
