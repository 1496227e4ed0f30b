"""Where a new model's first embeddings come from. They are read only when training starts."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import spacy
from safetensors import safe_open
from spacy.training.initialize import convert_vectors
from spacy.util import registry
from thinc.api import to_numpy

from ..embeddings import Embeddings


@registry.misc("spacy_coherence.WordVectors.v1")
def word_vectors(source: str) -> Callable[[], Embeddings]:
    """A spaCy pipeline with vectors, or a text file in GloVe's or word2vec's format."""
    return partial(_read_word_vectors, source)


@registry.misc("spacy_coherence.PieceVectors.v1")
def piece_vectors(source: str) -> Callable[[], Embeddings | None]:
    """An uncased BERT-style model, as a folder or a Hugging Face name with an optional @revision.

    "none" starts at random.
    """
    return partial(_read_piece_vectors, source)


def _read_word_vectors(source: str) -> Embeddings:
    if Path(source).is_file():
        nlp = spacy.blank("xx")
        convert_vectors(nlp, Path(source), truncate=0, prune=-1)
    else:
        try:
            nlp = spacy.load(source)
        except OSError as error:
            raise OSError(
                f"'{source}' is neither a file of vectors nor a spaCy pipeline that is installed. "
                f"Try: python -m spacy download {source}"
            ) from error
    vectors, strings = nlp.vocab.vectors, nlp.vocab.strings
    if not vectors.key2row:
        raise ValueError(f"'{source}' has no table of word vectors. en_core_web_md has one.")
    rows = {strings[key]: row for key, row in vectors.key2row.items() if key in strings}
    return Embeddings(rows, np.asarray(to_numpy(vectors.data), dtype=np.float32))


def _read_piece_vectors(source: str) -> Embeddings | None:
    if source == "none":
        return None
    pieces = _find(source, "vocab.txt").read_text(encoding="utf-8").rstrip("\n")
    with safe_open(_find(source, "model.safetensors"), framework="pt") as tensors:
        names = [name for name in tensors.keys() if name.endswith("word_embeddings.weight")]  # noqa: SIM118
        if not names:
            raise ValueError(f"'{source}' has no tensor called word_embeddings.weight.")
        vectors = tensors.get_tensor(names[0]).float().numpy()
    rows = {piece: row for row, piece in enumerate(pieces.split("\n"))}
    used = {piece: row for piece, row in rows.items() if not piece.startswith("[unused")}
    return Embeddings(used, vectors, are_pieces=True)


def _find(source: str, name: str) -> Path:
    if Path(source).is_dir():
        return Path(source) / name
    from huggingface_hub import hf_hub_download  # slow to import, and scoring never needs it

    repository, _, revision = source.partition("@")
    try:
        return Path(hf_hub_download(repository, name, revision=revision or None))
    except Exception as error:  # the client's errors share no base class
        raise OSError(
            f"Cannot get {name} of '{source}' from Hugging Face: {error}\n"
            "Offline, set --paths.pretrained to a folder that holds the model."
        ) from error
