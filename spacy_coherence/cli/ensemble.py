"""`spacy-coherence ensemble`"""

from pathlib import Path
from typing import Annotated

import typer

from ..pipeline.bundle import load_bundle
from ..pipeline.ensemble import join_bundles
from ..pipeline.locate import locate_bundle
from ..training.pipelines import open_pipeline, save_pipeline
from .options import Code


def ensemble(
    pipelines: Annotated[
        list[Path], typer.Argument(help="Trained pipelines.", exists=True, file_okay=False)
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The pipeline to write.")],
    name: Annotated[str, typer.Option(help="The model's name, as in its id.")] = "ensemble",
    code: Code = None,
) -> None:
    """Join trained models, such as those of several seeds, into one that averages their scores."""
    if len(pipelines) < 2:
        raise ValueError("An ensemble needs two pipelines at least.")
    if output.exists() and any(map(output.samefile, pipelines)):
        raise ValueError(f"{output} is also a member. Name another output.")
    nlp, pipe = open_pipeline(pipelines[0], output)
    others = (load_bundle(locate_bundle(str(path))) for path in pipelines[1:])
    bundle = join_bundles([pipe._bundle, *others], name)
    pipe._adopt(bundle)
    nlp.get_pipe_config(pipe.name)["model"] = bundle.architecture
    nlp.meta.pop("performance", None)  # the first member's
    save_pipeline(nlp, output)
    typer.echo(f"Saved {bundle.identify()}, of {len(pipelines)} members, to {output}.")
