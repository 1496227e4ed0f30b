"""The places where a text may be at fault, each with the evidence that a detector weighs.

Stored detectors know the evidence by these names. A name's meaning must therefore never change.
"""

from dataclasses import dataclass

import numpy as np

from ..orders import Flags, Floats, Indices
from .links import REACH, Links

_NEAR = np.arange(4)
_LONGEST_RUN = 3


@dataclass(frozen=True)
class Suspects:
    """Runs of sentences. `others` is where each should go or what it repeats, or -1.

    Evidence that a place lacks, such as a link before the first sentence, is NaN.
    """

    starts: Indices
    stops: Indices
    others: Indices
    evidence: dict[str, Floats]

    def where(self, kept: Flags) -> "Suspects":
        evidence = {name: values[kept] for name, values in self.evidence.items()}
        return Suspects(self.starts[kept], self.stops[kept], self.others[kept], evidence)


def _mean(values: Floats) -> Floats:
    axes = tuple(range(1, values.ndim))
    counts = np.isfinite(values).sum(axis=axes)
    return np.asarray(np.nansum(values, axis=axes) / np.where(counts, counts, np.nan))


def _max(values: Floats) -> Floats:
    return np.asarray(np.fmax.reduce(values, axis=tuple(range(1, values.ndim))))


def _log_words(links: Links, starts: Indices, stops: Indices) -> Floats:
    return np.asarray(np.log1p(links.words_before[stops] - links.words_before[starts]))


def _echoes(links: Links, starts: Indices, stops: Indices) -> dict[str, Floats]:
    """How many of a run's stems recur within reach of it."""
    counts = []
    for start, stop in zip(starts.tolist(), stops.tolist(), strict=True):
        own = links.stems(start, stop)
        unique = own - links.stems(start - REACH, start) - links.stems(stop, stop + REACH)
        counts.append((len(own) - len(unique), len(unique)))
    shared, alone = np.array(counts, dtype=np.float64).reshape(-1, 2).T
    return {
        "stems_shared": np.log1p(shared),
        "stems_alone": np.log1p(alone),
        "stems_share": (shared + 0.3) / (shared + alone + 1),
    }


def _stems_across(links: Links, starts: Indices, stops: Indices, reach: int) -> Floats:
    """The root of the cosine of the stems before each run, and those after it."""
    sides = (
        (links.stems(start - reach, start), links.stems(stop, stop + reach))
        for start, stop in zip(starts.tolist(), stops.tolist(), strict=True)
    )
    return np.sqrt([len(a & b) / ((len(a) + 1) * (len(b) + 1)) ** 0.5 for a, b in sides])


def _around(links: Links, starts: Indices, stops: Indices) -> dict[str, Floats]:
    """How a run joins the sentences around it, and how those join each other."""
    before, after = starts[:, None] - 1 - _NEAR, stops[:, None] + _NEAR
    ends = np.stack([starts, starts + 1, stops - 2, stops - 1], axis=1)
    members = ends.clip(starts[:, None], stops[:, None] - 1)[:, :, None]
    back, ahead = (links.affinity(members, side[:, None]) for side in (before, after))
    near = np.concatenate([back, ahead], axis=2)
    left, right = links(starts - 1, starts), links(stops - 1, stops)
    context = np.concatenate([links(before - 1, before), links(after, after + 1)], axis=1)
    bridge = links.affinity(before[:, :, None], after[:, None])
    opens, closes = links.opens[starts], links.opens[stops]
    return {
        "best_link": np.fmax(left, right),
        "worst_link": np.fmin(left, right),
        "link_at_break": np.nansum([left * opens, right * closes], axis=0),
        "skipping_link": links(starts - 1, stops),
        "near_mean": _mean(near),
        "near_max": _max(near),
        "better_side": np.fmax(_mean(back), _mean(ahead)),
        "bridge_mean": _mean(bridge),
        "bridge_max": _max(bridge),
        "context": _mean(context),
        "next_links": _mean(context[:, [0, len(_NEAR)]]),
        "words": _log_words(links, starts, stops),
        "at_edge": 1.0 * ((starts == 0) | (stops == links.size)),
        "breaks": 1.0 * opens + closes,
        "is_paragraph": 1.0 * (opens & closes),
    }


def stray_sentences(links: Links) -> Suspects:
    each = np.arange(links.size)
    others = each[:, None] + np.delete(np.arange(-REACH, REACH + 1), REACH)
    wide = links.affinity(each[:, None], others)
    evidence = _around(links, each, each + 1) | _echoes(links, each, each + 1)
    evidence["stems_bridge"] = _stems_across(links, each, each + 1, 5)
    evidence |= {"wide_mean": _mean(wide), "wide_max": _max(wide)}
    # In a loose text, such as a dialogue, every sentence would look astray.
    for name in ("stems_share", "wide_mean", "near_max"):
        theirs = np.where(np.isnan(wide), np.nan, evidence[name][others.clip(0, links.size - 1)])
        evidence |= {f"usual_{name}": _mean(theirs), f"least_{name}": -_max(-theirs)}
    return Suspects(each, each + 1, np.full_like(each, -1), evidence)


def stray_runs(links: Links) -> Suspects:
    """Paragraphs and short runs. The text must go on after them, or they only change subject."""
    runs = {
        (start, min(start + size, paragraph.stop))
        for paragraph in links.document.paragraphs()
        for size in range(2, _LONGEST_RUN + 1)
        for start in paragraph
    } | {(paragraph.start, paragraph.stop) for paragraph in links.document.paragraphs()}
    inner = sorted((a, b) for a, b in runs if 0 < a < b - 1 and b < links.size)
    starts, stops = np.array(inner, dtype=np.int64).reshape(-1, 2).T
    evidence = _around(links, starts, stops) | _echoes(links, starts, stops)
    evidence["stems_bridge"] = _stems_across(links, starts, stops, 5)
    evidence["inner_links"] = np.fmin(links(starts, starts + 1), links(stops - 2, stops - 1))
    evidence["least_context"] = np.log(np.minimum(starts, links.size - stops).clip(max=len(_NEAR)))
    return Suspects(starts, stops, np.full_like(starts, -1), evidence)


def gaps(links: Links) -> Suspects:
    """Each sentence but the first, as the start of another subject."""
    each = np.arange(1, links.size)
    before, after = each[:, None] - 1 - _NEAR, each[:, None] + _NEAR
    across = links.affinity(before[:, :, None], after[:, None])
    sides = [links.affinity(side[:, :, None], side[:, None]) for side in (before, after)]
    beside = links(each - 2, each - 1), links(each, each + 1)
    evidence = {
        "link": links(each - 1, each),
        "stems_close": _stems_across(links, each, each, 2),
        "stems_across": _stems_across(links, each, each, 5),
        "across_mean": _mean(across),
        "across_max": _max(across),
        "close_mean": _mean(across[:, :2, :2]),
        "close_max": _max(across[:, :2, :2]),
        "within": _mean(np.stack(sides, axis=1)),
        "worse_side": np.fmin(*(_mean(side[:, 0]) for side in sides)),
        "worse_neighbour": np.fmin(*beside),
        "words": _log_words(links, each - 1, each) + _log_words(links, each, each + 1),
        "least_context": np.log(np.minimum(each, links.size - each).clip(max=len(_NEAR))),
    }
    return Suspects(each, each + 1, np.full_like(each, -1), evidence)


def moves(links: Links) -> Suspects:
    """Each sentence, with the index that it would best have."""
    each = np.arange(links.size)
    steps = np.delete(np.arange(-REACH, REACH + 1), REACH)
    targets = each[:, None] + steps
    slots = targets + (steps > 0)  # the sentence that it would stand before

    def lost(seconds: Indices) -> Floats:
        """A weak link at a paragraph break is no fault, so breaking it gains nothing."""
        found = np.nan_to_num(links(seconds - 1, seconds))
        return np.where(links.opens[seconds.clip(0, links.size)], found.clip(min=0), found)

    removal = np.nan_to_num(links(each - 1, each + 1)) - lost(each) - lost(each + 1)
    made = np.stack([links(slots - 1, each[:, None]), links(each[:, None], slots)], axis=2)
    insertion = np.nansum(made, axis=2) - lost(slots)
    insertion[(targets < 0) | (targets >= links.size)] = -np.inf
    best = insertion.argmax(axis=1)
    evidence = _around(links, each, each + 1) | {
        "removal": removal,
        "insertion": insertion[each, best],
        "gain": (removal + insertion[each, best]).clip(min=0),
        "new_best_link": _max(made[each, best]),
        "new_worst_link": -_max(-made[each, best]),
        "distance": np.log(abs(steps[best])),
    }
    return Suspects(each, each + 1, targets[each, best], evidence).where(evidence["gain"] > 0)
