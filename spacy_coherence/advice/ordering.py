"""A better order for a text's sentences, and the best place for a new one."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ..document import Document
from ..orders import END, START, Indices
from ..tasks.base import beats
from ..tasks.statistics import Floats
from .judge import Judge

_WHOLE_UP_TO = 16  # sentences
_LONGEST_PIECE = 32
_EXACT_UP_TO = 12
_BEAM = 200
_PLACES_TRIED = 50


def search_orders(links: Floats, opening: Floats, closing: Floats, beam: int | None) -> Indices:
    """For each last sentence, the order whose links, opening and closing sum highest. Best first.

    Of the rows that hold the same sentences and end alike only the best lives on, so without a
    `beam` this is Held and Karp's exact search.
    """
    size = len(links)
    rows, totals = np.zeros((1, 0), dtype=np.int64), np.zeros(1)
    free, bits = np.ones((1, size), dtype=bool), 1 << np.arange(size)
    for step in range(size):
        gains = links[rows[:, -1]] if step else opening
        parents, added = np.nonzero(free)
        totals = (totals[:, None] + gains + (step == size - 1) * closing)[parents, added]
        states = ((free @ bits)[parents] - bits[added]) * size + added
        ranked = np.argsort(-totals, kind="stable")
        kept = ranked[np.sort(np.unique(states[ranked], return_index=True)[1])][:beam]
        rows, totals = np.column_stack([rows[parents[kept]], added[kept]]), totals[kept]
        free = free[parents[kept]]
        free[np.arange(len(kept)), added[kept]] = False
    return rows[np.isfinite(totals)]


def reorder(judge: Judge, document: Document, *, keep_first: bool) -> list[int]:
    """Pairs find the candidates, and the whole score chooses. It must rise, or nothing moves."""
    pieces = [piece for piece in _pieces(document) if len(piece) - keep_first >= 2]
    versions = {p: [list(p), *_search_piece(judge, p, document, keep_first)] for p in pieces}
    scores = iter(judge.raw_scores((document.part(p), row) for p in pieces for row in versions[p]))
    order = list(range(len(document)))
    for piece, rows in versions.items():
        own = np.fromiter(scores, np.float64, len(rows))
        if beats(own.max(), own[0]):
            order[piece.start : piece.stop] = rows[own.argmax()]
    before, after = judge.raw_scores((document, row) for row in (sorted(order), order))
    return order if beats(after, before) else sorted(order)


def _pieces(document: Document) -> Iterator[range]:
    if len(document) <= _WHOLE_UP_TO:
        yield range(len(document))
        return
    for paragraph in document.paragraphs():
        count = -(-len(paragraph) // _LONGEST_PIECE)
        edges = (len(paragraph) * i // count for i in range(count + 1))
        yield from (paragraph[start:stop] for start, stop in pairwise(edges))


def _search_piece(
    judge: Judge, piece: range, document: Document, keep_first: bool
) -> list[list[int]]:
    size, each = len(piece), np.array(piece)
    links = judge.links(each.repeat(size), np.tile(each, size)).reshape(size, size)
    opening, closing = np.zeros(size), np.zeros(size)
    if judge.network.scorer.has_markers and size == len(document):
        opening = judge.links(np.full(size, START), each)
        closing = judge.links(each, np.full(size, END))
    if keep_first:
        opening[1:] = -np.inf
    beam = None if size <= _EXACT_UP_TO else _BEAM
    return [[piece[i] for i in row] for row in search_orders(links, opening, closing, beam)]


def best_position(judge: Judge, document: Document) -> int:
    """Of the sentence that the judge read after the document's own."""
    size = new = len(document)
    places = np.arange(size + 1)
    if size > _PLACES_TRIED and judge.network.scorer.has_pairs:
        each, gains = places[:-1], np.zeros(size + 1)
        gains[1:] += judge.links(each, np.full(size, new))
        gains[:-1] += judge.links(np.full(size, new), each)
        gains[1:-1] -= judge.links(each[:-1], each[1:])
        places = np.argsort(-gains)[:_PLACES_TRIED]
    rows = ((document, [*range(place), new, *range(place, size)]) for place in places)
    return int(places[judge.raw_scores(rows).argmax()])
