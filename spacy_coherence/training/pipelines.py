"""Open a trained pipeline, and save a changed copy of it."""

from pathlib import Path

import spacy
from spacy.language import Language

from .. import __version__
from ..files import replacing
from ..pipeline.component import Coherence


def open_pipeline(folder: Path, output: Path) -> tuple[Language, Coherence]:
    """Refuses an `output` whose replacement would lose anything but a like pipeline."""
    own = {path.name for path in folder.iterdir()}
    if output.exists() and {path.name for path in output.iterdir()} not in (set(), own):
        raise ValueError(f"{output} holds something other than a pipeline. Name a new folder.")
    nlp = spacy.load(folder)
    pipes = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, Coherence)]
    if len(pipes) != 1:
        raise ValueError(f"Expected one coherence component in {folder}, found {len(pipes)}.")
    return nlp, pipes[0]


def save_pipeline(nlp: Language, output: Path) -> None:
    # Or `spacy package` would shut out later releases, all of which can read the model.
    nlp.meta["requirements"] = [f"spacy-coherence>={__version__}"]
    with replacing(output) as draft:
        nlp.to_disk(draft)
