"""How much faster `score --workers 2` is than one process, and what a billion documents cost."""

import os
import subprocess
import sys
import time
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import srsly
import typer

from .texts import freshwiki, sections_of

_DOCUMENT_WORDS = 500


def seconds_for(path: Path, model: str, workers: int) -> float:
    command = [
        "-m",
        "spacy_coherence",
        "score",
        str(path),
        "--model",
        model,
        f"--workers={workers}",
    ]
    start, environment = time.perf_counter(), os.environ | {"OMP_NUM_THREADS": "1"}
    subprocess.run(
        [sys.executable, *command], stdout=subprocess.DEVNULL, env=environment, check=True
    )
    return time.perf_counter() - start


def main(
    mirror: Annotated[Path, typer.Argument(help="A folder of the public corpora.", exists=True)],
    model: str = "en_sm",
    documents: int = 15_000,
) -> None:
    sections = [part for article in freshwiki(mirror, "test") for part in sections_of(article)]
    texts = list(islice(cycle(sections), documents))
    words = sum(len(text.split()) for text in texts)
    with TemporaryDirectory() as folder:
        whole, tiny = Path(folder, "whole.jsonl"), Path(folder, "tiny.jsonl")
        srsly.write_jsonl(whole, ({"text": text} for text in texts))
        srsly.write_jsonl(tiny, [{"text": texts[0]}])
        times = {n: (seconds_for(whole, model, n), seconds_for(tiny, model, n)) for n in (1, 2)}
    rates = {n: words / (total - start) for n, (total, start) in times.items()}
    for n, (total, start) in times.items():
        print(
            f"{n} worker(s): {total:.1f} s, of which {start:.1f} to start; {rates[n]:,.0f} words/s"
        )
    print(f"On {words:,} words, two are {times[1][0] / times[2][0]:.2f} times as fast as one,")
    print(f"or {rates[2] / rates[1]:.2f} times once started.")
    hours = 1e9 * _DOCUMENT_WORDS / (rates[2] / 2) / 3600
    print(f"A billion documents of {_DOCUMENT_WORDS} words take {hours:,.0f} core-hours.")


if __name__ == "__main__":
    typer.run(main)
