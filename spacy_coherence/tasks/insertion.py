"""Does each sentence score best in its own place?"""

from collections.abc import Iterator, Sequence

from ..document import sentence_ranges
from .base import Observation, Task, Trial, beats
from .statistics import Tally


def _placements(run: range) -> Iterator[list[int]]:
    for sentence in run:
        rest = [other for other in run if other != sentence]
        for place in range(len(run)):
            yield [*rest[:place], sentence, *rest[place:]]


class Insertion(Task):
    """The mean over documents of the share of sentences whose place beats every other one."""

    def observe(self, trial: Trial) -> Iterator[Observation]:
        for document, run in zip(trial.documents, sentence_ranges(trial.documents), strict=True):
            scores = trial.score((document, row) for row in _placements(run))
            rows = enumerate(scores.reshape(len(run), len(run)))
            yield {"placed": [bool(beats(row[i], row).sum() == len(run) - 1) for i, row in rows]}

    def tally(self, observations: Sequence[Observation]) -> dict[str, Tally]:
        shares = (sum(o["placed"]) / len(o["placed"]) for o in observations)
        return {"insertion": Tally.of_shares((share, 1) for share in shares)}
