"""A text cut into the pieces that a page styles. Joined, they are the text as it was written."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import fmean

import numpy as np
from spacy.tokens import Doc, Span

from ..advice.findings import Finding
from ..pipeline.component import Coherence

_SALIENCY_PERCENTILES = (70, 85, 95)


@dataclass(frozen=True)
class MarkedSentence:
    """`pieces` are texts with their classes. `link` is the pair with the sentence before."""

    index: int
    before: str  # white space, markers, and what was passed over
    pieces: list[tuple[str, str]]
    link: float | None
    attention: float | None  # against an even share
    is_flagged: bool
    notes: list[tuple[int, Finding]]  # by their numbers, after their last sentence


@dataclass(frozen=True)
class MarkedParagraph:
    sentences: list[MarkedSentence]
    strength: float | None
    after: str

    @property
    def is_wrapped(self) -> bool:
        """Then its line ends mean nothing, and a page may wrap it anew."""
        return any("\n" in text for sentence in self.sentences for text, _ in sentence.pieces)


def mark_text(coherence: Coherence, doc: Doc, findings: Sequence[Finding]) -> list[MarkedParagraph]:
    text, sentences = doc.text, doc._.get(f"{coherence.attribute}_sents")
    if not sentences:
        return [MarkedParagraph([], None, text)]
    links = [None, *doc._.get(f"{coherence.attribute}_pairs")]
    attention: Sequence[float | None] = [None] * len(sentences)
    if coherence._bundle.network.scorer.has_attention:
        attention = [weight * len(sentences) for weight in coherence.attention(doc)]
    styles, flagged, notes = _word_styles(coherence, doc), set[int](), defaultdict(list)
    ends = np.array([sentence.end_char for sentence in sentences])
    for number, finding in enumerate(findings, start=1):
        last = int(ends.searchsorted(finding.end_char))
        flagged.update(range(finding.sentence, last + 1))
        notes[last].append((number, finding))
    paragraphs, done = [], 0
    for run in coherence._read_scored(doc).document.paragraphs():
        marked = []
        for i in run:
            before, done = text[done : sentences[i].start_char], sentences[i].end_char
            pieces = list(_pieces(sentences[i], styles))
            marked.append(
                MarkedSentence(i, before, pieces, links[i], attention[i], i in flagged, notes[i])
            )
        # A paragraph keeps the rest of its last line, and the blank lines after it.
        rest = text[done : sentences[run.stop].start_char if run.stop < len(sentences) else None]
        if run.stop < len(sentences):
            line, end, below = rest.partition("\n")
            rest = line + end + below[: below[: len(below) - len(below.lstrip())].rfind("\n") + 1]
        done += len(rest)
        inner = [link for link in links[run.start + 1 : run.stop] if link is not None]
        paragraphs.append(MarkedParagraph(marked, fmean(inner) if inner else None, rest))
    return paragraphs


def _word_styles(coherence: Coherence, doc: Doc) -> list[str]:
    """For each token: `s1` to `s3` by its saliency, and `echo` if it links two sentences."""
    if not coherence._bundle.network.encoder.has_words:
        return [""] * len(doc)
    norms = np.array(coherence.saliency(doc))
    bounds = np.percentile(norms[norms > 0] if norms.any() else 0, _SALIENCY_PERCENTILES)
    echoes = {word.i for pairs in coherence.linking_words(doc) for pair in pairs for word in pair}
    return [
        (f"s{level}" * (level > 0) + " echo" * (i in echoes)).strip()
        for i, level in enumerate(bounds.searchsorted(norms).tolist())
    ]


def _pieces(sentence: Span, styles: list[str]) -> Iterator[tuple[str, str]]:
    parts = [part for t in sentence for part in ((t.text, styles[t.i]), (t.whitespace_, ""))]
    for style, group in groupby((part for part in parts[:-1] if part[0]), lambda part: part[1]):
        yield "".join(text for text, _ in group), style
