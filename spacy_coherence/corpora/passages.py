"""Passages: runs of clean, consecutive sentences, the unit that models train on."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from ..text.blocks import read_layout
from ..text.characters import visible
from ..text.scripts import count_letters, count_words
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
    category: str | None = None
    is_opening: bool = False  # of its document

    @property
    def size(self) -> int:
        return sum(count_words(sentence.text) for sentence in self.sentences)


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
        is_prose = count_letters(text) >= _LEAST_LETTERS * len(text) or len(text) < 12
        if is_prose and not is_repeat and count_words(text) <= _MOST_WORDS:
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
    pieces: list[list[SourceSentence]] = []
    for paragraph in paragraphs_of(run):
        if pieces and not 0 < most < len(pieces[-1]) + len(paragraph):
            pieces[-1] += paragraph
        else:
            pieces.append(paragraph)
    return [part for piece in pieces for part in cut_evenly(piece, most)]


def cut_to_length(run: list[SourceSentence], least: int, most: int) -> list[list[SourceSentence]]:
    """Each piece opens a paragraph and takes more until it has `least` sentences, or runs out.

    A piece ends at `most` sentences, and the rest of that paragraph is left out.
    """
    pieces: list[list[SourceSentence]] = []
    for paragraph in paragraphs_of(run):
        if pieces and len(pieces[-1]) < least:
            pieces[-1] += paragraph
        else:
            pieces.append(paragraph)
    return [piece[: most or None] for piece in pieces]


def paragraphs_of(run: list[SourceSentence]) -> list[list[SourceSentence]]:
    starts = [i for i, sentence in enumerate(run) if i == 0 or sentence.opens_paragraph]
    return [run[start:end] for start, end in pairwise([*starts, len(run)])]


@dataclass(frozen=True)
class Cutting:
    """The lengths of passages, in sentences, and where they may end. 0 sets no limit."""

    least: int
    most: int
    whole_paragraphs: bool
    single_paragraphs: bool

    def __post_init__(self) -> None:
        if 0 < self.most < max(self.least, 2):
            raise ValueError(
                f"A passage has {max(self.least, 2)} sentences at least: raise --max-sentences."
            )

    def __call__(self, run: list[SourceSentence]) -> list[list[SourceSentence]]:
        if self.single_paragraphs:
            pieces = paragraphs_of(run)
        elif self.whole_paragraphs:
            pieces = cut_at_paragraphs(run, self.most)
        elif self.least:
            pieces = cut_to_length(run, self.least, self.most)
        else:
            pieces = cut_evenly(run, self.most)
        return [piece for piece in pieces if self.least <= len(piece) <= (self.most or len(piece))]
