"""A new model's first encoder, or all its first weights. Only training reads them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.util import registry

if TYPE_CHECKING:
    from ..nn.network import Network

GetState = Callable[[], dict[str, Any]]


@registry.misc("spacy_coherence.Transformer.v1")
def transformer(source: str) -> GetState:
    """A folder, or a Hugging Face name with an optional @revision."""
    return partial(_read_transformer, source)


@registry.misc("spacy_coherence.TrainedEncoder.v1")
def trained_encoder(source: str | None) -> GetState:
    """The encoder of another coherence model, named as in the `model` setting."""
    return partial(_read_trained_encoder, source)


@registry.misc("spacy_coherence.TrainedModel.v1")
def trained_model(source: str) -> Callable[[], "Network"]:
    """A whole coherence model to go on from, named as in the `model` setting."""
    return partial(_read_trained, source)


def _read_transformer(source: str) -> dict[str, Any]:
    from ..encoders.transformer import NEEDS_EXTRA, transformer_state

    try:
        from spacy_transformers.layers.transformer_model import huggingface_from_pretrained
    except ImportError as error:
        raise OSError(NEEDS_EXTRA) from error
    try:
        loaded = huggingface_from_pretrained(_folder_of(source), {"use_fast": True}, {})
    except Exception as error:  # the libraries' errors share no base class
        raise OSError(
            f"Cannot load the transformer '{source}': {error}\n"
            "Offline, set --paths.transformer to a folder that holds the model."
        ) from error
    return transformer_state(loaded.transformer, loaded.tokenizer.backend_tokenizer)


def _folder_of(source: str) -> str:
    """spacy-transformers would ask for the weights without their revision."""
    if Path(source).is_dir() or "@" not in source:
        return source
    from huggingface_hub import snapshot_download

    name, _, revision = source.partition("@")
    files = ["*.json", "*.txt", "*.model", "*.safetensors"]
    return str(snapshot_download(name, revision=revision, allow_patterns=files))


def _read_trained(source: str) -> "Network":
    from .bundle import load_bundle
    from .locate import locate_bundle

    return load_bundle(locate_bundle(source)).network


def _read_trained_encoder(source: str | None) -> dict[str, Any]:
    if not source:
        raise ValueError(
            "This config takes its encoder from a trained model. For LCD-L, train lm.cfg first, "
            "and give its model-best folder as --paths.encoder."
        )
    return _read_trained(source).encoder.state_dict()
