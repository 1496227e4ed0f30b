"""Ways to spoil a run of sentences, for training, evaluation and calibration alike.

Each takes the run, its document's sentences and the number of sentences in the batch. It returns
indices that differ from the run's, or None where the batch offers no material.
"""

from collections.abc import Callable
from math import factorial
from random import Random

from .document import Sentence
from .text.scripts import split_words

Damage = Callable[[range, range, int, Random], list[int] | None]
_BESIDE = 16  # sentences


def permutations(run: range, count: int, rng: Random) -> list[list[int]]:
    """`count` distinct orders other than the run's own, or all that there are."""
    count = min(count, factorial(min(len(run), 20)) - 1)
    found = {tuple(run): None}
    while len(found) <= count:
        found[tuple(rng.sample(run, len(run)))] = None
    return [list(order) for order in found][1:]


def shuffle(run: range, document: range, total: int, rng: Random) -> list[int]:
    return permutations(run, 1, rng)[0]


def swap(run: range, document: range, total: int, rng: Random) -> list[int]:
    """Two neighbours change places."""
    row, place = list(run), rng.randrange(len(run) - 1)
    row[place], row[place + 1] = row[place + 1], row[place]
    return row


def move(run: range, document: range, total: int, rng: Random) -> list[int]:
    """One sentence goes to another place."""
    row = list(run)
    source, target = rng.sample(range(len(run)), 2)
    row.insert(target, row.pop(source))
    return row


def stray(run: range, document: range, total: int, rng: Random) -> list[int] | None:
    """One sentence gives way to one from elsewhere in its document."""
    return _replace_one(run, pick_outside(run, document, rng), rng)


def intruder(run: range, document: range, total: int, rng: Random) -> list[int] | None:
    """One sentence gives way to one from another document."""
    return _replace_one(run, pick_outside(document, range(total), rng), rng)


def repeat(run: range, document: range, total: int, rng: Random) -> list[int]:
    """One sentence gives way to a copy of the one before it."""
    row, place = list(run), rng.randrange(1, len(run))
    row[place] = row[place - 1]
    return row


def echo(run: range, document: range, total: int, rng: Random) -> list[int]:
    """One sentence gives way to a copy of any before it."""
    row, place = list(run), rng.randrange(1, len(run))
    row[place] = row[rng.randrange(place)]
    return row


def rotate(run: range, document: range, total: int, rng: Random) -> list[int]:
    """The run opens in its middle, and its start comes last."""
    place = rng.randrange(1, len(run))
    return [*run[place:], *run[:place]]


def skip(run: range, document: range, total: int, rng: Random) -> list[int] | None:
    """The run leaps over a part of its document."""
    place = rng.randrange(1, len(run))
    before, after = run.start - document.start, document.stop - run.stop
    if not before + after:
        return None
    leap = rng.randint(1, before + after)
    if leap <= after:
        return [*run[:place], *(i + leap for i in run[place:])]
    return [*(i - leap + after for i in run[:place]), *run[place:]]


def extract(run: range, document: range, total: int, rng: Random) -> list[int] | None:
    """Sentences from all over the document, in their order, as a summariser would pick them."""
    row = sorted(rng.sample(document, len(run)))
    return row if row[-1] - row[0] >= len(run) else None


def neighbour(run: range, document: range, total: int, rng: Random) -> list[int] | None:
    """An intruder from the texts beside its own, which a batch can choose to be alike."""
    return _replace_one(run, pick_beside(document, total, rng), rng)


def splice(run: range, document: range, total: int, rng: Random) -> list[int] | None:
    """The run goes on as such a text does."""
    start, place = pick_beside(document, total, rng), rng.randrange(1, len(run))
    if start is None:
        return None
    rest = range(start, start + len(run) - place)
    return [*run[:place], *rest] if rest.stop <= total and rest[-1] not in document else None


def drop_words(sentence: Sentence, rng: Random) -> Sentence:
    """A copy that lacks up to a quarter of the words."""
    words = split_words(sentence.text)
    dropped = rng.sample(range(len(words)), rng.randint(0, (len(words) + 1) // 4))
    kept = [word for i, word in enumerate(words) if i not in dropped]
    return Sentence("".join(kept).rstrip(), tuple(word.rstrip() for word in kept))


def pick_outside(inner: range, outer: range, rng: Random) -> int | None:
    """An index of `outer` that is not in `inner`, if there is one."""
    if len(outer) == len(inner):
        return None
    index = outer.start + rng.randrange(len(outer) - len(inner))
    return index if index < inner.start else index + len(inner)


def pick_beside(document: range, total: int, rng: Random) -> int | None:
    around = range(max(document.start - _BESIDE, 0), min(document.stop + _BESIDE, total))
    return pick_outside(document, around, rng)


def _replace_one(run: range, replacement: int | None, rng: Random) -> list[int] | None:
    if replacement is None:
        return None
    row = list(run)
    row[rng.randrange(len(run))] = replacement
    return row


DAMAGES: dict[str, Damage] = {
    damage.__name__: damage
    for damage in (
        *(shuffle, swap, move, rotate, skip, extract),
        *(stray, neighbour, intruder, splice, repeat, echo),
    )
}
