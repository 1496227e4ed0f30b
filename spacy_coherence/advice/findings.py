"""A text's faults, told as a writer would want them."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from math import tanh

from ..document import Document
from ..tasks.base import Row
from .detectors import Detectors, Fault, find_suspects
from .judge import Judge
from .links import Links

_PASSAGE = 50  # sentences, over which a gain is measured
_QUOTED_CHARACTERS = 48


@dataclass(frozen=True)
class Finding:
    """`sentence` and `move_to` count `doc._.coherence_sents`, the second in the resulting text.

    `gain` is the rise in the score if the sentence is moved, or else if it is cut.
    """

    kind: str
    sentence: int
    start_char: int
    end_char: int
    confidence: float
    message: str
    move_to: int | None = None
    gain: float | None = None


def find(
    judge: Judge,
    detectors: Detectors,
    document: Document,
    offsets: Sequence[tuple[int, int]],
    sections: Collection[int],
    min_confidence: float,
) -> list[Finding]:
    """In the text's order."""
    suspects = find_suspects(Links(document, judge.links), sections)
    likely = [f for f in detectors.faults(suspects) if _confidence(f) >= min_confidence]
    faults = list(_join_repeats(sorted(likely, key=lambda fault: fault.start)))
    return [
        Finding(
            fault.kind,
            fault.start,
            offsets[fault.start][0],
            offsets[fault.stop - 1][1],
            _confidence(fault),
            _explain(fault, document),
            fault.other if fault.kind == "misplaced" else None,
            gain,
        )
        for fault, gain in zip(faults, _gains(judge, document, faults), strict=True)
        if fault.kind != "misplaced" or (gain or 0) > 0
    ]


def _confidence(fault: Fault) -> float:
    return (1 + tanh(fault.odds / 2)) / 2


def _join_repeats(faults: Sequence[Fault]) -> Iterator[Fault]:
    """A loop, or a paragraph that was pasted twice, is one fault."""
    last = None
    for fault in faults:
        if last and last.kind == fault.kind == "repeat" and last.stop == fault.start:
            last = replace(last, stop=fault.stop, odds=max(last.odds, fault.odds))
            continue
        if last:
            yield last
        last = fault
    if last:
        yield last


def _gains(judge: Judge, document: Document, faults: Sequence[Fault]) -> list[float | None]:
    versions = [_before_and_after(document, fault) for fault in faults]
    scores = iter(judge.scores(row for rows in versions for row in rows).tolist())
    return [-next(scores) + next(scores) if rows else None for rows in versions]


def _before_and_after(document: Document, fault: Fault) -> list[Row]:
    size, own = len(document), range(fault.start, fault.stop)
    width = max(_PASSAGE, len(own) + _PASSAGE // 2)
    start = max(0, min((own.start + own.stop - width) // 2, size - width))
    around = range(start, min(start + width, size))
    mended = [i for i in around if i not in own]
    if fault.kind == "misplaced":
        mended.insert(fault.other - start, fault.start)
    if fault.kind == "weak_link" or len(mended) < 2:
        return []
    passage = document.part(around)
    return [(passage, around), (passage, mended)]


def _explain(fault: Fault, document: Document) -> str:
    count = fault.stop - fault.start
    if fault.kind == "weak_link":
        return "This sentence does not seem to follow from the one before it."
    if fault.kind == "misplaced":
        side = "after" if fault.other > fault.start else "before"
        return f"This sentence may fit better {side} {_quote(document, fault.other)}"
    if fault.kind == "repeat":
        source = _quote(document, fault.other)
        if count == 1:
            return f"This sentence repeats an earlier one: {source}"
        return f"These {count} sentences repeat earlier text, from {source}"
    subject = "This sentence seems" if count == 1 else f"These {count} sentences seem"
    if count > 1 and range(fault.start, fault.stop) in document.paragraphs():
        subject = "This paragraph seems"
    return f"{subject} to be about something other than the surrounding text."


def _quote(document: Document, index: int) -> str:
    text = document.sentences[index].text
    if len(text) > _QUOTED_CHARACTERS:
        text = text[:_QUOTED_CHARACTERS].rsplit(" ", 1)[0] + "..."
    return f'"{text}"'
