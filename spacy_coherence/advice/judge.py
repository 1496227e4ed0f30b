"""Documents that are encoded once, and then asked about in any order."""

from collections.abc import Iterable, Sequence
from random import Random

import numpy as np
import torch

from ..document import Document
from ..nn.network import Network
from ..orders import Floats, Indices, distinct_pairs
from ..tasks.base import Row, Trial
from ..tasks.calibration import Calibration

_PAIRS_AT_ONCE = 4096


class Judge:
    def __init__(
        self, network: Network, calibration: Calibration, documents: Sequence[Document]
    ) -> None:
        self.network, self.calibration = network, calibration
        self._trial = Trial(network, documents, network.encode(documents), Random(0))

    def links(self, first: Indices, second: Indices) -> Floats:
        """The log-odds that each second sentence follows its first."""
        first, second, which = distinct_pairs(first, second)
        parts = (slice(i, i + _PAIRS_AT_ONCE) for i in range(0, len(first), _PAIRS_AT_ONCE))
        scorer, encoded, scale = self.network.scorer, self._trial.encoded, self.calibration.pairs
        raw = [x for p in parts for x in scorer.score_pairs(encoded, first[p], second[p]).tolist()]
        return np.take(scale.slope * np.array(raw) + scale.intercept, which)

    def raw_scores(self, rows: Iterable[Row]) -> Floats:
        return self._trial.score(rows)

    def scores(self, rows: Iterable[Row]) -> Floats:
        """On the scale of `doc._.coherence`."""
        return self.calibration.documents(torch.as_tensor(self.raw_scores(rows))).numpy()
