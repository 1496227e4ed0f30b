"""Scores for documents as they were written."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch

from ..document import Document, batch_documents
from ..tasks.calibration import Calibration
from .bundle import Bundle


@dataclass(frozen=True)
class Prediction:
    score: float | None
    pairs: list[float] | None
    classes: dict[str, float] | None = None


def predict(bundle: Bundle, documents: Sequence[Document]) -> list[Prediction]:
    batches = batch_documents(document for document in documents if len(document) >= 2)
    scored = (prediction for batch in batches for prediction in _predict_batch(bundle, batch))
    unscored = Prediction(None, [] if bundle.network.scorer.has_pairs else None)
    return [next(scored) if len(document) >= 2 else unscored for document in documents]


def _predict_batch(bundle: Bundle, documents: list[Document]) -> Iterator[Prediction]:
    network, calibration = bundle.network, bundle.calibration or Calibration()
    with torch.inference_mode():
        scores = network(documents)
    # In float32 an uncalibrated sigmoid would round many texts to exactly 1.
    rows = calibration.documents(scores.rows.cpu().double()).tolist()
    pairs = (
        None if scores.pairs is None else calibration.pairs(scores.pairs.cpu().double()).tolist()
    )
    classes = None
    if scores.classes is not None:
        classes = torch.nn.functional.normalize(scores.classes, p=1).tolist()
    end = 0
    for i, document in enumerate(documents):
        start, end = end, end + len(document) - 1
        yield Prediction(
            rows[i],
            None if pairs is None else pairs[start:end],
            None if classes is None else dict(zip(network.classes, classes[i], strict=True)),
        )
