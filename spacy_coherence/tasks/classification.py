"""Does a model predict a document's rating, and each word's dependency label?"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from ..document import sentence_ranges
from ..nn.network import Network
from ..orders import Orders
from ..roles import OBJECT, SUBJECT
from .base import Observation, Task, Trial
from .statistics import Tally, pearson

_ROLE_NAMES = {"subject": SUBJECT, "object": OBJECT}
_MOST_UNKNOWN = 0.1  # of the labels. Over a fifth of spaCy's are not UD's, and the reverse.


class Classes(Task):
    def refusal(self, network: Network) -> str | None:
        return None if network.classes else "it was not trained on rated text"

    def observe(self, trial: Trial) -> Iterator[Observation]:
        names = trial.network.classes
        classes = trial.network.score(trial.encoded, Orders.as_written(trial.documents)).classes
        assert classes is not None
        for document, row in zip(trial.documents, classes.tolist(), strict=True):
            if document.rating not in (None, *names):
                raise ValueError(f"A text is rated '{document.rating}', not one of {names}.")
            yield {
                "rating": document.rating,
                "predicted": names[int(np.argmax(row))],
                "place": None if document.rating is None else names.index(document.rating),
                "expected": float(np.average(range(len(row)), weights=np.add(row, 1e-12))),
            }

    def tally(self, observations: Sequence[Observation]) -> dict[str, Tally]:
        hits = ((o["rating"] == o["predicted"], o["rating"] is not None) for o in observations)
        rated = ((o["place"], o["expected"]) for o in observations if o["rating"] is not None)
        moments = np.array([[1, x, y, x * x, y * y, x * y] for x, y in rated]).reshape(-1, 6)
        return {"class_acc": Tally.of_shares(hits), "class_correlation": Tally(moments, pearson)}


def confusion(
    observations: Sequence[Observation], classes: Sequence[str]
) -> dict[str, dict[str, int]]:
    """Counts by the true rating, then by the predicted one."""
    counts = Counter((o["rating"], o["predicted"]) for o in observations)
    return {true: {guess: counts[true, guess] for guess in classes} for true in classes}


class Labels(Task):
    """Accuracy, and the F1 of the labels that stand for a subject or an object (Figure 2)."""

    def refusal(self, network: Network) -> str | None:
        return None if network.labels else "it does not predict dependency labels"

    def observe(self, trial: Trial) -> Iterator[Observation]:
        network, tokens, scheme = trial.network, trial.encoded.tokens, trial.network.scheme
        assert scheme is not None
        logits, targets = network.predict_labels(trial.encoded)
        best = logits.argmax(dim=1).tolist()
        is_other_scheme = int((targets < 0).sum()) > _MOST_UNKNOWN * len(targets)
        words = zip(
            map(scheme.target, tokens.labels), (network.labels[i] for i in best), strict=True
        )
        last = [run[-1] for run in sentence_ranges(trial.documents)]
        ends = tokens.labelled.searchsorted(np.cumsum(tokens.lengths)[last])
        # Roles of another scheme of labels would give a false F1.
        roles = _ROLE_NAMES if scheme.roles.fit(network.labels) else {}
        for count in np.diff(ends, prepend=0).tolist():
            own = [] if is_other_scheme else list(islice(words, count))
            observation: Observation = {"words": len(own), "right": sum(a == b for a, b in own)}
            for name, role in roles.items():
                has = Counter((scheme.roles(a) == role, scheme.roles(b) == role) for a, b in own)
                wrong = has[True, False] + has[False, True]
                observation[name] = {"found": has[True, True], "wrong": wrong}
            yield observation

    def tally(self, observations: Sequence[Observation]) -> dict[str, Tally]:
        tallies = {"dep_acc": Tally.of_shares((o["right"], o["words"]) for o in observations)}
        for name in _ROLE_NAMES:
            counts = (o[name] for o in observations if name in o)
            halves = ((c["found"], c["found"] + c["wrong"] / 2) for c in counts)
            tallies[f"{name}_f"] = Tally.of_shares(halves)
        return tallies
