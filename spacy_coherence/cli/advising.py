"""What `explain`, `reorder` and `segment` share: each answers one scored text at a time."""

import sys
from collections.abc import Iterator

import typer
from spacy.tokens import Doc

from ..output.rows import Row, Writer
from ..readers.record import Record
from ..records import RecordScorer, batch_records
from .inputs import Inputs


def scored_docs(inputs: Inputs, scorer: RecordScorer) -> Iterator[tuple[Record, Doc]]:
    with inputs.progress(hidden=sys.stdout.isatty()) as progress:
        for batch in batch_records(inputs.records()):
            for pair in scorer.docs(batch):
                yield pair
                progress.update()


def print_rows(rows: list[Row]) -> None:
    typer.echo(Writer("jsonl").spell(rows), nl=False)
