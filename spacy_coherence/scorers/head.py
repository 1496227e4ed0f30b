"""From a document's logits to its scores: Farag & Yannakoudakis (2019), equation 5."""

import torch
from torch import Tensor
from torch.nn.functional import logsigmoid

from ..nn.encoded import Scores
from ..nn.ragged import row_max, row_sum, take
from ..orders import Indices, rows_of


def to_scores(logits: Tensor) -> Scores:
    """Of (rows, 1), or (rows, classes): then the score is the expected class, as a logit."""
    if logits.shape[1] == 1:
        return Scores(logits[:, 0])
    shares = logsigmoid(logits).softmax(dim=1)
    expected = shares @ torch.linspace(0, 1, logits.shape[1], device=logits.device)
    return Scores(expected.logit(eps=1e-6), classes=logits.sigmoid())


def mean_probability(logits: Tensor, lengths: Indices) -> Tensor:
    """The logit of each row's mean sigmoid, for (items, width). It keeps ranks near 0 and 1."""
    return _log_sum(logsigmoid(logits), lengths) - _log_sum(logsigmoid(-logits), lengths)


def _log_sum(logs: Tensor, lengths: Indices) -> Tensor:
    peaks = row_max(logs.detach(), lengths)
    return peaks + row_sum((logs - take(peaks, rows_of(lengths))).exp(), lengths).log()
