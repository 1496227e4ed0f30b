"""Refuse a training corpus that shares text with an evaluation set.

python -m shipping.overlap corpus/full --against corpus/ellipse --referee FOLDER
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import srsly
import typer

from spacy_coherence.readers.listing import list_files
from spacy_coherence.readers.read import read_records
from spacy_coherence.readers.record import Options

from .corpus import read_passages

# Shorter runs are shared by chance: names of offices, and stock phrases.
RUN = 13
_WORD = re.compile(r"[^\W_]+")


def _runs(text: str) -> Iterator[tuple[str, ...]]:
    words = _WORD.findall(text.lower())
    return zip(*(words[i:] for i in range(RUN)), strict=False)


def find_overlaps(training: Iterable[tuple[str, str]], judged: Iterable[str]) -> dict[str, str]:
    """For each named training text that has one, a run of words that a judged text has too."""
    known = {run for text in judged for run in _runs(text)}
    if not known:
        raise ValueError(f"The evaluation sets hold no text of {RUN} words: nothing was checked.")
    return {
        name: " ".join(min(shared))
        for name, text in training
        if (shared := known.intersection(_runs(text)))
    }


def judged_texts(sources: list[Path], referee: str) -> Iterator[str]:
    for file in list_files(sources)[0]:
        if file.name != "corpus.json":
            yield from (record.text for record in read_records(file, Options()))
    if referee and not (sets := sorted(Path(referee).glob("sets/*.jsonl"))):
        raise FileNotFoundError(f"{referee} holds no sets/*.jsonl.")
    for file in sets if referee else ():
        for row in srsly.read_jsonl(file):
            yield " ".join([*row["sentences"], row.get("elsewhere", "")])


def main(
    corpus: Path,
    against: Annotated[list[Path], typer.Option(help="Files or folders of judged texts.")],
    referee: Annotated[str, typer.Option(help="The outside judge's folder.")] = "",
) -> None:
    passages = (
        (f"{passage.corpus}: {passage.source}", " ".join(s.text for s in passage.text.sentences))
        for split in ("train", "dev")
        for passage in read_passages(corpus / split)
    )
    if found := find_overlaps(passages, judged_texts(against, referee)):
        listed = "".join(f"\n  {name}: {run}" for name, run in found.items())
        raise SystemExit(
            f"These documents overlap an evaluation set. List them under skip:{listed}"
        )
    typer.echo(f"{corpus} shares no run of {RUN} words with the evaluation sets.")


if __name__ == "__main__":
    typer.run(main)
