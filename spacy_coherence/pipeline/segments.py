"""From the changes of subject between sentences to Spans that tile a Doc."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np
from spacy.tokens import Doc, Span

from ..advice.tiling import choose_cuts, only_peaks
from ..orders import Floats
from .reading import Reading

# What a cut is worth, in log-odds: added to the model's between sentences, and alone elsewhere.
_AT_PARAGRAPH = 2.0
_AT_SECTION = 4.0
_AT_HEADING, _AROUND_PROSE = 1.0, -5.0
_IN_SHORT_PARAGRAPH = -6.0
_AT_LINE, _AT_WORD, _AT_TOKEN = -100.0, -200.0, -300.0
_FENCES = ("```", "~~~")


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
    for offset, worth in _natural_cuts(text, reading, changes):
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


def _natural_cuts(text: str, reading: Reading, changes: Floats) -> Iterator[tuple[int, float]]:
    """Offsets and their worths. A marker and a heading stay with what follows them."""
    ends = [0, *(end for _, end in reading.offsets)]
    starts = [*(start for start, _ in reading.offsets), len(text)]
    for i, (end, start) in enumerate(zip(ends, starts, strict=True)):
        between = text[end:start]
        if "\n" in between or not i:
            first = end + (between.index("\n") + 1 if i else 0)
            cuts = [(first + cut, worth) for cut, worth in _block_starts(text[first:start])]
        else:
            space = re.search(r"\s+", between)
            cuts = [(end + space.end() if space else start, _AROUND_PROSE)]
        yield from cuts
        if 0 < i < len(reading.offsets):
            worth = changes[i - 1] + _AT_PARAGRAPH * (i in reading.document.paragraph_starts)
            yield cuts[-1][0], worth + _AT_SECTION * (i in reading.sections)


def _block_starts(passed_over: str) -> Iterator[tuple[int, float]]:
    """Its last line is the start of a sentence's. A line that stands alone counts as a heading."""
    lines = passed_over.split("\n")
    offset, may_open, is_fenced, is_under_heading = 0, True, False, False
    for number, (line, below) in enumerate(pairwise([*lines, ""]), start=1):
        content, is_last = line.strip(), number == len(lines)
        is_marked = content.startswith("#") or below.startswith(("==", "--"))
        if is_last or (content and not is_fenced and (may_open or content.startswith("#"))):
            stands_alone = not below.strip() and not content.startswith(_FENCES)
            if not is_under_heading:
                worth = _AT_HEADING if is_marked else _AROUND_PROSE
                yield offset + len(line) - len(line.lstrip()), worth
            is_under_heading = is_marked or stands_alone
        is_fenced ^= content.startswith(_FENCES)
        offset, may_open = offset + len(line) + 1, not content or content.startswith("#")
