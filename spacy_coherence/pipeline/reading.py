"""From a Doc to the Document that a network reads. The Doc is never changed."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

import numpy as np
from spacy.tokens import Doc

from ..document import Document, Sentence
from ..orders import Indices
from ..text.blocks import Block, Layout, read_layout
from ..text.characters import visible
from ..text.sentences import boundaries_by_rule, cut_sentences

_visible_word = lru_cache(maxsize=2**16)(visible)


@dataclass(frozen=True)
class Reading:
    document: Document
    offsets: list[tuple[int, int]]  # each sentence's first and last token, in characters


def read_doc(doc: Doc, *, given: bool, gold: bool = False) -> Reading:
    """`given` takes the host's sentences one for one. `gold` adds labels and the rating."""
    columns = doc.to_array(["IDX", "LENGTH", "SENT_START", "DEP"])
    starts, lengths, is_start = columns[:, :3].astype(np.int64).T
    ends = starts + lengths
    layout = read_layout(_text_of(doc))
    boundaries = starts[1:][is_start[1:] == 1].tolist()
    if not given:
        # Rules decide wherever the host left the question open, as `Doc.from_docs` may in part.
        if not is_start.all():
            cuts = np.array(boundaries_by_rule(layout), dtype=np.int64)
            is_open = is_start[ends.searchsorted(cuts, side="right")] == 0
            boundaries = sorted([*boundaries, *cuts[is_open].tolist()])
        blocks = cut_sentences(layout, boundaries)
    elif not doc.has_annotation("SENT_START"):
        raise ValueError(
            'sentences="given" needs sentence boundaries, and this Doc has none. Add a parser, '
            'senter or sentencizer before the component, or use sentences="auto".'
        )
    else:
        blocks = _given_sentences(layout, boundaries)
    found = list(_align(blocks, layout.masked, starts, ends))

    masked = layout.masked
    words = [
        _visible_word(masked[a:b]) for a, b in zip(starts.tolist(), ends.tolist(), strict=True)
    ]
    labels = []
    if gold and doc.has_annotation("DEP", require_complete=True):
        names = {key: doc.vocab.strings[key] for key in set(columns[:, 3].tolist())}
        labels = [names[key] for key in columns[:, 3].tolist()]
    sentences = tuple(
        Sentence(
            visible(masked[block.start : block.end]),
            tuple(filter(None, words[tokens])),
            tuple(
                label for label, word in zip(labels[tokens], words[tokens], strict=False) if word
            ),
        )
        for block, tokens in found
    )
    document = Document(
        sentences,
        paragraph_starts=frozenset(
            i for i, (block, _) in enumerate(found) if block.opens_paragraph
        ),
        rating=max(doc.cats, key=doc.cats.__getitem__) if gold and doc.cats else None,
    )
    return Reading(document, [(int(starts[t.start]), int(ends[t.stop - 1])) for _, t in found])


def _text_of(doc: Doc) -> str:
    """`doc.text`, several times as fast, as it makes no Token."""
    strings = doc.vocab.strings
    rows = doc.to_array(["ORTH", "SPACY"]).tolist()
    return "".join([strings[orth] + " " * space for orth, space in rows])


def _given_sentences(layout: Layout, boundaries: list[int]) -> Iterator[Block]:
    openings = [block.start for block in layout.blocks if block.opens_paragraph]
    opening_sentences = set(np.searchsorted(boundaries, openings, side="right").tolist())
    for i, (start, end) in enumerate(pairwise([0, *boundaries, len(layout.masked)])):
        if start < end:
            yield Block(start, end, i in opening_sentences)


def _align(
    blocks: Iterator[Block], masked: str, starts: Indices, ends: Indices
) -> Iterator[tuple[Block, slice]]:
    """Trim each sentence and find its tokens. One with no token of its own joins the one before."""
    last: tuple[Block, slice] | None = None
    for block in blocks:
        text = masked[block.start : block.end]
        if trimmed := text.strip():
            start = block.start + len(text) - len(text.lstrip())
            block = replace(block, start=start, end=start + len(trimmed))
        first = max(int(ends.searchsorted(block.start, side="right")), last[1].stop if last else 0)
        stop = int(starts.searchsorted(block.end))
        if last and first >= stop:
            last = replace(last[0], end=block.end), last[1]
            continue
        if last:
            yield last
        last = block, slice(first, stop)
    if last:
        yield last
