"""Sentences as offsets: a layout's blocks, cut at boundaries."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise

from .blocks import Block, Layout
from .boundaries import find_boundaries
from .characters import has_words


def boundaries_by_rule(layout: Layout) -> list[int]:
    return [cut for b in layout.blocks for cut in find_boundaries(layout.masked, b.start, b.end)]


def cut_sentences(layout: Layout, boundaries: Sequence[int]) -> Iterator[Block]:
    """Cut at the given sorted offsets. Stretches with no word are left out."""
    for block in layout.blocks:
        first = bisect_right(boundaries, block.start)
        cuts = boundaries[first : bisect_left(boundaries, block.end)]
        opens = block.opens_paragraph
        for start, end in pairwise([block.start, *cuts, block.end]):
            if has_words(layout.masked[start:end]):
                yield Block(start, end, opens)
                opens = False
