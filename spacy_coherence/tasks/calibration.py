"""Platt scaling: from raw scores to the chance that a text is as written rather than damaged."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from ..damage import intruder, shuffle, swap
from ..document import Document, batch_documents, sentence_ranges
from ..nn.network import Network
from ..objectives.base import balanced_log_loss
from ..orders import Orders

_PASSAGE_SENTENCES = 8
_PERCENTILES = (10, 50, 90)
# Mild faults keep the curve flat enough to rank ordinary texts.
_DAMAGES = {"swapped": swap, "intruder": intruder, "shuffled": shuffle}


@dataclass(frozen=True)
class Scale:
    """The default is a plain sigmoid."""

    slope: float = 1.0
    intercept: float = 0.0

    def __call__(self, raw: Tensor) -> Tensor:
        return torch.sigmoid(self.slope * raw + self.intercept)


@dataclass(frozen=True)
class Calibration:
    """`bands` holds the 10th, 50th and 90th percentile of each kind of held-out passage.

    `agreement` is Spearman's rho with people's ratings on held-out text, if that was measured.
    """

    documents: Scale = Scale()
    pairs: Scale = Scale()
    bands: dict[str, list[float]] = field(default_factory=dict)
    agreement: float | None = None


def calibrate(network: Network, documents: Iterable[Document]) -> Calibration:
    """Fit on held-out documents, of which the first eight sentences are used.

    A model of ratings reads them whole, and its scale follows its classes.
    """
    documents = [document for document in documents if len(document) >= 2]
    if not network.classes:
        documents = [document.part(range(_PASSAGE_SENTENCES)) for document in documents]
    rows, pairs = _score_versions(network, documents)
    if "intruder" not in rows:
        raise ValueError("Calibration needs at least two documents of two sentences or more.")
    if network.classes:
        scale = _follow_classes(rows["as_written"], rows.pop("classes"))
    else:
        scale = fit_scale(rows["as_written"], torch.cat([rows[kind] for kind in _DAMAGES]))
    bands = {kind: band_of(scale(raw).tolist()) for kind, raw in rows.items()}
    if not pairs:
        return Calibration(scale, bands=bands)
    return Calibration(scale, fit_scale(pairs["true"], pairs["false"]), bands)


def _follow_classes(raw: Tensor, classes: Tensor) -> Scale:
    """The classes share 0 to 1 equally, and a text scores near the middle of its expected one."""
    middles = (torch.arange(classes.shape[1]) + 0.5) / classes.shape[1]
    wanted, raw = (normalize(classes, p=1) @ middles).double().logit(eps=1e-6), raw.double()
    slope = max(float(wanted.std() / raw.std().clamp(min=1e-9)), 1e-3)
    return Scale(slope, float(wanted.mean() - slope * raw.mean()))


def band_of(scores: list[float]) -> list[float]:
    return [round(float(score), 3) for score in np.percentile(scores, _PERCENTILES)]


def _score_versions(
    network: Network, passages: Iterable[Document]
) -> tuple[dict[str, Tensor], dict[str, Tensor]]:
    rng = Random(0)
    rows: dict[str, list[Tensor]] = defaultdict(list)
    pairs: dict[str, list[Tensor]] = defaultdict(list)
    for batch in batch_documents(passages):
        if len(batch) < 2:
            continue
        encoded, runs = network.encode(batch), sentence_ranges(batch)
        total = runs[-1].stop
        versions = {"as_written": [list(run) for run in runs]}
        for kind, damage in _DAMAGES.items():
            versions[kind] = [damage(run, run, total, rng) or [] for run in runs]
        versions["unrelated"] = [rng.sample(range(total), len(run)) for run in runs]
        for kind, version in versions.items():
            orders = Orders.of_documents(zip(batch, version, strict=True))
            scores = network.score(encoded, orders)
            rows[kind].append(scores.rows.cpu())
            if scores.classes is not None and kind == "as_written":
                rows["classes"].append(scores.classes.cpu())
            if scores.pairs is not None and kind == "as_written":
                pairs["true"].append(scores.pairs.cpu())
            elif scores.pairs is not None and kind != "unrelated":
                first, second = orders.adjacent()
                pairs["false"].append(scores.pairs.cpu()[torch.as_tensor(second != first + 1)])
    return {k: torch.cat(v) for k, v in rows.items()}, {k: torch.cat(v) for k, v in pairs.items()}


@torch.enable_grad()
def fit_scale(true: Tensor, false: Tensor) -> Scale:
    """Logistic regression with classes of equal weight. The slope is positive: no rank changes."""
    both = torch.cat([true, false]).double()
    mean, spread = both.mean(), both.std().clamp(min=1e-9)
    standard = (both - mean) / spread
    parameters = torch.zeros(2, dtype=torch.double, requires_grad=True)
    optimizer = torch.optim.LBFGS([parameters], max_iter=100, line_search_fn="strong_wolfe")

    def closure() -> Tensor:
        optimizer.zero_grad()
        logits = parameters[0].exp() * standard + parameters[1]
        # The prior keeps the slope finite where a small sample happens to be separable.
        prior = parameters[0].square() / len(both)
        loss = balanced_log_loss(logits[: len(true)], logits[len(true) :]) + prior
        loss.backward()
        return loss

    optimizer.step(closure)
    log_slope, intercept = parameters.detach()
    slope = log_slope.exp() / spread
    return Scale(float(slope), float(intercept - slope * mean))
