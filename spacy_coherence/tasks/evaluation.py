"""Run tasks over documents. Both `spacy evaluate` and `spacy-coherence evaluate` come here."""

from collections.abc import Iterable, Iterator, Sequence
from random import Random

from ..document import Document, batch_documents
from ..nn.network import Network
from .base import Observation, Task, Trial
from .classification import Classes, Labels
from .discrimination import Damaged, Discrimination
from .groups import Groups
from .insertion import Insertion
from .minimal_pairs import MinimalPairs
from .reconstruction import Reconstruction
from .saliency import Saliency
from .statistics import Tally

TASKS: dict[str, Task] = {
    "discrimination": Discrimination(),
    "insertion": Insertion(),
    "reconstruction": Reconstruction(),
    "swap": Damaged("swap"),
    "intruder": Damaged("intruder"),
    "repeat": Damaged("repeat"),
    "classes": Classes(),
    "labels": Labels(),
    "saliency": Saliency(),
    "groups": Groups(),
    "minimal_pairs": MinimalPairs(),
}
QUICK_TASKS = ("discrimination", "swap", "intruder", "repeat", "classes", "labels")
_BATCH_CHARACTERS = 30_000

Observations = dict[str, Observation]  # of one document, by task


def observe(
    network: Network, documents: Iterable[Document], tasks: Sequence[str]
) -> Iterator[Observations]:
    """For each document, which must have two sentences or more."""
    rngs = {name: Random(name) for name in tasks}
    for batch in batch_documents(documents, _BATCH_CHARACTERS):
        encoded = network.encode(batch)
        columns = {
            n: list(TASKS[n].observe(Trial(network, batch, encoded, rngs[n]))) for n in tasks
        }
        yield from ({name: columns[name][i] for name in tasks} for i in range(len(batch)))


def tally(observed: Sequence[Observations], tasks: Iterable[str]) -> dict[str, Tally]:
    """By the name of each figure."""
    return {
        figure: counts
        for name in tasks
        for figure, counts in TASKS[name].tally([o[name] for o in observed if name in o]).items()
    }


FIGURES = tuple(tally([], QUICK_TASKS))


def evaluate(network: Network, documents: Iterable[Document]) -> dict[str, float | None]:
    """The quick tasks' figures, with None where the model or the documents allow none."""
    tasks = [name for name in QUICK_TASKS if not TASKS[name].refusal(network)]
    observed = list(observe(network, (d for d in documents if len(d) >= 2), tasks))
    return {figure: counts.value for figure, counts in tally(observed, QUICK_TASKS).items()}
