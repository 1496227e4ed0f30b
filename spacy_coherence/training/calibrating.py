"""The last step of a training: all that is fitted to the finished weights."""

from collections.abc import Sequence

import torch

from ..advice import FALSE_ALARMS
from ..advice.detectors import Detectors
from ..document import Document
from ..pipeline.bundle import Bundle
from ..tasks.calibration import calibrate


@torch.no_grad()
def calibrate_bundle(
    bundle: Bundle,
    documents: Sequence[Document],
    false_alarms: float = FALSE_ALARMS,
    borrowed: Detectors | None = None,
) -> None:
    from ..advice.fitting import fit_detectors  # SciPy is slow to import

    bundle.round_weights()
    bundle.calibration = calibrate(bundle.network, documents)
    if bundle.network.scorer.has_pairs:
        bundle.detectors = fit_detectors(
            bundle.network, bundle.calibration, documents, false_alarms, borrowed
        )
