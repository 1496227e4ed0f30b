"""The figures that `spacy train` and `spacy evaluate` report."""

from collections.abc import Iterable
from random import Random
from statistics import fmean

from ..document import Document, batch_documents
from ..nn.network import Network
from ..orders import Orders
from .discrimination import discriminate

_DAMAGES = {"pra": "shuffle", "swap": "swap", "intruder": "intruder", "repeat": "repeat"}
METRICS = (*_DAMAGES, "dep_acc", "class_acc")


def evaluate(network: Network, documents: Iterable[Document]) -> dict[str, float | None]:
    """Each of `METRICS`, or None where the model or the documents do not allow it."""
    rng = Random(0)
    outcomes: dict[str, list[bool]] = {metric: [] for metric in METRICS}
    for batch in batch_documents((d for d in documents if len(d) >= 2), characters=30_000):
        encoded = network.encode(batch)
        for metric, damage in _DAMAGES.items():
            outcomes[metric] += discriminate(network, batch, encoded, damage, rng)
        if network.labels:
            logits, targets = network.predict_labels(encoded)
            outcomes["dep_acc"] += (logits.argmax(dim=1) == targets).tolist()
        if network.classes:
            classes = network.score(encoded, Orders.as_written(batch)).classes
            assert classes is not None
            guesses = zip(batch, classes.argmax(dim=1).tolist(), strict=True)
            outcomes["class_acc"] += [
                network.classes[i] == d.rating for d, i in guesses if d.rating
            ]
    return {metric: fmean(values) if values else None for metric, values in outcomes.items()}
