"""`spacy-coherence calibrate`"""

from dataclasses import replace
from math import isfinite
from pathlib import Path
from typing import Annotated

import spacy
import typer
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Corpus

from ..advice import FALSE_ALARMS
from ..pipeline.bundle import load_bundle
from ..pipeline.component import Coherence
from ..pipeline.locate import locate_bundle
from ..pipeline.prediction import predict
from ..tasks.calibration import band_of
from ..training.calibrating import calibrate_bundle
from ..training.pipelines import open_pipeline, save_pipeline
from .options import Code, GpuId
from .terminal import say

_FEWEST_ALARMS = 10  # that a threshold should rest on


def calibrate(
    pipeline: Annotated[Path, typer.Argument(help="A trained pipeline.", exists=True)],
    corpus: Annotated[Path, typer.Argument(help="Held-out DocBins.", exists=True)],
    output: Annotated[Path, typer.Option("--output", "-o", help="The pipeline to write.")],
    name: Annotated[str, typer.Option(help="The model's name, as in its id.")] = "custom",
    false_alarms: Annotated[
        float,
        typer.Option(min=0.01, max=20, help="Findings that 100 held-out sentences are to get."),
    ] = FALSE_ALARMS,
    essays: Annotated[
        str, typer.Option(help="DocBins of learners' essays, to show their scores in reports.")
    ] = "",
    limit: Annotated[
        int, typer.Option(min=0, help="Read only so many passages, and as many essays.")
    ] = 0,
    detectors: Annotated[
        str, typer.Option(help="A model whose detectors to take. Only their threshold is set.")
    ] = "",
    gpu_id: GpuId = -1,
    code: Code = None,
) -> None:
    """Round a model's weights to float16, and fit its scale and its findings on held-out text."""
    if essays and not Path(essays).exists():
        raise FileNotFoundError(f"{essays} does not exist.")
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)
    borrowed = load_bundle(locate_bundle(detectors)).detectors if detectors else None
    if detectors and not borrowed:
        raise ValueError(f"'{detectors}' has no detectors: it lacks pairs, or is not calibrated.")
    nlp, pipe = open_pipeline(pipeline, output)
    bundle = pipe._bundle
    bundle.name = name
    documents = list(map(pipe._read_reference, _read_docs(nlp, corpus, limit)))
    calibrate_bundle(bundle, documents, false_alarms, borrowed)
    if essays:
        measure_essays(nlp, pipe, Path(essays), limit)
    save_pipeline(nlp, output)
    assert bundle.calibration
    typer.echo(f"Saved {bundle.identify()} to {output}. Percentiles 10, 50 and 90 of its scores:")
    for kind, band in bundle.calibration.bands.items():
        typer.echo(f"{kind:>12}  " + "  ".join(f"{score:.2f}" for score in band))
    if bundle.detectors and bundle.detectors.sentences * false_alarms / 100 < _FEWEST_ALARMS:
        say(
            f"The findings' threshold rests on only {bundle.detectors.sentences:,} sentences. "
            f"Give it {100 * _FEWEST_ALARMS / false_alarms:,.0f} or more."
        )


def _read_docs(nlp: Language, corpus: Path, limit: int) -> list[Doc]:
    """Evenly spread, as a corpus may be sorted by genre."""
    docs = [example.reference for example in Corpus(corpus)(nlp)]
    count = min(limit or len(docs), len(docs))
    return [docs[i * len(docs) // count] for i in range(count)]


def measure_essays(nlp: Language, pipe: Coherence, corpus: Path, limit: int) -> None:
    """Only figures are kept: nothing that the model says depends on these texts."""
    from scipy.stats import spearmanr  # slow to import

    bundle, docs = pipe._bundle, _read_docs(nlp, corpus, limit)
    predictions = predict(bundle, [pipe._read_reference(doc) for doc in docs])
    scored = [
        (p.score, d.cats) for p, d in zip(predictions, docs, strict=True) if p.score is not None
    ]
    if not scored:
        raise ValueError(f"{corpus} holds no DocBin with an essay of two sentences or more.")
    classes = [list(cats) for _, cats in scored if cats]
    if any(own != classes[0] for own in classes):
        raise ValueError(f"In {corpus}, every doc.cats must list the same classes, lowest first.")
    rated = [(score, [*cats.values()].index(max(cats.values()))) for score, cats in scored if cats]
    rho = float(spearmanr(rated).statistic) if len(rated) > 2 else float("nan")
    assert bundle.calibration
    bundle.calibration = replace(
        bundle.calibration,
        bands=bundle.calibration.bands | {"essays": band_of([score for score, _ in scored])},
        agreement=round(rho, 3) if isfinite(rho) else None,
    )
