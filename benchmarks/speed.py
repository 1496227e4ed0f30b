"""Each scorer in turn on the same text: speed, start, latency, memory and quality."""

import json
import os
import subprocess
import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from spacy_coherence.corpora.passages import split_text
from spacy_coherence.damage import intruder, shuffle, swap

from .contenders import CONTENDERS, PLAIN, QUICKEST
from .matrices import show_matrix_work
from .probe import Figures
from .texts import freshwiki, sections_of

_SENTENCES = 6
_STARTS = 3
_MODELS = ("en_sm", "en_trf")


def probe(what: str, name: str, texts: list[str], threads: int = 1) -> Figures:
    libraries = ("OMP", "MKL", "OPENBLAS", "BLIS", "RAYON")
    environment = os.environ | {f"{own}_NUM_THREADS": str(threads) for own in libraries}
    with TemporaryDirectory() as folder:
        (path := Path(folder, "texts.json")).write_text(json.dumps(texts))
        command = [sys.executable, "-m", "benchmarks.probe", what, name, str(path)]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(f"{name} failed:\n{done.stderr}")
    figures: Figures = json.loads(done.stdout.splitlines()[-1])
    return figures


def damaged_passages(sections: list[str], count: int) -> list[str]:
    """Each as written, shuffled, with two sentences swapped, and with an intruder."""
    rng, split = Random(0), ([s.text for s in split_text(section)] for section in sections)
    chosen = rng.sample([own[:_SENTENCES] for own in split if len(own) >= _SENTENCES], count)
    pool = [sentence for passage in chosen for sentence in passage]
    runs = (range(start, start + _SENTENCES) for start in range(0, len(pool), _SENTENCES))
    return [
        " ".join(pool[i] for i in row or ())
        for run in runs
        for row in (run, *(own(run, run, len(pool), rng) for own in (shuffle, swap, intruder)))
    ]


def compare(sections: list[str], passages: int) -> dict[str, Figures]:
    judged, table = damaged_passages(sections, passages), {}
    print("| | words/s | on two threads | first score, s | latency, ms | peak MB | wins |")
    for name, (_, share) in CONTENDERS.items():
        one, two = (probe("rate", name, sections[:: round(1 / share)], n) for n in (1, 2))
        is_judged = name not in ("en_core_web_sm", PLAIN)
        table[name] = one | ({"wins": probe("wins", name, judged, 2)["wins"]} if is_judged else {})
        wins = f"{table[name]['wins']:.2f}" if is_judged else ""
        print(
            f"| {name} | {one['words']:,.0f} | {two['words']:,.0f} | {one['start']:.1f} "
            f"| {1000 * one['latency']:.1f} | {one['memory']:,.0f} | {wins} |",
            flush=True,
        )
    for ours, other in (("en_sm", "en_core_web_sm"), ("en_sm", QUICKEST), ("en_trf", PLAIN)):
        print(f"{ours} is {table[ours]['words'] / table[other]['words']:.2f} times {other}")
    return table


def show_growth(sections: list[str]) -> None:
    """Of `en_sm`. Starts are the best of a few, as they are short and noisy."""
    words = " ".join(f"{section.strip()}\n\n" for section in sections).split(" ")
    short, long = ([" ".join(words[:size])] for size in (10_000, 100_000))
    bare, small, large = (
        {key: min(run[key] for run in runs) for key in runs[0]}
        for what, texts in (("imports", []), ("stream", short), ("stream", long))
        if (runs := [probe(what, "en_sm", texts) for _ in range(_STARTS)])
    )
    once, tenfold = (probe(what, "en_sm", sections * 2) for what in ("stream", "long_stream"))
    print(
        f"First score: {small['start'] / bare['start']:.2f} times {bare['start']:.1f} s of imports"
    )
    print(f"Memory on 10,000 words: {small['memory'] - bare['memory']:.0f} MB above the imports'")
    print(f"A document ten times as long: {large['seconds'] / small['seconds']:.1f} times the time")
    print(f"A stream ten times as long: {tenfold['memory'] / once['memory']:.2f} times the memory")


def draw(table: dict[str, Figures], path: Path) -> None:
    from matplotlib.figure import Figure

    axes = (figure := Figure(figsize=(7, 4), layout="constrained")).subplots()
    for name, own in table.items():
        if "wins" in own:
            point, is_ours = (own["words"], own["wins"]), name in _MODELS
            axes.scatter(*point, color="C0" if is_ours else "grey", marker="o" if is_ours else "s")
            label, offset = name.replace(", ", ",\n"), (0, -15 if is_ours else 7)
            axes.annotate(label, point, offset, textcoords="offset points", ha="center")
    axes.margins(0.15, 0.2)
    axes.set(xscale="log", xlabel="words a second, on one thread")
    axes.set(ylabel="share of damaged versions that score lower")
    figure.savefig(path, dpi=110)


def main(
    mirror: Annotated[Path, typer.Argument(help="A folder of the public corpora.", exists=True)],
    plot: Annotated[Path, typer.Option(help="Of quality against speed.")] = Path("speed.png"),
    passages: Annotated[int, typer.Option(help="To judge quality on.")] = 100,
    gpu: Annotated[bool, typer.Option("--gpu", help="Time only our models, on a GPU.")] = False,
    growth: Annotated[bool, typer.Option("--growth", help="Only en_sm's start and size.")] = False,
) -> None:
    sections = [part for article in freshwiki(mirror, "test") for part in sections_of(article)]
    if gpu:
        for name in _MODELS:
            own = probe("rate_on_gpu", name, sections * 3)
            print(
                f"{name}: {own['words']:,.0f} words/s, {own['training']:,.0f} in training; "
                f"latency {1000 * own['latency']:.1f} ms",
                flush=True,
            )
    elif growth:
        show_growth(sections)
    else:
        draw(compare(sections, passages), plot)
        show_matrix_work(sections)


if __name__ == "__main__":
    typer.run(main)
