"""A text with its sentences moved, and all else where it was."""

from collections.abc import Sequence

Offsets = Sequence[tuple[int, int]]


def with_order(text: str, offsets: Offsets, order: Sequence[int]) -> str:
    parts, done = [], 0
    for (start, end), index in zip(offsets, order, strict=True):
        parts += [text[done:start], text[slice(*offsets[index])]]
        done = end
    return "".join([*parts, text[done:]])


def with_sentence(text: str, offsets: Offsets, sentence: str, position: int) -> str:
    """At a paragraph break, the new sentence ends the earlier paragraph."""
    if not offsets:
        return f"{text.rstrip()}\n\n{sentence}".lstrip("\n")
    place = offsets[position - 1][1] if position else offsets[0][0]
    return text[:place] + (f" {sentence}" if position else f"{sentence} ") + text[place:]
