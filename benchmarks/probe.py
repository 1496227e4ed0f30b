"""One measurement, in a fresh process: `python -m benchmarks.probe WHAT CONTENDER TEXTS`.

It imports only the standard library before its clock starts, and prints JSON.
"""

import json
import resource
import sys
from collections import deque
from collections.abc import Callable
from importlib import import_module
from itertools import islice
from pathlib import Path
from statistics import median
from time import perf_counter

from .contenders import CONTENDERS, Score, pipeline

_SHORT = "Mara found a leak under the sink. She rang a plumber. He came at noon."
_LATENCY_RUNS = 15
_BATCH, _BATCHES = 48, 12
Figures = dict[str, float]


def _seconds(work: Callable[[], object]) -> float:
    start = perf_counter()
    work()
    return perf_counter() - start


def _peak_megabytes() -> float:
    """Linux's `ru_maxrss` would count the parent's memory."""
    if sys.platform == "darwin":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def _start(name: str) -> tuple[Score, Figures]:
    start = perf_counter()
    score = CONTENDERS[name][0]()
    next(score([_SHORT]))
    return score, {"start": perf_counter() - start}


def imports(name: str, texts: list[str]) -> Figures:
    return {"start": _seconds(lambda: [import_module(module) for module in ("spacy", "torch")])}


def rate(name: str, texts: list[str]) -> Figures:
    score, figures = _start(name)
    latency = median(_seconds(lambda: next(score([_SHORT]))) for _ in range(_LATENCY_RUNS))
    words, seconds = sum(len(text.split()) for text in texts), _seconds(lambda: list(score(texts)))
    return figures | {"latency": latency, "words": words / seconds}


def rate_on_gpu(name: str, texts: list[str]) -> Figures:
    """Of scoring, and of training through `nlp.update`."""
    import spacy
    from spacy.training import Example

    spacy.require_gpu()
    figures, nlp = rate(name, texts), pipeline(name)
    examples = (Example(doc, doc) for doc in map(nlp.make_doc, texts))
    first, *batches = islice(spacy.util.minibatch(examples, _BATCH), _BATCHES)
    optimizer = nlp.resume_training()
    nlp.update(first, sgd=optimizer)
    words = sum(len(example.text.split()) for batch in batches for example in batch)
    seconds = _seconds(lambda: [nlp.update(batch, sgd=optimizer) for batch in batches])
    return figures | {"training": words / seconds}


def stream(name: str, texts: list[str]) -> Figures:
    score, figures = _start(name)
    return figures | {"seconds": _seconds(lambda: deque(score(iter(texts)), maxlen=0))}


def long_stream(name: str, texts: list[str]) -> Figures:
    return stream(name, texts * 10)


def wins(name: str, texts: list[str]) -> Figures:
    """Texts come in fours: one as written, and three damaged versions."""
    scores = [score or 0.0 for score in _start(name)[0](texts)]
    won = [scores[i - i % 4] > scores[i] for i in range(len(scores)) if i % 4]
    return {"wins": sum(won) / len(won)}


if __name__ == "__main__":
    what, contender, path = sys.argv[1:]
    probes = {own.__name__: own for own in (imports, rate, rate_on_gpu, stream, long_stream, wins)}
    found = probes[what](contender, json.loads(Path(path).read_text()))
    print(json.dumps(found | {"memory": _peak_megabytes()}))
