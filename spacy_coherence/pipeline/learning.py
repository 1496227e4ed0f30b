"""Setting a network up for a corpus, and its one training step."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import count, islice
from random import Random
from shlex import quote
from typing import Any

import torch
from spacy.tokens import Doc

from ..document import Document, Sentence, batch_documents
from ..embeddings import Embeddings
from ..nn.network import Network
from ..nn.precision import mixed_precision
from ..objectives.base import Batch
from ..orders import Orders
from ..scorers.rated import RatedScorer
from .bundle import Bundle

_DOCS_FOR_LABELS = 2000
_DOCS_FOR_RATINGS = 5000


def check_corpora(corpora: Mapping[str, Any]) -> None:
    for name, corpus in corpora.items():
        for setting in ("max_length", "gold_preproc"):
            if isinstance(corpus, Mapping) and corpus.get(setting):
                raise ValueError(
                    f"[corpora.{name}] sets {setting}, which cuts documents into single sentences, "
                    "and those have no coherence. Remove it. To shorten documents, use "
                    "`spacy-coherence prepare --max-sentences`."
                )


def parsing_command(corpus_path: str | None, needs: Collection[str]) -> str:
    entities = " --entities" if set(needs) - {"DEP"} else ""
    return (
        f"spacy-coherence prepare {quote(corpus_path or 'CORPUS')} --parser en_core_web_sm"
        f"{entities} --output corpus/parsed"
    )


def initialize_network(
    bundle: Bundle,
    get_docs: Callable[[], Iterable[Doc]],
    read: Callable[[Doc], Document],
    get_embeddings: Callable[[], Embeddings | None] | None,
    get_encoder_state: Callable[[], Mapping[str, Any]] | None,
    get_start: Callable[[], Network] | None,
    corpus_path: str | None,
) -> None:
    if sum(map(bool, (get_embeddings, get_encoder_state, get_start))) > 1:
        raise ValueError("Under [initialize], give only one of `embeddings`, `encoder`, `start`.")
    start = get_start() if get_start else None
    if start:
        get_encoder_state = start.encoder.state_dict
    docs = list(islice(get_docs(), _DOCS_FOR_LABELS))
    documents = [read(doc) for doc in docs]
    if not any(len(document) >= 2 for document in documents):
        raise ValueError(
            f"Read {len(docs)} training documents from {corpus_path or 'the examples'}, and none "
            "has two sentences. A new coherence model needs a corpus of whole texts."
        )
    labels: list[str] = []
    classes: list[str] = []
    if scheme := bundle.network.scheme:
        found = {label for d in documents for s in d.sentences for label in s.labels}
        if not found:
            raise ValueError(
                "This config learns dependency labels, and the corpus has none. Add them with:\n"
                + parsing_command(corpus_path, {"DEP"})
            )
        if scheme.only_roles:
            scheme.roles.check(found)
        labels = sorted(set(map(scheme.target, found)))
        if start and set(labels) <= set(start.labels):
            labels = start.labels
    if any(objective.needs_ratings for objective in bundle.objectives.values()):
        classes = list(dict.fromkeys(label for doc in docs for label in doc.cats))
        if len(classes) < 2:
            raise ValueError(
                "This config learns ratings: doc.cats must hold two classes or more, lowest "
                f"first. Found {classes}."
            )
    bundle.network.initialize(
        lambda: map(read, get_docs()),
        get_embeddings() if get_embeddings else None,
        encoder_state=get_encoder_state() if get_encoder_state else None,
        labels=labels,
        classes=classes,
    )
    if start:
        bundle.network.take_over(start)


def fit_ratings(network: Network, documents: Iterable[Document]) -> None:
    """Give a RatedScorer over a frozen encoder its first head."""
    if isinstance(network.scorer, RatedScorer) and network.frozen_encoder:
        usable = (d for d in documents if len(d) >= 2 and d.rating in network.classes)
        rated = list(islice(usable, _DOCS_FOR_RATINGS))
        places = [network.classes.index(str(document.rating)) for document in rated]
        if len(places) < 2:
            raise ValueError("This config learns ratings, and fewer than two texts have doc.cats.")
        network.train().scorer.eval()  # so that the network remembers its encodings
        batches = ((network.encode(b), Orders.as_written(b)) for b in batch_documents(rated))
        network.scorer.fit(batches, places)
        network.eval()


def accumulate_gradients(
    bundle: Bundle, documents: Sequence[Document], rng: Random | None = None
) -> dict[str, torch.Tensor]:
    """Backpropagate the weighted sum of the objectives. Returns each loss before weighting."""
    documents = [document for document in documents if len(document) >= 2]
    if not documents:
        return {}
    network, objectives = bundle.network, bundle.objectives
    # Seeded from torch, so that one saved state repeats both dropout and sampling.
    rng = rng or Random(int(torch.randint(2**62, ())))
    sentences = [sentence for document in documents for sentence in document.sentences]
    altered: list[Sentence] = []
    copies = {}
    for name, objective in objectives.items():
        own = objective.alter(sentences, rng)
        copies[name] = dict(zip(own, count(len(sentences) + len(altered))))
        altered += own.values()
    network.train()
    try:
        with mixed_precision(next(network.parameters()).device, network.mixed_precision):
            encoded = network.encode([*documents, Document(tuple(altered))])
            losses = {
                name: objective.loss(network, Batch(documents, encoded, copies[name], rng))
                for name, objective in objectives.items()
            }
        torch.autograd.backward(sum(objectives[n].weight * loss for n, loss in losses.items()))  # type: ignore[arg-type]
    finally:
        network.eval()
    return {name: loss.detach() for name, loss in losses.items()}
