"""Passages: runs of clean, consecutive sentences, the unit that models train on."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from ..text.blocks import read_layout
from ..text.characters import visible
from ..text.sentences import boundaries_by_rule, cut_sentences

_MOST_WORDS = 120
_LEAST_LETTERS = 0.6
_BOILERPLATE_CHARACTERS = 60


@dataclass(frozen=True)
class SourceSentence:
    """A sentence on its way into a corpus. `words` and `labels` come from a treebank."""

    text: str
    opens_paragraph: bool
    words: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    heads: tuple[int, ...] = ()  # indices into `words`


@dataclass(frozen=True)
class Passage:
    corpus: str
    document: str
    sentences: list[SourceSentence]
    cats: dict[str, float]
    grid: list[dict[str, Any]] | None = None  # a published one, in place of text

    @property
    def size(self) -> int:
        return sum(sentence.text.count(" ") + 1 for sentence in self.sentences)


def split_text(text: str) -> list[SourceSentence]:
    """Split by the component's own rules, so that training sees what scoring sees."""
    layout = read_layout(text)
    return [
        SourceSentence(visible(layout.masked[found.start : found.end]), found.opens_paragraph)
        for found in cut_sentences(layout, boundaries_by_rule(layout))
    ]


def clean_runs(
    sentences: Iterable[SourceSentence], seen: set[int]
) -> Iterator[list[SourceSentence]]:
    """Break a document at debris and at long sentences met before, which joins no false pair.

    Dropping repeats removes boilerplate, and keeps a reposted text out of a second split.
    """
    run: list[SourceSentence] = []
    for sentence in sentences:
        text = sentence.text
        is_repeat = len(text) >= _BOILERPLATE_CHARACTERS and hash(text) in seen
        seen.add(hash(text))
        is_prose = sum(map(str.isalpha, text)) >= _LEAST_LETTERS * len(text) or len(text) < 12
        if is_prose and not is_repeat and text.count(" ") < _MOST_WORDS:
            run.append(sentence)
        else:
            yield run
            run = []
    yield run


def cut_evenly(run: list[SourceSentence], most: int) -> list[list[SourceSentence]]:
    """Cut into the fewest pieces of at most `most` sentences; 0 leaves the run whole."""
    count = -(-len(run) // most) if most else 1
    edges = [len(run) * i // max(count, 1) for i in range(count + 1)]
    return [run[start:end] for start, end in pairwise(edges)]


def cut_at_paragraphs(run: list[SourceSentence], most: int) -> list[list[SourceSentence]]:
    """Cut into pieces of whole paragraphs. Only a paragraph of over `most` sentences is divided."""
    starts = [i for i, sentence in enumerate(run) if i == 0 or sentence.opens_paragraph]
    pieces: list[list[SourceSentence]] = []
    for start, end in pairwise([*starts, len(run)]):
        if pieces and not 0 < most < len(pieces[-1]) + end - start:
            pieces[-1] += run[start:end]
        else:
            pieces.append(run[start:end])
    return [part for piece in pieces for part in cut_evenly(piece, most)]
