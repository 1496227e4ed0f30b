"""How often the findings and `reorder` are right, on the outside judge's passages."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any

import spacy
import srsly
import typer
from scipy.stats import kendalltau
from spacy.tokens import Doc
from spacy.util import import_file

from .texts import essays, freshwiki, spread


class Subject:
    def __init__(self, model: str) -> None:
        self.nlp = spacy.blank("en")
        self.pipe: Any = self.nlp.add_pipe(
            "coherence", config={"model": model, "sentences": "given"}
        )

    def doc(self, sentences: list[str]) -> Doc:
        parts = [self.nlp.make_doc(f"{sentence} ") for sentence in sentences]
        tokens = [token for part in parts for token in part]
        words, spaces = [t.text for t in tokens], [bool(t.whitespace_) for t in tokens]
        starts: Any = [token.i == 0 for token in tokens]
        scored: Doc = self.pipe(Doc(self.nlp.vocab, words, spaces, sent_starts=starts))
        return scored

    def findings(self, sentences: list[str]) -> list[Any]:
        """The most confident first."""
        return sorted(self.pipe.findings(self.doc(sentences)), key=lambda f: -f.confidence)


def _differences(one: list[str], other: list[str]) -> list[int]:
    return [i for i, (a, b) in enumerate(zip(one, other, strict=True)) if a != b]


def _undoes(finding: Any, moved: list[str], original: list[str]) -> bool:
    mended = moved.copy()
    mended.insert(finding.move_to, mended.pop(finding.sentence))
    return mended == original


def judge_passage(
    subject: Subject, written: list[str], versions: dict[str, list[list[str]]], slot: int
) -> Iterator[tuple[str, float]]:
    yield "untouched passages with any finding", bool(subject.findings(written))
    found = subject.findings(versions["intruder_far"][0])
    yield "a sentence from another document is named", bool(found) and found[0].sentence == slot

    repeated = versions["repeat"][0]
    copies = _differences(written, repeated)
    found = [f for f in subject.findings(repeated) if f.kind == "repeat" and f.sentence in copies]
    yield "a repeated sentence is found", bool(found)

    for moved in versions["insertion"]:
        found, changed = subject.findings(moved), _differences(written, moved) or [0]
        first, last = changed[0], changed[-1]
        # Of two neighbours that changed places, either may be called the moved one.
        culprits = [i for i, j in ((first, last), (last, first)) if moved[i] == written[j]]
        is_named = bool(found) and found[0].sentence in culprits
        yield "a moved sentence is named", is_named
        is_mended = is_named and found[0].kind == "misplaced" and _undoes(found[0], moved, written)
        yield "and sent back to its place", is_mended

    rest = versions["shuffle"][0].copy()
    rest.remove(written[0])
    doc = subject.doc([written[0], *rest])
    places = [written.index(rest[i - 1]) for i in subject.pipe.reorder(doc)[1:]]
    yield "Kendall's tau of reorder", kendalltau(places, range(len(places))).statistic


def count_findings(model: str, texts: list[str]) -> tuple[int, int]:
    """And the sentences."""
    nlp = spacy.blank("en")
    pipe: Any = nlp.add_pipe("coherence", config={"model": model})
    counts = [(len(pipe.findings(doc)), len(doc._.coherence_sents)) for doc in nlp.pipe(texts)]
    return sum(found for found, _ in counts), sum(size for _, size in counts)


def whole_documents(mirror: Path, split: str) -> dict[str, list[str]]:
    rated = essays(mirror)[split == "test" :: 2]
    return {"FreshWiki": freshwiki(mirror, split)} | {
        f"ELLIPSE, cohesion {low} to {high}": [t for t, r in rated if low <= r <= high]
        for low, high in ((1, 2), (2.5, 3.5), (4, 5))
    }


def main(
    referee: Annotated[Path, typer.Argument(help="The folder of referee.py.", exists=True)],
    mirror: Annotated[Path, typer.Argument(help="A folder of the public corpora.", exists=True)],
    model: str = "en_sm",
    split: str = "test",
    passages: Annotated[int, typer.Option(help="The most of each set.")] = 1000,
    documents: Annotated[int, typer.Option(min=1, help="The most whole ones of each kind.")] = 100,
    gpu_id: int = -1,
) -> None:
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)
    damage, subject = import_file("referee", referee / "referee.py").damage, Subject(model)
    table: dict[str, dict[str, float]] = defaultdict(dict)
    for name in ("gum", "onestop"):
        rows, results = (
            list(srsly.read_jsonl(referee / f"sets/{name}.{split}.jsonl")),
            defaultdict(list),
        )
        for row in spread(rows, passages):
            for figure, value in judge_passage(subject, row["sentences"], *damage(row, rows)):
                results[figure].append(value)
        for figure, values in results.items():
            table[figure][name] = round(fmean(values), 3)
    print(subject.pipe.model_id)
    for figure, values_by_set in table.items():
        print(f"{figure}: {fmean(values_by_set.values()):.3f}", values_by_set)
    for name, texts in whole_documents(mirror, split).items():
        found, size = count_findings(model, spread(texts, documents))
        print(f"{name}: {100 * found / size:.2f} findings per 100 of {size} sentences", flush=True)


if __name__ == "__main__":
    typer.run(main)
