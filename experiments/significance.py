"""Compare a study's models with its reference, and with what counting alone gives."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import spacy
import srsly
from spacy.training import Corpus

from spacy_coherence.comparison import differences, estimate
from spacy_coherence.pipeline.reading import read_doc
from spacy_coherence.tasks.evaluation import Observations, tally

from .runs import Runner


def compare(runner: Runner) -> dict[str, Any]:
    """The reference less each other model; for STL and MTL also seed by seed."""
    study, found = runner.study, {}
    variants = {variant.name: variant for variant in study.variants}
    if study.reference is None:
        return {}
    reference = variants[study.reference]
    for corpus, test in study.tests.items():
        tasks, tested = test.tasks, [v for v in study.variants if corpus in study.tests_of(v)]
        pairs = [(reference.final, v.final) for v in tested if v is not reference]
        if "stl" in variants and reference.seeds > 1:
            pairs += [(reference.run(i), variants["stl"].run(i)) for i in range(reference.seeds)]
        runs = {reference.final, *(run for pair in pairs for run in pair)}
        observed = {run: list(srsly.read_jsonl(runner.observations(run, corpus))) for run in runs}
        if study.kind == "rated":
            for name, rows in count_baselines(runner.corpora / corpus):
                observed[name] = rows
                pairs.append((reference.final, name))
                figures = {"class_acc": estimate(tally(rows, tasks)["class_acc"])}
                runner.save(name, {"tests": {corpus: {"documents": len(rows), "figures": figures}}})
        tallies = {run: tally(rows, tasks) for run, rows in observed.items()}
        found[corpus] = {other: differences(tallies[one], tallies[other]) for one, other in pairs}
    return found


def count_baselines(corpus: Path) -> Iterator[tuple[str, list[Observations]]]:
    words, ratings, classes = _read_ratings(corpus / "train")
    test_words, test_ratings, _ = _read_ratings(corpus / "test")
    majority = Counter(ratings).most_common(1)[0][0]
    by_length = np.searchsorted(best_cuts(words, ratings, len(classes)), test_words, side="right")
    for name, guesses in (("majority", [majority] * len(test_words)), ("word_count", by_length)):
        rows = (
            {"rating": classes[r], "predicted": classes[g], "place": r, "expected": float(g)}
            for r, g in zip(test_ratings, guesses, strict=True)
        )
        yield name, [{"classes": row} for row in rows]


def best_cuts(words: Sequence[int], ratings: Sequence[int], classes: int) -> Sequence[float]:
    """The percentiles of length that sort the most texts into their classes, longest highest."""
    candidates = [0, *np.percentile(words, range(1, 100)), np.inf]
    return max(
        combinations(candidates, classes - 1),
        key=lambda cuts: int((np.searchsorted(cuts, words, side="right") == ratings).sum()),
    )


def _read_ratings(split: Path) -> tuple[list[int], list[int], list[str]]:
    """Of the texts that a model scores: those of two sentences or more."""
    nlp = spacy.blank("en")
    docs = [example.reference for example in Corpus(split)(nlp)]
    docs = [doc for doc in docs if len(read_doc(doc, given=False).document) >= 2]
    ratings = [int(np.argmax(list(doc.cats.values()))) for doc in docs]
    return [len(doc.text.split()) for doc in docs], ratings, list(docs[0].cats)
