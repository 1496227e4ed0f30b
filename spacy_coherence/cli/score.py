"""`spacy-coherence score`"""

import json
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Annotated, Any

import spacy
import typer
from spacy.language import Language
from tqdm import tqdm

from ..corpora.records import (
    STANDARD_INPUT,
    Fields,
    Record,
    count_records,
    list_files,
    read_records,
)
from ..files import replacing
from ..pipeline.bundle import load_bundle
from ..pipeline.locate import locate_bundle
from .terminal import TABLE_HEADER, note_unread, say, table_line

Row = dict[str, Any]
_BATCH_TEXTS = 64
_SECONDS_BEFORE_PROGRESS = 2


def score(
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            help="Text, Markdown or JSON Lines files, folders, or - for standard input."
        ),
    ] = None,
    model: Annotated[
        str, typer.Option(help="A shipped model, a bundle, or a pipeline that holds one.")
    ] = "en_sm",
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write JSON Lines here.", dir_okay=False)
    ] = None,
    text_field: Annotated[str, typer.Option(help="The text's key in JSON Lines.")] = "text",
    id_field: Annotated[str, typer.Option(help="The id's key in JSON Lines.")] = "id",
    gpu_id: Annotated[int, typer.Option(help="The GPU to use, or -1 for the CPU.")] = -1,
) -> None:
    """Score texts from 0 to 1. Prints a table on a terminal, and JSON Lines otherwise."""
    if not files and sys.stdin.isatty():
        raise typer.BadParameter("Name a file or a folder, or pipe text in.")
    paths, others = list_files(files or [STANDARD_INPUT])
    if (
        output
        and output.exists()
        and any(p != STANDARD_INPUT and p.samefile(output) for p in paths)
    ):
        raise ValueError(f"{output} is also an input. Name another output.")
    note_unread(others)
    nlp = _load(model, gpu_id)
    fields = Fields(text_field, id_field)
    records = (record for path in paths for record in read_records(path, fields))
    as_table = output is None and sys.stdout.isatty()
    failures = 0
    with _open(output) as file, _progress_bar(paths, hidden=as_table) as progress:
        if as_table:
            print(TABLE_HEADER)
        for row in _score_records(nlp, records):
            print(table_line(row) if as_table else json.dumps(row), file=file, flush=True)
            failures += "error" in row
            progress.update()
    if failures:
        say(f"{failures} record(s) could not be read. Their rows give the cause.")
        raise typer.Exit(1)


def _load(model: str, gpu_id: int) -> Language:
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)
    bundle = load_bundle(locate_bundle(model))
    nlp = spacy.blank(bundle.lang)
    nlp.max_length = sys.maxsize  # the limit guards a parser, and there is none
    nlp.add_pipe("coherence")._adopt(bundle)  # type: ignore[attr-defined]
    warnings.filterwarnings("ignore", "The coherence model knows only")  # each row says so
    return nlp


def _score_records(nlp: Language, records: Iterable[Record]) -> Iterator[Row]:
    model_id = nlp.get_pipe("coherence").model_id  # type: ignore[attr-defined]
    texts = ((record.text, record) for record in records)
    for doc, record in nlp.pipe(texts, as_tuples=True, batch_size=_BATCH_TEXTS):
        row = {
            "id": record.id,
            "coherence": doc._.coherence,
            "pairs": doc._.coherence_pairs,
            "sentences": len(doc._.coherence_sents),
            "warnings": doc._.coherence_warnings,
            "model": model_id,
        }
        yield row | {"warnings": ["unreadable"], "error": record.error} if record.error else row


@contextmanager
def _open(output: Path | None) -> Iterator[IO[str]]:
    if output is None:
        yield sys.stdout
    elif output.exists() and not output.is_file():  # a pipe or a device cannot be swapped
        with output.open("w", encoding="utf-8") as file:
            yield file
    else:
        with replacing(output) as draft, draft.open("w", encoding="utf-8") as file:
            yield file


def _progress_bar(paths: list[Path], *, hidden: bool) -> "tqdm[Any]":
    """A table's own rows show the progress."""
    shown = sys.stderr.isatty() and not hidden
    total = count_records(paths) if shown else None
    return tqdm(total=total, unit="text", delay=_SECONDS_BEFORE_PROGRESS, disable=not shown)
