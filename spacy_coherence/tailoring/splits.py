"""Deal whole documents to training, to dev and to the held-out test, and cut them into passages."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

from ..corpora.passages import Passage, clean_runs, cut_evenly
from .scale import Scale
from .texts import Text

Split = dict[str, list[int]]  # places of texts, by "train", "dev" and "test"

FOLDS = 5
_CROSS_VALIDATED_BELOW = 400  # rated documents
_MOST_HELD_OUT = {"dev": 500, "test": 1000}
_PASSAGE_SENTENCES = 16


def deal(texts: Sequence[Text], *, is_rated: bool) -> list[Split]:
    """The runs to train. The last gives the model; any before it are folds that judge it."""
    documents = defaultdict(list)
    for i, text in enumerate(texts):
        documents[text.document].append(i)
    groups = Random(0).sample(list(documents.values()), len(documents))
    groups.sort(key=lambda own: texts[own[0]].rating)  # so each part has its share of each class
    order = list(range(len(groups)))
    tests = [_every(order, 5, _MOST_HELD_OUT["test"])]
    if is_rated and len(groups) < _CROSS_VALIDATED_BELOW:
        tests = [*(order[fold::FOLDS] for fold in range(FOLDS)), []]
    return [
        {part: [i for g in own for i in groups[g]] for part, own in _around(order, test).items()}
        for test in tests
    ]


def _around(order: list[int], test: list[int]) -> Split:
    held = set(test)
    dev = _every([i for i in order if i not in held], 8, _MOST_HELD_OUT["dev"])
    held.update(dev)
    split = {"train": [i for i in order if i not in held], "dev": dev}
    return split | ({"test": test} if test else {})


def _every(order: list[int], step: int, most: int) -> list[int]:
    step = max(step, -(-len(order) // most))
    return order[step // 2 :: step]


def cut(texts: Sequence[Text], scale: Scale | None) -> list[list[Passage]]:
    """Each text's passages, named by its place. A rating holds only for the text as it stands."""
    seen: set[int] = set()
    passages = []
    for i, text in enumerate(texts):
        pieces, cats = [text.sentences], {}
        if scale:
            own = scale.place(text.rating)
            cats = {name: float(place == own) for place, name in enumerate(scale.classes)}
        else:
            runs = clean_runs(text.sentences, seen)
            pieces = [piece for run in runs for piece in cut_evenly(run, _PASSAGE_SENTENCES)]
        passages.append([Passage("texts", str(i), p, cats) for p in pieces if len(p) >= 2])
    return passages
