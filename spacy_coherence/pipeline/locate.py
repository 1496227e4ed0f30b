"""Which folder the `model` setting means."""

from pathlib import Path

from spacy.util import get_package_path, is_package

from .bundle import DESCRIPTION, WEIGHTS

_SHIPPED = Path(__file__).parents[1] / "weights"


def shipped_models() -> list[str]:
    return sorted(path.parent.name for path in _SHIPPED.glob(f"*/{DESCRIPTION}"))


def locate_bundle(model: str) -> Path:
    """Find a shipped model, a bundle, or the bundle in a pipeline's folder or package."""
    if model in shipped_models():
        return _SHIPPED / model
    folder = Path(model).expanduser()
    bundle = _find_bundle(model, folder)
    for file in (bundle / DESCRIPTION, bundle / WEIGHTS):
        if folder.is_dir() and not file.resolve().is_relative_to(folder.resolve()):
            raise ValueError(f"{file} is a link out of the model's folder. Copy the file there.")
    return bundle


def _find_bundle(model: str, folder: Path) -> Path:
    if (folder / DESCRIPTION).exists() or (folder / WEIGHTS).exists():
        return folder
    if model and folder.is_dir():
        found = sorted(folder.glob(f"*/{DESCRIPTION}"))
    elif model.isidentifier() and is_package(model):
        found = sorted(get_package_path(model).glob(f"*/*/{DESCRIPTION}"))
    else:
        raise FileNotFoundError(
            f"Cannot find the coherence model '{model}'. Expected a shipped model "
            f"({', '.join(shipped_models())}), a folder or an installed pipeline."
        )
    if not found:
        raise ValueError(
            f"'{model}' holds no coherence model: there is no {DESCRIPTION} in it or its "
            "components. For the output of a training, name its model-best folder."
        )
    if len(found) > 1:
        names = ", ".join(str(path.parent) for path in found)
        raise ValueError(f"'{model}' holds several coherence models. Name one of: {names}")
    return found[0].parent
