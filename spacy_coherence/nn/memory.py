"""A frozen encoder gives a sentence the same vector in every epoch, so it need run only once."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch

from ..document import Sentence
from ..embeddings import Vectors
from .encoded import Encoded

_MOST_BYTES = 2_000_000_000


class SentenceMemory:
    """When it is full, further sentences are encoded each time."""

    def __init__(self) -> None:
        self.vectors: dict[int, Vectors] = {}

    def __len__(self) -> int:
        return len(self.vectors)

    def __reduce__(self) -> Any:
        return SentenceMemory, ()  # the hashes hold in one process only

    def encode(
        self,
        encoder: Callable[[Sequence[Sentence]], Encoded],
        sentences: Sequence[Sentence],
        device: torch.device,
    ) -> Encoded:
        keys = list(map(hash, sentences))
        new = {key: s for key, s in zip(keys, sentences, strict=True) if key not in self.vectors}
        fresh: dict[int, Vectors] = {}
        if new:
            rows = encoder(list(new.values())).sentence_vectors.float().cpu().numpy()
            fresh = dict(zip(new, rows, strict=True))
            if len(self.vectors) * rows[0].nbytes < _MOST_BYTES:
                self.vectors |= fresh
        vectors = np.stack([fresh[key] if key in fresh else self.vectors[key] for key in keys])
        return Encoded.of_sentences(torch.as_tensor(vectors, device=device))
