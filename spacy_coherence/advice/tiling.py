"""The best cuts of a text within a range of sizes."""

import numpy as np

from ..orders import Floats

_PEAK_REACH = 2
_SHORTFALL = 20.0  # the cost of a piece that is too small, which is twice that for an empty one


def only_peaks(changes: Floats) -> Floats:
    """One change of subject also raises the gaps beside it, which are no reason to cut again."""
    padded = np.pad(changes, _PEAK_REACH, constant_values=-np.inf)
    around = [padded[i : i + len(changes)] for i in range(2 * _PEAK_REACH + 1)]
    return np.where(changes == np.max(around, axis=0), changes, changes.clip(max=-1))


def choose_cuts(sizes: Floats, worths: Floats, least: float, most: float) -> list[int]:
    """Group the units so that the cuts are worth most. `worths[i]` is that of a cut before unit i.

    Only a lone unit may be larger than `most`. Returns the units that start the groups.
    """
    ends = np.concatenate([[0], np.cumsum(sizes)])
    earliest = np.minimum(ends.searchsorted(ends - most), np.arange(len(ends)) - 1)
    best, parents = np.zeros(len(ends)), np.zeros(len(ends), dtype=np.int64)
    for stop in range(1, len(ends)):
        starts = slice(earliest[stop], stop)
        lacks = (least - ends[stop] + ends[starts]) / max(least, 1)
        totals = best[starts] + worths[starts] - _SHORTFALL * (lacks > 0) * (1 + lacks)
        # Of equals the last, so that groups without a better cut are filled from the left.
        parents[stop] = stop - 1 - totals[::-1].argmax()
        best[stop] = totals.max()
    cuts = [len(sizes)]
    while cuts[-1]:
        cuts.append(int(parents[cuts[-1]]))
    return cuts[:0:-1]
