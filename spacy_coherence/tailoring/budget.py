"""What fits into the time, by a trial on the user's own texts and machine."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from time import monotonic

import torch
from spacy.training import Corpus
from spacy.training.initialize import init_nlp

from ..pipeline.reading import read_doc
from .finishing import bundle_of
from .recipe import EVALUATIONS, Recipe

_TRIAL_TEXTS = 48
_TRIAL_STEPS = 3
_FEWEST_STEPS = 10
_SAFETY = 0.85


@dataclass(frozen=True)
class Budget:
    """Of one run: its steps, and the most words that each kind of reading takes."""

    steps: int
    evaluation: int = 60_000
    test: int = 500_000
    calibration: int = 150_000
    overrun: float = 0.0  # seconds


@dataclass(frozen=True)
class Pace:
    """In seconds."""

    start_up: float
    step: float
    word: float  # to evaluate
    encoding: float  # of a word
    remembers: bool  # its encodings, so that `step` and `word` lack their time
    step_words: float


def measure_pace(recipe: Recipe, corpus: Path, gpu_id: int) -> Pace:
    began = monotonic()
    config = recipe.config(corpus, steps=_FEWEST_STEPS, dev_limit=0)
    config["corpora"]["train"]["limit"] = _TRIAL_TEXTS
    nlp = init_nlp(config, use_gpu=gpu_id)
    start_up = monotonic() - began
    examples = list(islice(Corpus(corpus / "train")(nlp), _TRIAL_TEXTS))
    mean_words = sum(map(len, examples)) / len(examples)
    step_words = max(config["training"]["batcher"]["size"], mean_words)
    batch, optimizer = examples[: round(step_words / mean_words)], nlp.create_optimizer()
    words, times = sum(map(len, batch)), []
    for _ in range(_TRIAL_STEPS):
        began = monotonic()
        nlp.update(batch, sgd=optimizer)
        times.append(monotonic() - began)
    began = monotonic()
    nlp.evaluate(batch)
    step = sum(times[1:]) / len(times[1:])  # the first one warms up
    word, network = (monotonic() - began) / words, bundle_of(nlp).network
    documents = (read_doc(example.reference, given=False).document for example in batch)
    sentences, began = [s for document in documents for s in document.sentences], monotonic()
    with torch.no_grad():
        network.encoder(sentences)
    encoding, remembers = (monotonic() - began) / words, network.memory is not None
    return Pace(start_up, step * step_words / words, word, encoding, remembers, step_words)


def share_out(seconds: float, pace: Pace, words: Mapping[str, int], recipe: Recipe) -> Budget:
    """`words` are each part's. A slow model is judged on fewer, to leave it time to learn."""
    most, once = Budget(0), pace.encoding if pace.remembers else 0.0
    left = seconds - 3 * pace.start_up

    def allow(share: float, cost: float, least: int, cap: int) -> int:
        nonlocal left
        allowed = min(max(int(share * seconds / cost), least), cap)
        left -= allowed * cost
        return allowed

    dev, test, twice = words["dev"], words["test"], 2 * (pace.word + once)
    evaluations = (EVALUATIONS + 1) * pace.word + once
    limits = (
        allow(0.15, evaluations, 5_000, min(most.evaluation, dev)),
        allow(0.25, twice, 40_000, min(most.test, test)),
        allow(0.08, twice, 10_000, min(most.calibration, dev)),
    )
    if recipe.is_rated and recipe.keeps_encoder:
        left, once = left - words["train"] * pace.encoding, 0.0  # to solve the head
    left, epoch = _SAFETY * left, words["train"] / pace.step_words
    first_step = pace.step + once * pace.step_words
    affordable = max(min(left / first_step, epoch), (left - once * words["train"]) / pace.step)
    steps = max(_FEWEST_STEPS, int(min(affordable, recipe.most_epochs * epoch)))
    return Budget(steps, *limits, overrun=max(_FEWEST_STEPS * first_step - left / _SAFETY, 0.0))
