"""From the changes of subject between sentences to Spans that tile a Doc."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np
from spacy.tokens import Doc, Span

from ..advice.tiling import choose_cuts, only_peaks
from ..tasks.statistics import Floats
from .reading import Reading

# What a cut is worth, in log-odds: added to the model's between sentences, and alone elsewhere.
_AT_PARAGRAPH = 2.0
_AT_SECTION = 4.0
_AROUND_PROSE = -5.0
_IN_SHORT_PARAGRAPH = -6.0
_AT_LINE, _AT_WORD, _AT_TOKEN = -100.0, -200.0, -300.0
# Single lines, perhaps underlined, that stand right above a sentence.
_HEADINGS = re.compile(r"(?:^|(?<=\n\n)|(?<=\n\r\n))(?:[^\n]{1,200}\n(?:[=-]+\r?\n)?\s*){1,3}\Z")
_HEADING_CHARACTERS = 800


def cut_segments(
    doc: Doc,
    reading: Reading,
    changes: Floats,
    least: int,
    most: int,
    length: Callable[[str], int],
) -> list[Span]:
    """`changes` are the log-odds that the subject changes at each sentence but the first."""
    text, overhead = doc.text, length("")  # such as a tokenizer's start and end
    offsets = np.append(doc.to_array("IDX").astype(np.int64), len(text))

    def measure(start: int, stop: int) -> int:
        return length(text[offsets[start] : offsets[stop]])

    worths = np.full(len(offsets), _AT_TOKEN)
    for i, offset in enumerate(offsets[1:-1].tolist(), start=1):
        if text[offset - 1].isspace() and not text[offset].isspace():
            worths[i] = _AT_LINE if "\n" in doc[i - 1].text else _AT_WORD
    changes, paragraphs = only_peaks(changes), reading.document.paragraphs()
    for run in paragraphs if len(paragraphs) > 1 else ():
        if length(text[reading.offsets[run[0]][0] : reading.offsets[run[-1]][1]]) <= most:
            changes[run[0] : run[-1]] += _IN_SHORT_PARAGRAPH
    for offset, worth in _cuts_between_sentences(text, reading, changes):
        worths[offsets.searchsorted(offset)] = worth

    def units(start: int, stop: int, room: int, floor: float = _AT_LINE) -> Iterator[int]:
        """Cuts finer than sentences are offered only where those are too long."""
        inner = start + 1 + np.flatnonzero(worths[start + 1 : stop] > floor)
        for first, end in pairwise([start, *inner.tolist(), stop]):
            if end - first > 1 and measure(first, end) > room:
                yield from units(first, end, room, floor + _AT_LINE)
            else:
                yield first

    def tile(start: int, stop: int, room: int) -> Iterator[Span]:
        edges = [*units(start, stop, room), stop]
        sizes = np.array([measure(*unit) - overhead for unit in pairwise(edges)], dtype=np.float64)
        cuts = choose_cuts(sizes, worths[edges[:-1]], least - overhead, room - overhead)
        for first, end in pairwise([*(edges[cut] for cut in cuts), stop]):
            # The parts of a text may measure less than the whole.
            if end - first > 1 and measure(first, end) > most:
                yield from tile(first, end, room * 3 // 4 - 1)
            else:
                yield doc[first:end]

    return list(tile(0, len(doc), most)) if len(doc) else []


def _cuts_between_sentences(
    text: str, reading: Reading, changes: Floats
) -> Iterator[tuple[int, float]]:
    """Offsets, such that a marker and a heading stay with the sentence after them."""
    for i, ((_, end), (start, _)) in enumerate(pairwise(reading.offsets), start=1):
        between = text[end:start]
        if "\n" in between:
            first, last = between.index("\n") + 1, between.rindex("\n") + 1
            above = between[first:last]
            heading = _HEADINGS.search(above, max(0, len(above) - _HEADING_CHARACTERS))
            yield _skip_space(text, end + first), _AROUND_PROSE
            cut = first + heading.start() if heading else last
        else:
            cut = space.end() if (space := re.search(r"\s", between)) else len(between)
        worth = changes[i - 1] + _AT_PARAGRAPH * (i in reading.document.paragraph_starts)
        yield _skip_space(text, end + cut), worth + _AT_SECTION * (i in reading.sections)


def _skip_space(text: str, offset: int) -> int:
    while offset < len(text) and text[offset].isspace():
        offset += 1
    return offset
