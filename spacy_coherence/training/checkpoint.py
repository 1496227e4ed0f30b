"""What `spacy train` does not keep: the optimizer, the step, the best score, the random state."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

import srsly
import torch
from safetensors.numpy import load_file, save_file
from spacy.language import Language
from thinc.api import Model, Optimizer, PyTorchShim, get_current_ops, to_numpy

_PROGRESS = "progress.json"
_STATE = "state.safetensors"
_MOMENTS = ("mom1", "mom2", "averages")


@dataclass
class Progress:
    """`fingerprint` stands for the config and the corpus."""

    fingerprint: str
    step: int = 0
    best_step: int = 0
    best_score: float | None = None
    seconds: int = 0
    finished: bool = False


def read_progress(folder: Path) -> Progress | None:
    path = folder / _PROGRESS
    return Progress(**srsly.read_json(path)) if path.is_file() else None


def save_checkpoint(folder: Path, nlp: Language, optimizer: Optimizer, progress: Progress) -> None:
    folder.mkdir()
    nlp.to_disk(folder / "pipeline")
    arrays = {"random": torch.get_rng_state().numpy()}
    for name, key in _parameter_keys(nlp):
        arrays[f"updates/{name}"] = torch.tensor([optimizer.nr_update.get(key, 0)]).numpy()
        for moment in _MOMENTS:
            if key in (values := getattr(optimizer, moment) or {}):
                arrays[f"{moment}/{name}"] = to_numpy(values[key])
    save_file(arrays, folder / _STATE)
    srsly.write_json(folder / _PROGRESS, asdict(progress))


def restore_checkpoint(folder: Path, nlp: Language, optimizer: Optimizer) -> None:
    nlp.from_disk(folder / "pipeline")
    arrays, ops = load_file(folder / _STATE), get_current_ops()
    for name, key in _parameter_keys(nlp):
        optimizer.nr_update[key] = int(arrays[f"updates/{name}"][0])
        for moment in _MOMENTS:
            if (values := arrays.get(f"{moment}/{name}")) is not None:
                getattr(optimizer, moment)[key] = ops.xp.asarray(values)
    torch.set_rng_state(torch.from_numpy(arrays["random"]))


def _parameter_keys(nlp: Language) -> Iterator[tuple[str, tuple[int, str]]]:
    """A lasting name for each parameter, and its key in the optimizer, which lasts one process."""
    for pipe_name, pipe in nlp.pipeline:
        model = getattr(pipe, "model", None)
        for place, node in enumerate(model.walk() if isinstance(model, Model) else ()):
            keys = [(node.id, name) for name in node.param_names]
            for shim in node.shims:
                if isinstance(shim, PyTorchShim):
                    keys += [(shim.id, name) for name, _ in shim._model.named_parameters()]
            yield from ((f"{pipe_name}/{place}/{key[1]}", key) for key in keys)
