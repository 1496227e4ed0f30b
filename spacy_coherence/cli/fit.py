"""`spacy-coherence fit`"""

from pathlib import Path
from typing import Annotated

import typer
from spacy.cli._util import parse_config_overrides, setup_gpu, show_validation_error
from spacy.util import load_config

from ..training.resumable import train
from .options import Code, GpuId


def fit(
    context: typer.Context,
    config: Annotated[Path, typer.Argument(help="A spaCy config.", exists=True, dir_okay=False)],
    output: Annotated[Path, typer.Option("--output", "-o", help="The run's folder.")],
    code: Code = None,
    gpu_id: GpuId = -1,
) -> None:
    """Like `spacy train`, with its config overrides, but an interrupted run resumes."""
    setup_gpu(gpu_id)
    with show_validation_error(config):
        overrides = parse_config_overrides(context.args)
        train(load_config(config, overrides=overrides, interpolate=False), output, gpu_id=gpu_id)
    typer.echo(f"The best pipeline is {output / 'model-best'}")
