"""A text with its sentences moved, and all else where it was."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ..text.characters import is_closed

Offsets = Sequence[tuple[int, int]]

_PAIRED_MARKS = (r"\*+", "`+", "~~", r"(?<!\w)_+|_+(?!\w)", r"[\[\]]", '["\u201c\u201d]')
_LINE_END = re.compile(r"[ \t]*(?:[\r\n]|\Z)")
_LONGEST_MARKER = 80


def _marker_of(text: str, start: int) -> str:
    """What stands before a sentence in its line, up to the length of any marker."""
    return re.split(r"[\r\n]", text[max(start - _LONGEST_MARKER, 0) : start])[-1]


def _item_marker(text: str, offsets: Offsets, index: int) -> str | None:
    """The bullet or number of a sentence that is a whole list item. A speaker's name is none."""
    start, end = offsets[index]
    marker, previous = _marker_of(text, start), offsets[index - 1][1] if index else 0
    is_item = marker.strip() and ":" not in marker and start - len(marker) >= previous
    return marker if is_item and _LINE_END.match(text, end) else None


def find_fences(text: str, offsets: Offsets) -> list[int]:
    """Where each run starts whose sentences can trade places: a list, or a stretch of prose."""

    def kind(index: int) -> str | None:
        sentence = text[slice(*offsets[index])]
        if any(len(re.findall(marks, sentence)) % 2 for marks in _PAIRED_MARKS):
            return None
        if marker := _item_marker(text, offsets, index):
            return f"item at depth {len(marker) - len(marker.lstrip())}"
        return "prose" if is_closed(sentence) else None

    kinds, starts = list(map(kind, range(len(offsets)))), [0]
    for i, ((_, end), (start, _)) in enumerate(pairwise(offsets), start=1):
        between = text[end : start - len(_item_marker(text, offsets, i) or "")]
        if between.strip() or kinds[i] is None or kinds[i] != kinds[i - 1]:
            starts.append(i)
    return starts


def with_order(text: str, offsets: Offsets, order: Sequence[int]) -> str:
    parts, done = [], 0
    for (start, end), index in zip(offsets, order, strict=True):
        parts += [text[done:start], text[slice(*offsets[index])]]
        done = end
    return "".join([*parts, text[done:]])


def with_sentence(text: str, offsets: Offsets, sentence: str, position: int) -> str:
    """Beside a list item it is an item too. At a paragraph break it ends the earlier paragraph."""
    if not offsets:
        return f"{text.rstrip()}\n\n{sentence}".lstrip("\n")
    neighbour = max(position - 1, 0)
    (start, end), marker = offsets[neighbour], _item_marker(text, offsets, neighbour)
    first = text[start:end] if position else sentence
    gap = f"\n{marker}" if marker else " " if is_closed(first) else "\n\n"
    place = end if position else start
    return text[:place] + (gap + sentence if position else sentence + gap) + text[place:]
