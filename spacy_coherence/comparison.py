"""Models side by side on one corpus: their figures, intervals and difference."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from .tasks.classification import confusion
from .tasks.evaluation import Observations, tally
from .tasks.groups import Hypothesis
from .tasks.statistics import Tally, bootstrap_interval, randomization_test

SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Observed:
    """All that the tasks saw of one model."""

    model: str
    model_id: str
    classes: Sequence[str]
    documents: Sequence[Observations]


def summarize(
    models: Sequence[Observed], tasks: Sequence[str], hypothesis: Hypothesis | None = None
) -> dict[str, Any]:
    tallies = [tally(model.documents, tasks) for model in models]
    summary: dict[str, Any] = {"documents": len(models[0].documents), "models": []}
    for model, own in zip(models, tallies, strict=True):
        figures = {name: estimate(t) for name, t in own.items() if t.value is not None}
        entry: dict[str, Any] = {"model": model.model, "id": model.model_id, "figures": figures}
        if "class_acc" in figures:
            entry["confusion"] = confusion([o["classes"] for o in model.documents], model.classes)
        if hypothesis:
            entry["groups"] = hypothesis.test([o["groups"] for o in model.documents])
        summary["models"].append(entry)
    if len(models) == 2:
        summary["differences"] = differences(*tallies)
    return summary


def estimate(counts: Tally) -> dict[str, float | None]:
    low, high = bootstrap_interval(counts)
    return {"value": counts.value, "low": low, "high": high}


def differences(first: dict[str, Tally], second: dict[str, Tally]) -> dict[str, dict[str, Any]]:
    """The first model's figures less the second's, for those that both have."""
    found = {}
    for name in first:
        one, other = first[name].value, second[name].value
        if one is not None and other is not None:
            p = randomization_test(first[name], second[name])
            found[name] = {"value": one - other, "p": p, "significant": p < SIGNIFICANCE}
    return found
