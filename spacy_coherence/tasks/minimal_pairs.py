"""Does a text outscore a version that someone spoilt with a small change?"""

from collections.abc import Iterator, Sequence

from .base import Observation, Task, Trial, beats
from .statistics import Tally


class MinimalPairs(Task):
    def observe(self, trial: Trial) -> Iterator[Observation]:
        for document in trial.documents:
            if document.contrast is None:
                raise ValueError("The task 'minimal_pairs' needs a contrast for every text.")
            original, contrast = trial.network([document, document.contrast]).rows.tolist()
            yield {"original": original, "contrast": contrast}

    def tally(self, observations: Sequence[Observation]) -> dict[str, Tally]:
        wins = ((bool(beats(o["original"], o["contrast"])), 1) for o in observations)
        return {"minimal_pairs": Tally.of_shares(wins)}
