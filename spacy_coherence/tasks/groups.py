"""Does one group of texts score lower than another? Xu et al. (2019), section 5.8.3."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..document import Document, sentence_ranges
from .base import Observation, Task, Trial

Band = tuple[int, int | None]  # in characters, without the upper end

PAPERS_BANDS: tuple[Band, ...] = ((2000, 6000), (8000, 14000))


def scored_paragraphs(document: Document) -> list[range]:
    return [paragraph for paragraph in document.paragraphs() if len(paragraph) >= 2]


class Groups(Task):
    """A text's score is the mean of its paragraphs', each scored as a document.

    As in the paper, a text needs two paragraphs of two sentences or more.
    """

    def observe(self, trial: Trial) -> Iterator[Observation]:
        for document, run in zip(trial.documents, sentence_ranges(trial.documents), strict=True):
            rows = [(document.part(p), run[p.start : p.stop]) for p in scored_paragraphs(document)]
            yield {
                "group": document.rating,
                "characters": len(" ".join(sentence.text for sentence in document.sentences)),
                "score": float(trial.score(rows).mean()) if len(rows) >= 2 else None,
            }


@dataclass(frozen=True)
class Hypothesis:
    """That the group `low` scores below the group `high`, among texts of like length."""

    low: str
    high: str
    bands: Sequence[Band]

    def test(self, observations: Sequence[Observation]) -> list[dict[str, Any]]:
        """For each band, and last for all lengths."""
        scored = [o for o in observations if o["score"] is not None]
        return [self._test_band(scored, band) for band in (*self.bands, (0, None))]

    def _test_band(self, scored: Sequence[Observation], band: Band) -> dict[str, Any]:
        inside = [o for o in scored if band[0] <= o["characters"] < (band[1] or np.inf)]
        low, high = ([o["score"] for o in inside if o["group"] == g] for g in (self.low, self.high))
        t, p = _welch_test(low, high)
        sides = {"low": _describe(self.low, low), "high": _describe(self.high, high)}
        return {"characters": list(band), **sides, "t": t, "p": p}


def _describe(group: str, scores: list[float]) -> dict[str, Any]:
    mean = float(np.mean(scores)) if scores else None
    return {"group": group, "texts": len(scores), "mean": mean}


def _welch_test(low: list[float], high: list[float]) -> tuple[float | None, float | None]:
    from scipy.stats import ttest_ind  # slow to import

    if min(len(low), len(high)) < 2:
        return None, None
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)  # of scores that are all alike
        t, p = ttest_ind(high, low, equal_var=False, alternative="greater")
    return (float(t), float(p)) if np.isfinite(t) else (None, None)
