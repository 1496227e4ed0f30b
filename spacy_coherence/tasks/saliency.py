"""Which words a score rests on: Farag & Yannakoudakis (2019), Figure 3."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

import torch

from ..document import Document
from ..nn.network import Network
from ..orders import Orders
from .base import Observation, Task, Trial


@contextmanager
def _with_gradients(network: Network) -> Iterator[None]:
    frozen = [parameter for parameter in network.parameters() if not parameter.requires_grad]
    try:
        for parameter in frozen:
            parameter.requires_grad_(True)
        # cuDNN has no backward pass for an LSTM that is not training.
        with torch.inference_mode(False), torch.enable_grad(), torch.backends.cudnn.flags():
            yield
    finally:
        for parameter in frozen:
            parameter.requires_grad_(False)


def word_saliency(network: Network, document: Document) -> list[list[float]]:
    """For each sentence's words, the norm of the raw score's gradient by the word's vectors."""
    with _with_gradients(network):
        encoded = network.encode([document])
        score = network.score(encoded, Orders.as_written([document])).rows[0]
        parts = encoded.members or (encoded,)
        gradients = torch.autograd.grad(score, [part.tokens.vectors for part in parts])
    encoders: Any = network.encoder.members if encoded.members else [network.encoder]
    squares = [torch.zeros(len(sentence.words)) for sentence in document.sentences]
    for encoder, part, gradient in zip(encoders, parts, gradients, strict=True):
        rows = gradient.square().sum(dim=1).cpu().split(part.tokens.lengths.tolist())
        for sentence, row, total in zip(document.sentences, rows, squares, strict=True):
            total += _sum_by_word(row, encoder.locate_words(sentence)[: len(sentence.words)])
    return [total.sqrt().tolist() for total in squares]


def _sum_by_word(values: torch.Tensor, places: Sequence[int]) -> torch.Tensor:
    """Words that start in one token, as "can" and "not" may, each get its value."""
    edges = pairwise([*places, len(values)])
    return torch.tensor([float(values[start : max(end, start + 1)].sum()) for start, end in edges])


class Saliency(Task):
    def refusal(self, network: Network) -> str | None:
        return None if network.encoder.has_words else "it has no vectors of words"

    def observe(self, trial: Trial) -> Iterator[Observation]:
        for document in trial.documents:
            words = [list(sentence.words) for sentence in document.sentences]
            yield {"words": words, "norms": word_saliency(trial.network, document)}
