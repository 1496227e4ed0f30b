"""`spacy-coherence score --ray`"""

import os
import shutil
import sys
from pathlib import Path

from tqdm import tqdm

from ..engines.ray_data import FileScorer, score_files
from ..files import replacing
from ..records import RecordScorer
from .inputs import Inputs
from .terminal import say

_SETTINGS = ".settings"


def score_on_ray(
    address: str, inputs: Inputs, scorer: RecordScorer, output: Path | None, *, resume: bool
) -> None:
    """`output` is a folder, which gets a file for each input, or a .jsonl file to join them in."""
    if output is None or output.suffix.lower() == ".csv":
        raise ValueError("--ray writes JSON Lines: give --output a folder or a .jsonl file.")
    if not all(path.is_file() for path in inputs.paths):
        raise ValueError("--ray reads files that every node can see, and no stream.")
    is_joined = output.suffix.lower() in (".jsonl", ".ndjson")
    folder = output.with_name(f"{output.name}.parts") if is_joined else output
    sources = [Path(os.path.abspath(path)) for path in inputs.paths]  # noqa: PTH100
    if any(source.resolve().is_relative_to(folder.resolve()) for source in sources):
        raise ValueError(f"{folder} holds some of the input. Name an output outside it.")
    if len(set(sources)) < len(sources):
        raise ValueError("--ray takes each file once, and one is named twice.")
    # By what was named, so that a file keeps its output when others join it.
    named = (path if path.is_dir() else path.parent for path in inputs.named)
    root = os.path.commonpath(list(map(os.path.abspath, named)))
    _open_folder(folder, f"{scorer.settings} {inputs.options} {root}", resume=resume)
    targets = [folder / f"{source.relative_to(root)}.jsonl" for source in sources]
    for parent in {target.parent for target in targets}:
        parent.mkdir(parents=True, exist_ok=True)
    failures = inputs.failures
    task = FileScorer(scorer, scorer.pipe.model_id, inputs.options, failures.strict, Path.cwd())
    done = score_files(address, task, list(zip(inputs.paths, targets, strict=True)))
    for count, cause in tqdm(
        done, total=len(targets), unit="file", disable=not sys.stderr.isatty()
    ):
        if count:
            failures.note(cause)
            failures.count += count - 1
    if is_joined:
        with replacing(output) as draft, draft.open("wb") as joined:
            for target in targets:
                with target.open("rb") as part:
                    shutil.copyfileobj(part, joined)
        shutil.rmtree(folder)
    say(f"Scored {len(targets):,} file(s) into {output}.")


def _open_folder(folder: Path, settings: str, *, resume: bool) -> None:
    stored = folder / _SETTINGS
    if folder.is_dir() and any(path.is_file() and path != stored for path in folder.rglob("*")):
        if not (resume and stored.is_file()):
            raise ValueError(f"{folder} is not empty. Name another, or go on with it by --resume.")
        if stored.read_text(encoding="utf-8") != settings:
            raise ValueError(f"{folder} was made with another model, input or option.")
    folder.mkdir(parents=True, exist_ok=True)
    stored.write_text(settings, encoding="utf-8")
