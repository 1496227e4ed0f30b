"""`spacy-coherence calibrate`"""

from pathlib import Path
from typing import Annotated

import torch
import typer
from spacy.training import Corpus

from ..tasks import calibration
from ..training.pipelines import open_pipeline, save_pipeline
from .options import Code


def calibrate(
    pipeline: Annotated[Path, typer.Argument(help="A trained pipeline.", exists=True)],
    corpus: Annotated[Path, typer.Argument(help="Held-out DocBins.", exists=True)],
    output: Annotated[Path, typer.Option("--output", "-o", help="The pipeline to write.")],
    name: Annotated[str, typer.Option(help="The model's name, as in its id.")] = "custom",
    code: Code = None,
) -> None:
    """Round a trained model's weights to float16, and fit its scores' scale on held-out text."""
    nlp, pipe = open_pipeline(pipeline, output)
    bundle = pipe._bundle
    bundle.name = name
    bundle.round_to_half()
    documents = (pipe._read_reference(example.reference) for example in Corpus(corpus)(nlp))
    with torch.no_grad():
        bundle.calibration = calibration.calibrate(bundle.network, documents)
    save_pipeline(nlp, output)
    typer.echo(f"Saved {bundle.identify()} to {output}. Percentiles 10, 50 and 90 of its scores:")
    for kind, band in bundle.calibration.bands.items():
        typer.echo(f"{kind:>12}  " + "  ".join(f"{score:.2f}" for score in band))
