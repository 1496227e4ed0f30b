"""How many steps fit into the time, by a trial on the user's own texts and machine."""

from itertools import islice
from pathlib import Path
from time import monotonic

from spacy.training import Corpus
from spacy.training.initialize import init_nlp

from .recipe import Recipe

_TRIAL_TEXTS = 48
_TRIAL_STEPS = 4
_FEWEST_STEPS = 10
_SAFETY = 0.9


def count_steps(
    recipe: Recipe,
    corpus: Path,
    *,
    seconds: float,
    read_words: float,
    train_words: int,
    gpu_id: int,
) -> int:
    """`seconds` are for one run, which beside its steps scores about `read_words` words."""
    began = monotonic()
    config = recipe.config(corpus, steps=_FEWEST_STEPS, dev_limit=0)
    config["corpora"]["train"]["limit"] = _TRIAL_TEXTS
    nlp = init_nlp(config, use_gpu=gpu_id)
    start_up = monotonic() - began
    optimizer, size = nlp.create_optimizer(), config["training"]["batcher"]["size"]
    examples = list(islice(Corpus(corpus / "train")(nlp), _TRIAL_TEXTS))
    mean_tokens = sum(map(len, examples)) / len(examples)
    batch = examples[: max(1, round(size / mean_tokens))]
    tokens = sum(map(len, batch))
    times = []
    for _ in range(_TRIAL_STEPS):
        began = monotonic()
        nlp.update(batch, sgd=optimizer)
        times.append(monotonic() - began)
    step_tokens = max(size, mean_tokens)
    step = sum(times[1:]) / len(times[1:]) * step_tokens / tokens  # the first one warms up
    began = monotonic()
    nlp.evaluate(batch)
    reading = (monotonic() - began) / tokens * read_words
    affordable = _SAFETY * (seconds - 3 * start_up - reading) / step
    return max(_FEWEST_STEPS, int(min(affordable, recipe.most_epochs * train_words / step_tokens)))
