"""A scorer that follows people's ratings, around one that knows order."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from ..nn.encoded import Encoded, Scores
from ..nn.network import Scorer
from ..nn.ragged import index_on, row_sum, take
from ..orders import Indices, Orders
from ..ridge import fit_ridge

_LEAST_ORDER = 0.1  # of the ratings' spread
_LOGISTIC_SPREAD = np.pi / np.sqrt(3)


class RatedScorer(Scorer):
    """A whole text scores a linear map of its means, plus a positive multiple of `inner`'s score.

    The means are blind to order, so ratings cannot undo what `inner` knows of it. Pairs and
    parts of texts keep `inner`'s scores. Thresholds cut the score into ordered classes.
    """

    def __init__(self, inner: Scorer) -> None:
        super().__init__()
        if inner.is_grid:
            raise ValueError("RatedScorer reads words, which a grid does not have.")
        self.inner, self.needs_language_model = inner, inner.needs_language_model
        self.needs_reader = inner.needs_reader
        self.has_pairs, self.has_markers = inner.has_pairs, inner.has_markers
        self.has_attention, self.reads_tokens = inner.has_attention, inner.reads_tokens

    @property
    def unrated(self) -> Scorer:
        return self.inner

    def build(self, **facts: Any) -> None:
        if not facts["classes"]:
            raise ValueError("RatedScorer needs a Ratings block under `objectives`.")
        self.inner.settle(**facts | {"classes": 0})
        width = facts["sentence_width"] + 1
        width += 2 * facts["token_width"] + 1 if self.reads_tokens else 0
        self.head = _Head(width, facts["classes"])

    def score_pairs(self, encoded: Encoded, first: Indices, second: Indices) -> Tensor:
        return self.inner.score_pairs(encoded, first, second)

    def attend(self, encoded: Encoded, orders: Orders) -> Tensor:
        return self.inner.attend(encoded, orders)

    def forward(self, encoded: Encoded, orders: Orders) -> Scores:
        inner: Scores = self.inner(encoded, orders)
        rows = inner.rows.float()
        if orders.whole.any():
            # Texts differ little in their means, and bfloat16 would round that away.
            with torch.autocast(rows.device.type, enabled=False):
                rated = self.head(self._means(encoded, orders), rows)
            rows = torch.where(torch.as_tensor(orders.whole, device=rows.device), rated, rows)
        return replace(inner, rows=rows, classes=self.head.classes(rows))

    def _means(self, encoded: Encoded, orders: Orders) -> Tensor:
        """Each row's mean sentence and length, and the same of its words' states and squares."""

        def total(of_sentences: Tensor) -> Tensor:
            return row_sum(take(of_sentences, orders.indices), orders.lengths)

        vectors, lengths = encoded.sentence_vectors.float(), encoded.tokens.lengths
        sentences = index_on(vectors, orders.lengths)[:, None].float()
        means = [total(vectors) / sentences, sentences.log()]
        if self.reads_tokens:
            states = encoded.token_states.float()
            tokens = total(index_on(states, lengths)[:, None].float())
            sums = total(row_sum(torch.cat([states, states.square()], dim=1), lengths))
            means += [sums / tokens, tokens.log()]
        return torch.cat(means, dim=1)

    @torch.no_grad()
    def fit(self, batches: Iterable[tuple[Encoded, Orders]], places: Sequence[int]) -> None:
        """Solve the head for a frozen encoder. Gradients alone would need far more texts.

        `places` are the rows' classes, counted from the lowest. The solution leans on small
        differences between texts, and one step of an encoder that learns would undo it.
        """
        seen = [(self._means(*batch), self.inner(*batch).rows) for batch in batches]
        means, inner = (torch.cat(part).double().cpu().numpy() for part in zip(*seen, strict=True))
        ratings = np.array(places, dtype=np.float64)
        spread = inner.std() + 1e-6
        shared = np.mean((inner - inner.mean()) / spread * (ratings - ratings.mean()))
        order = max(shared, _LEAST_ORDER * max(ratings.std(), 0.1)) / spread
        rest = ratings - order * inner
        ridge = fit_ridge(means, rest)
        # Logistic noise as wide as the errors on texts that the fit has not seen.
        slope = _LOGISTIC_SPREAD / max((rest - ridge.left_out).std(), 0.1)
        thresholds = np.arange(len(self.head.thresholds)) + 0.5
        for parameter, value in (
            (self.head.means.weight, slope * ridge.weights),
            (self.head.means.bias, slope * (ridge.bias - ratings.mean())),
            (self.head.log_order, np.log(slope * order)),
            (self.head.thresholds, slope * (thresholds - ratings.mean())),
        ):
            parameter.copy_(torch.as_tensor(value))


class _Head(nn.Module):
    def __init__(self, width: int, classes: int) -> None:
        super().__init__()
        self.means = nn.Linear(width, 1)
        self.log_order = nn.Parameter(torch.full((1,), -1.0))
        self.thresholds = nn.Parameter((torch.arange(1, classes) / classes).logit())

    def forward(self, means: Tensor, inner: Tensor) -> Tensor:
        rated: Tensor = self.means(means)[:, 0] + self.log_order.exp() * inner
        return rated

    def classes(self, rows: Tensor) -> Tensor:
        """The chances (rows, classes) of a proportional-odds model."""
        below = torch.sigmoid(self.thresholds.sort().values - rows[:, None])
        return pad(below, (0, 1), value=1.0) - pad(below, (1, 0))
