"""The pages' names for what the model reports."""

from ..tasks.calibration import Calibration

KINDS = {
    "weak_link": "Weak link",
    "off_topic": "Off topic",
    "misplaced": "Misplaced",
    "repeat": "Repeat",
}
BANDS = {
    "as_written": "Edited prose",
    "essays": "Learners' essays",
    "shuffled": "Prose, shuffled",
    "intruder": "Prose with a stray sentence",
    "unrelated": "Unrelated sentences",
}
WARNINGS = {
    "too_short": "It has fewer than two sentences, so there is no score.",
    "run_on": "A sentence is very long: full stops may be missing.",
    "little_prose": "Most of it was taken for code, tables or headings, and not scored.",
    "garbled": "Some characters were lost when it was decoded.",
    "other_language": "It seems to be in a language that the model does not know.",
    "unreadable": "It could not be read.",
}
_DEGREES = {0.15: "does not agree", 0.35: "agrees only weakly", 0.6: "agrees moderately"}


def agreement_of(calibration: Calibration | None) -> str:
    if not calibration or (rho := calibration.agreement) is None:
        return "How far this model agrees with human raters has not been measured."
    degree = next((words for bound, words in _DEGREES.items() if rho < bound), "agrees well")
    texts = "learners' essays" if "essays" in calibration.bands else "texts like those it learnt"
    return (
        f"This model {degree} with human raters of {texts}: the rank correlation is "
        f"{rho:.2f}, where 0 is no agreement and 1 is full."
    )
