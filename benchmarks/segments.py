"""How near the segments come to true changes of subject, beside three simpler chunkers."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Annotated

import numpy as np
import spacy
import srsly
import typer
from spacy.tokens import Doc
from torch import Tensor

from spacy_coherence.corpora.passages import split_text

from .advice import Subject
from .contenders import sentence_embedder
from .texts import freshwiki, sections_of

_SIZES = {"min_size": 300, "max_size": 4000}
_MOST_SENTENCES = 150
_JOINED = 6

Parts = list[list[str]]  # the sentences of each true segment


def measure(found: list[int], true: list[int], size: int) -> dict[str, float]:
    """Cuts are the indices of the sentences that start a segment, less the first."""
    window = max(round(size / (len(true) + 1) / 2), 1)
    ours, theirs = (np.searchsorted(cuts, range(size), side="right") for cuts in (found, true))
    in_ours, in_theirs = ours[window:] - ours[:-window], theirs[window:] - theirs[:-window]
    unmatched = list(true)
    for cut in found:
        if near := [other for other in unmatched if abs(other - cut) <= 1]:
            unmatched.remove(near[0])
    return {
        "Pk": float(((in_ours > 0) != (in_theirs > 0)).mean()),
        "WindowDiff": float((in_ours != in_theirs).mean()),
        "F1": 2 * (len(true) - len(unmatched)) / (len(true) + len(found)),
    }


def cosine_cuts(vectors: Tensor, count: int) -> list[int]:
    """Where adjacent sentences' embeddings differ most."""
    cosines = (vectors[:-1] * vectors[1:]).sum(dim=1)
    return sorted((cosines.argsort()[:count] + 1).tolist())


def even_cuts(doc: Doc, count: int) -> list[int]:
    starts = np.array([sentence.start_char for sentence in doc._.coherence_sents])
    marks = np.linspace(0, len(doc.text), count + 2)[1:-1]
    return sorted({int(abs(starts[1:] - mark).argmin()) + 1 for mark in marks})


def article_sections(mirror: Path, split: str) -> Iterator[Parts]:
    for article in freshwiki(mirror, split):
        parts: Parts = []
        for section in sections_of(article):
            if sum(map(len, parts)) < _MOST_SENTENCES and (sentences := split_text(section)):
                parts.append([sentence.text for sentence in sentences])
        if len(parts) > 1:
            yield parts


def joined_passages(referee: Path, split: str) -> Iterator[Parts]:
    """Each from another document, and cut to a random length."""
    rng, by_document = Random(0), defaultdict(list)
    for name in ("gum", "onestop"):
        for row in srsly.read_jsonl(referee / f"sets/{name}.{split}.jsonl"):
            by_document[row["doc"]].append(row["sentences"])
    for _ in range(40):
        documents = rng.sample(list(by_document.values()), _JOINED)
        yield [rng.choice(passages)[: rng.randint(3, 8)] for passages in documents]


def main(
    referee: Annotated[Path, typer.Argument(help="The folder of referee.py.", exists=True)],
    mirror: Annotated[Path, typer.Argument(help="A folder of the public corpora.", exists=True)],
    model: str = "en_sm",
    split: str = "test",
    gpu_id: int = -1,
) -> None:
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)
    subject, embed = Subject(model), sentence_embedder()
    sets = {"sections": article_sections(mirror, split), "joined": joined_passages(referee, split)}
    for name, texts in sets.items():
        results, counts = defaultdict(list), []
        for parts in texts:
            sentences = [sentence for part in parts for sentence in part]
            doc, true = subject.doc(sentences), np.cumsum([len(part) for part in parts[:-1]])
            starts = [sentence.start for sentence in doc._.coherence_sents]
            spans = subject.pipe.segments(doc, **_SIZES)[1:]
            cuts = np.searchsorted(starts, [span.start for span in spans]).tolist()
            counts.append((len(cuts), len(true)))
            for chunker, found in {
                "never cutting": [],
                "fixed size": even_cuts(doc, len(cuts)),
                "MiniLM cosine": cosine_cuts(embed(sentences), len(cuts)),
                model: cuts,
            }.items():
                results[chunker].append(measure(found, true.tolist(), len(sentences)))
        print(f"{name}: {len(counts)} texts; cuts made and true cuts: {np.sum(counts, axis=0)}")
        for chunker, rows in results.items():
            means = (f"{key} {fmean(row[key] for row in rows):.3f}" for key in rows[0])
            print(f"  {chunker:15}", *means, flush=True)


if __name__ == "__main__":
    typer.run(main)
