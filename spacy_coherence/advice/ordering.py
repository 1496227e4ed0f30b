"""A better order for a text's sentences, and the best place for a new one."""

from collections.abc import Iterable, Iterator
from itertools import pairwise, takewhile

import numpy as np

from ..document import Document
from ..orders import END, START, Floats, Indices, positions_of
from ..tasks.base import beats
from .judge import Judge

_WHOLE_UP_TO = 16  # sentences
_LONGEST_PIECE = 32
_EXACT_UP_TO = 12
_BEAM = 600
_ALIKE = 6
_ORDERS_TRIED = 8
_SHARPNESS = 2  # at 1 the vote hedges so much that it seldom restores an order whole
_PLACES_TRIED = 50


def search_orders(
    links: Floats, opening: Floats, closing: Floats, beam: int | None
) -> tuple[Indices, Floats]:
    """For each last sentence, the orders whose links, opening and closing sum highest. Best first.

    Of the rows that hold the same sentences and end alike only the best few live on, so without a
    `beam` this is Held and Karp's exact search. It also returns the sums.
    """
    size = len(links)
    rows, totals = np.zeros((1, 0), dtype=np.int64), np.zeros(1)
    free, bits = np.ones((1, size), dtype=bool), 1 << np.arange(size)
    for step in range(size):
        gains = links[rows[:, -1]] if step else opening
        parents, added = np.nonzero(free)
        totals = (totals[:, None] + gains + (step == size - 1) * closing)[parents, added]
        states = ((free @ bits)[parents] - bits[added]) * size + added
        by_state = np.lexsort((-totals, states))
        kept = by_state[positions_of(np.unique(states, return_counts=True)[1]) < _ALIKE]
        kept = kept[np.argsort(-totals[kept], kind="stable")][:beam]
        rows, totals = np.column_stack([rows[parents[kept]], added[kept]]), totals[kept]
        free = free[parents[kept]]
        free[np.arange(len(kept)), added[kept]] = False
    return rows[np.isfinite(totals)], totals[np.isfinite(totals)]


def rank_by_consensus(rows: Indices, totals: Floats) -> Indices:
    """First the order that agrees most with the likely ones on which sentence precedes which.

    One false link throws a whole run of the top order far off. The others rarely share it.
    """
    places = rows.argsort(axis=1)
    precedes = np.sign(places[:, :, None] - places[:, None, :]).reshape(len(rows), -1)
    votes = np.exp(_SHARPNESS * (totals - totals.max())) @ precedes
    return rows[np.argsort(-(precedes @ votes), kind="stable")]


def reorder(
    judge: Judge, document: Document, runs: Iterable[range], *, keep_first: bool
) -> list[int]:
    """No sentence leaves its run. Pairs find candidates, and the whole score must rise."""
    order = list(range(len(document)))
    if not (pieces := [p for p in _pieces(document, runs) if len(p) - keep_first >= 2]):
        return order
    grids = (np.indices([len(piece)] * 2).reshape(2, -1) + piece.start for piece in pieces)
    links = judge.links(*np.concatenate(list(grids), axis=1))
    tables = np.split(links, np.cumsum([len(piece) ** 2 for piece in pieces]))
    versions = {
        piece: [list(piece), *_search_piece(judge, piece, table, len(document), keep_first)]
        for piece, table in zip(pieces, tables, strict=False)
    }
    scores = iter(judge.raw_scores((document.part(p), row) for p in pieces for row in versions[p]))
    for piece, rows in versions.items():
        own = np.fromiter(scores, np.float64, len(rows))
        better = (row for row, score in zip(rows, own, strict=True) if beats(score, own[0]))
        order[piece.start : piece.stop] = next(better, rows[0])
    before, after = judge.raw_scores((document, row) for row in (sorted(order), order))
    return order if beats(after, before) else sorted(order)


def _pieces(document: Document, runs: Iterable[range]) -> Iterator[range]:
    for run in runs:
        is_short = len(document) <= _WHOLE_UP_TO
        for part in [range(len(run))] if is_short else document.part(run).paragraphs():
            count = -(-len(part) // _LONGEST_PIECE)
            edges = (part.start + len(part) * i // count for i in range(count + 1))
            yield from (run[start:stop] for start, stop in pairwise(edges))


def _search_piece(
    judge: Judge, piece: range, links: Floats, sentences: int, keep_first: bool
) -> list[list[int]]:
    """The orders to try, of those that rank above the one as written."""
    size, each = len(piece), np.array(piece)
    opening, closing = np.zeros(size), np.zeros(size)
    if judge.network.scorer.has_markers and size == sentences:
        opening = judge.links(np.full(size, START), each)
        closing = judge.links(each, np.full(size, END))
    if keep_first:
        opening[1:] = -np.inf
    beam = None if size <= _EXACT_UP_TO else _BEAM
    rows = rank_by_consensus(*search_orders(links.reshape(size, size), opening, closing, beam))
    return list(takewhile(lambda row: row != list(piece), each[rows[:_ORDERS_TRIED]].tolist()))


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
