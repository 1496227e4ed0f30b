"""Write a prepared corpus: train, dev and test folders of DocBins, and a summary."""

import random
import signal
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from itertools import pairwise
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import srsly
from tqdm import tqdm

from ..files import replacing
from .docbins import Shard, write_shard
from .passages import Passage
from .sampling import take_words

FORMAT_VERSION = 1
SUMMARY = "corpus.json"
_SHARD_PASSAGES = 1000


def check_output(output: Path, sources: list[Path], summary: str = SUMMARY) -> None:
    if any(source.resolve().is_relative_to(output.resolve()) for source in sources):
        raise ValueError(f"{output} also holds the input. Name another output.")
    if output.exists() and not (output / summary).is_file() and any(output.iterdir()):
        raise ValueError(f"{output} holds something other than prepared text. Name a new folder.")


def write_corpus(
    splits: dict[str, list[Passage]],
    output: Path,
    *,
    lang: str,
    parser: str | None,
    gold: bool,
    entities: bool,
    parse_words: int,
    workers: int,
    unreadable: list[str],
) -> dict[str, Any]:
    """Returns the summary. `parse_words` caps the words of each split that `parser` labels."""
    if empty := [split for split, passages in splits.items() if not passages]:
        raise ValueError(
            f"Too little text for the {' and '.join(empty)} split. Each split needs a document "
            "of its own, of two sentences or more."
        )
    with replacing(output) as draft:
        shards = []
        for split, passages in splits.items():
            (draft / split).mkdir(parents=True)
            # Shuffled, so that the first passages are a fair sample for `limit` and the parser.
            passages = random.Random(0).sample(passages, len(passages))
            labelled = len(list(take_words(passages, parse_words)) if parse_words else passages)
            edges = sorted({*range(0, len(passages), _SHARD_PASSAGES), labelled, len(passages)})
            for number, (start, end) in enumerate(pairwise(edges)):
                path, own_parser = (
                    draft / split / f"{number:05}.spacy",
                    parser if start < labelled else None,
                )
                shards.append(Shard(path, passages[start:end], lang, own_parser, gold, entities))
        _write_shards(shards, workers)
        summary = {
            "format": FORMAT_VERSION,
            "lang": lang,
            "labels": "gold" if gold else parser,
            "splits": {split: _count(passages) for split, passages in splits.items()},
            "unreadable": unreadable,
        }
        srsly.write_json(draft / SUMMARY, summary)
    return summary


def _write_shards(shards: list[Shard], workers: int) -> None:
    total = sum(len(shard.passages) for shard in shards)
    with ExitStack() as stack:
        progress = stack.enter_context(tqdm(total=total, unit="passage", disable=None))
        if workers > 1:
            # On Ctrl-C a worker then ends at once, and without a traceback.
            quiet = signal.signal, (signal.SIGINT, signal.SIG_DFL)
            pool = stack.enter_context(ProcessPoolExecutor(workers, get_context("spawn"), *quiet))
            counts = pool.map(write_shard, shards)
        else:
            counts = map(write_shard, shards)
        for count in counts:
            progress.update(count)


def _count(passages: list[Passage]) -> dict[str, Any]:
    words: Counter[str] = Counter()
    for passage in passages:
        words[passage.corpus] += passage.size
    documents = {(passage.corpus, passage.document) for passage in passages}
    counts = {"documents": len(documents), "passages": len(passages), "words": dict(words)}
    categories = Counter(passage.category for passage in passages if passage.category)
    return counts | ({"categories": dict(categories.most_common())} if categories else {})
