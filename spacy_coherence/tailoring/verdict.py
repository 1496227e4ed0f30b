"""The report of a training, for a terminal."""

from typing import Any

from ..output.figures import align, spell_figure
from ..tasks.agreement import MEASURES
from .figures import FEWEST_FOR_A_VERDICT, is_gain
from .splits import FOLDS

_DAMAGES = {"pra": "its shuffle", "swap": "a swap", "intruder": "an intruder"}
_GUESSERS = {
    "after": "after",
    "before": "before",
    "surface": "surface features",
    "majority": "majority class",
    "raters": "rater with rater",
    "after_with_rater": "after, with one rater",
}


def spell_report(report: dict[str, Any]) -> str:
    count = report["held_out_documents"]
    judged = f"On {count:,} held-out documents."
    if report["cross_validated"]:
        judged = f"On all {count:,} documents, by {FOLDS}-fold cross-validation of the same recipe."
    rows = [["a text beats", "before", "after", "gain"]]
    rows += [[_DAMAGES[n], *map(spell_figure, own.values())] for n, own in report["order"].items()]
    lines = [f"{judged} In brackets, 95% intervals.", "", *align(rows), ""]
    if ratings := report["ratings"]:
        rows = [["ratings", *MEASURES]]
        for key, name in _GUESSERS.items():
            if key in ratings:
                rows.append([name, *(spell_figure(ratings[key].get(m)) for m in MEASURES)])
        lines += [*align(rows), ""]
    return "\n".join([*lines, *_conclude(report)])


def _conclude(report: dict[str, Any]) -> list[str]:
    start, ratings = report["start"] or "its untrained network", report["ratings"]
    skill = "following the ratings" if ratings else "telling a text from its shuffle"
    if report["is_better"]:
        lines = [f"The new model is better than {start} at {skill}."]
    else:
        lines = [
            f"The new model is no better than {start} at {skill}, as far as these texts can "
            "tell. More text may help."
        ]
    if report["held_out_documents"] < FEWEST_FOR_A_VERDICT:
        lines.append(f"A verdict takes {FEWEST_FOR_A_VERDICT} held-out documents.")
    if ratings and not is_gain(ratings["gain_over_surface"]["rho"]):
        lines.append("It is not clearly better than a linear fit on surface features.")
    if worse := [_DAMAGES[n] for n, own in report["order"].items() if own["gain"]["high"] < 0]:
        lines.append(f"It is worse than before against {' and '.join(worse)}.")
    if report["steps"] < report["planned_steps"]:
        lines.append(f"Time ran out at step {report['steps']:,} of {report['planned_steps']:,}.")
    return lines
