"""Ways to spoil the wording of one sentence. Each takes its words, and those of another."""

import re
from random import Random

from .document import Sentence

Words = list[str]

_WORDS_PER_FAULT = 12
_SHORT = 4  # letters: most such words are function words
_ENDING = re.compile(r"(?<=\w{3})(s|ed|ing)$")


def _place(words: Words, rng: Random, *, short: bool) -> int:
    fitting = [i for i, word in enumerate(words) if (len(word) <= _SHORT) == short]
    return rng.choice(fitting or range(len(words)))


def _drop(words: Words, donor: Words, rng: Random) -> Words:
    place = _place(words, rng, short=rng.random() < 0.7)
    return words[:place] + words[place + 1 :] or words


def _transpose(words: Words, donor: Words, rng: Random) -> Words:
    place = rng.randrange(max(len(words) - 1, 1))
    return words[:place] + words[place : place + 2][::-1] + words[place + 2 :]


def _replace(words: Words, donor: Words, rng: Random) -> Words:
    short = rng.random() < 0.5
    place = _place(words, rng, short=short)
    return [*words[:place], donor[_place(donor, rng, short=short)], *words[place + 1 :]]


def _insert(words: Words, donor: Words, rng: Random) -> Words:
    place = rng.randrange(len(words))
    return [*words[:place], donor[_place(donor, rng, short=True)], *words[place:]]


def _inflect(words: Words, donor: Words, rng: Random) -> Words:
    inflected = [i for i, word in enumerate(words) if _ENDING.search(word)]
    if not inflected:
        return _replace(words, donor, rng)
    place = rng.choice(inflected)
    return [*words[:place], _ENDING.sub("", words[place]), *words[place + 1 :]]


def _splice(words: Words, donor: Words, rng: Random) -> Words:
    """It ends as another sentence does."""
    return words[: rng.randint(len(words) // 3, len(words))] + donor[rng.randrange(len(donor)) :]


def _loop(words: Words, donor: Words, rng: Random) -> Words:
    start = rng.randrange(len(words))
    place = rng.randint(start + 1, len(words))
    return words[:place] + words[start : start + rng.randint(2, 6)] + words[place:]


def _break_off(words: Words, donor: Words, rng: Random) -> Words:
    return words[: rng.randint(len(words) // 3 + 1, max(len(words) - 1, 1))]


_SLIPS = (_drop, _transpose, _replace, _replace, _insert, _inflect)
_BREAKS = (_splice, _splice, _loop, _break_off)


def garble(sentence: Sentence, donor: Sentence, rng: Random) -> Sentence | None:
    """None if it is too short to spoil. Full stops are left out, as they would give it away."""
    words, other = (s.text.rstrip(". ").split() for s in (sentence, donor))
    if len(words) < 3 or not other:
        return None
    if rng.random() < 0.3:
        spoilt = rng.choice(_BREAKS)(words, other, rng)
    else:
        spoilt = words
        for _ in range(rng.randint(1, 2 + len(words) // _WORDS_PER_FAULT)):
            spoilt = rng.choice(_SLIPS)(spoilt, other, rng)
    return None if spoilt == words else Sentence(" ".join(spoilt), tuple(spoilt))
