"""Pretrained vectors that a new model starts from."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]


@dataclass(frozen=True)
class Embeddings:
    """Several words may share a row. `are_pieces` tells WordPiece units from whole words."""

    rows: dict[str, int]
    vectors: Vectors
    are_pieces: bool = False


def reduce_width(vectors: Vectors, width: int) -> Vectors:
    """Project onto the first principal components, unless the width already fits."""
    if width == vectors.shape[1]:
        return vectors
    if width > vectors.shape[1]:
        raise ValueError(
            f"The pretrained vectors are {vectors.shape[1]} wide, less than the width {width}."
        )
    centred = vectors - vectors.mean(axis=0)
    _, components = np.linalg.eigh(centred.T @ centred)
    return np.asarray(centred @ components[:, ::-1][:, :width], dtype=np.float32)
