"""`spacy-coherence calibrate`"""

from pathlib import Path
from typing import Annotated

import spacy
import torch
import typer
from spacy.training import Corpus

from .. import __version__
from ..files import replacing
from ..pipeline.component import Coherence
from ..tasks import calibration


def calibrate(
    pipeline: Annotated[Path, typer.Argument(help="A trained pipeline.", exists=True)],
    corpus: Annotated[Path, typer.Argument(help="Held-out DocBins.", exists=True)],
    output: Annotated[Path, typer.Option("--output", "-o", help="The pipeline to write.")],
    name: Annotated[str, typer.Option(help="The model's name, as in its id.")] = "custom",
) -> None:
    """Round a trained model's weights to float16, and fit its scores' scale on held-out text."""
    own = {path.name for path in pipeline.iterdir()}
    if output.exists() and {path.name for path in output.iterdir()} not in (set(), own):
        raise ValueError(f"{output} holds something other than a pipeline. Name a new folder.")
    nlp = spacy.load(pipeline)
    pipes = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, Coherence)]
    if len(pipes) != 1:
        raise ValueError(f"Expected one coherence component in {pipeline}, found {len(pipes)}.")
    bundle = pipes[0]._bundle
    bundle.name = name
    bundle.round_to_half()
    documents = (pipes[0]._read_reference(example.reference) for example in Corpus(corpus)(nlp))
    with torch.no_grad():
        bundle.calibration = calibration.calibrate(bundle.network, documents)
    # Or `spacy package` would shut out later releases, all of which can read the model.
    nlp.meta["requirements"] = [f"spacy-coherence>={__version__}"]
    with replacing(output) as draft:
        nlp.to_disk(draft)
    typer.echo(f"Saved {bundle.identify()} to {output}. Percentiles 10, 50 and 90 of its scores:")
    for kind, band in bundle.calibration.bands.items():
        typer.echo(f"{kind:>12}  " + "  ".join(f"{score:.2f}" for score in band))
