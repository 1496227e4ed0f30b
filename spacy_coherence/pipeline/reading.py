"""From a Doc to the Document that a network reads. The Doc is never changed."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import compress, pairwise
from operator import add

import numpy as np
from spacy.tokens import Doc

from ..document import Document, Sentence
from ..orders import Indices
from ..text.blocks import Block, Layout, read_layout
from ..text.characters import HIDDEN, has_words, visible
from ..text.sentences import boundaries_by_rule, cut_sentences
from .mentions import GRID, NO_TEXT, find_mentions, read_grid

OPENING = "opening"  # the key in `doc.user_data` that tells whether a passage opens its document
_visible_word = lru_cache(maxsize=2**16)(visible)


@dataclass(frozen=True)
class Reading:
    document: Document
    offsets: list[tuple[int, int]]  # each sentence's first and last token, in characters
    masked: str = ""  # the text, with its markers hidden
    words: Sequence[str] = ()  # for each token, what a model sees of it
    tokens: Sequence[slice] = ()  # of each sentence
    missing: tuple[str, ...] = ()  # the annotations that were needed, and that the Doc lacks

    @property
    def prose_share(self) -> float:
        """Of the text's characters."""
        prose = sum(len(sentence.text) + 1 for sentence in self.document.sentences)
        return prose / len(visible(self.masked)) if has_words(self.masked) else 1.0

    @cached_property
    def sections(self) -> frozenset[int]:
        """The sentences that follow a heading, or other lines that were passed over."""
        between = (self.masked[end:start] for (_, end), (start, _) in pairwise(self.offsets))
        return frozenset(
            i for i, text in enumerate(between, start=1) if has_words(text.rpartition("\n")[0])
        )

    def word_tokens(self) -> list[list[int]]:
        """For each sentence, the index of each word's token."""
        return [[i for i in range(t.start, t.stop) if self.words[i]] for t in self.tokens]


def read_doc(
    doc: Doc,
    *,
    given: bool,
    gold: bool = False,
    needs: Collection[str] = (),
    cuts: list[int] | None = None,
) -> Reading:
    """`given` takes the host's sentences one for one. `gold` adds labels and the rating.

    `needs` are the annotations that the model reads: DEP for labels, and POS for mentions.
    `cuts` are the offsets of sentences, to take in place of the host's and the rules'.
    """
    if gold and GRID in doc.user_data:
        if "POS" not in needs:
            raise ValueError(NO_TEXT)
        return Reading(read_grid(doc.user_data[GRID]), [])
    columns = doc.to_array(["IDX", "LENGTH", "SENT_START", "DEP"])
    starts, lengths, is_start = columns[:, :3].astype(np.int64).T
    ends = starts + lengths
    layout = read_layout(_text_of(doc))
    boundaries = starts[1:][is_start[1:] == 1].tolist()
    if cuts is not None:
        blocks = (_given_sentences if given else cut_sentences)(layout, cuts)
    elif not given:
        blocks = cut_sentences(layout, _merge_boundaries(layout, boundaries, is_start, ends))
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
    if (gold or "DEP" in needs) and doc.has_annotation("DEP", require_complete=True):
        names = {key: doc.vocab.strings[key] for key in set(columns[:, 3].tolist())}
        labels = [names[key] for key in columns[:, 3].tolist()]
    mentions = find_mentions(doc, (t for _, t in found)) if "POS" in needs else [()] * len(found)
    sentences = tuple(
        Sentence(
            visible(masked[block.start : block.end]),
            tuple(filter(None, words[tokens])),
            tuple(compress(labels[tokens], words[tokens])),
            own,
        )
        for (block, tokens), own in zip(found, mentions, strict=True)
    )
    document = Document(
        sentences,
        paragraph_starts=frozenset(
            i for i, (block, _) in enumerate(found) if block.opens_paragraph
        ),
        rating=max(doc.cats, key=doc.cats.__getitem__) if gold and doc.cats else None,
        is_opening=gold and bool(doc.user_data.get(OPENING)),
    )
    offsets = [(int(starts[t.start]), int(ends[t.stop - 1])) for _, t in found]
    missing = tuple(
        name
        for name in sorted(needs)
        if len(document) >= 2 and not (labels if name == "DEP" else doc.has_annotation(name))
    )
    return Reading(document, offsets, masked, words, [tokens for _, tokens in found], missing)


def _text_of(doc: Doc) -> str:
    """`doc.text`, several times as fast, as it makes no Token."""
    strings = doc.vocab.strings
    orths, spaces = doc.to_array(["ORTH", "SPACY"]).T.tolist()
    words = map(strings.__getitem__, orths)
    return "".join(map(add, words, map(" ".__mul__, spaces)))


def _merge_boundaries(
    layout: Layout, hosts: list[int], is_start: Indices, ends: Indices
) -> list[int]:
    """Rules decide where the host left the question open, and beside markup, which misleads it."""
    masked = layout.masked
    if is_start.all() and HIDDEN not in masked:
        return hosts

    def is_marked_up(cut: int) -> bool:
        return HIDDEN in masked[max(cut - 2, 0) : cut + 2]

    cuts = boundaries_by_rule(layout)
    is_open = is_start[ends.searchsorted(cuts, side="right")] == 0
    ours = (cut for cut, open_ in zip(cuts, is_open, strict=True) if open_ or is_marked_up(cut))
    kept = (cut for cut in hosts if masked[cut - 1].isspace() or not is_marked_up(cut))
    return sorted({*ours, *kept})


def _given_sentences(layout: Layout, boundaries: list[int]) -> Iterator[Block]:
    openings = [block.start for block in layout.blocks if block.opens_paragraph]
    opening_sentences = set(np.searchsorted(boundaries, openings, side="right").tolist())
    for i, (start, end) in enumerate(pairwise([0, *boundaries, len(layout.masked)])):
        if layout.masked[start:end].strip():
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
