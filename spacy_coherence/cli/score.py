"""`spacy-coherence score`"""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from enum import Enum
from pathlib import Path
from typing import Annotated

import spacy
import typer
from tqdm import tqdm

from ..batch import BatchScorer, batch_records
from ..output.resumable import ResumableOutput
from ..output.rows import Writer
from ..readers.formats import READERS
from ..readers.listing import list_files, refuse_input_as_output
from ..readers.read import count_records, read_records
from ..readers.record import Options, Record
from ..readers.source import STANDARD_INPUT
from . import options as option
from .terminal import Failures, note_unread

_SECONDS_BEFORE_PROGRESS = 2


class OutputFormat(str, Enum):
    jsonl = "jsonl"
    csv = "csv"
    table = "table"


def score(
    files: Annotated[
        list[Path] | None, typer.Argument(help="Files, folders, or - for standard input.")
    ] = None,
    model: Annotated[
        str, typer.Option(help="A shipped model, a bundle, or a pipeline that holds one.")
    ] = "en_sm",
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A .jsonl or .csv file to write.", dir_okay=False),
    ] = None,
    output_format: Annotated[
        OutputFormat | None, typer.Option(help="If the output's ending does not tell.")
    ] = None,
    keep_columns: Annotated[
        bool, typer.Option("--keep-columns", help="Write the input's columns before the results.")
    ] = False,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on with the output of an interrupted run.")
    ] = False,
    code: option.Code = None,
    parser: option.Parser = None,
    strict: option.Strict = False,
    gpu_id: option.GpuId = -1,
    text_field: option.TextField = None,
    id_field: option.IdField = None,
    format: Annotated[str | None, option.format_option(list(READERS))] = None,
    encoding: option.Encoding = None,
    max_chars: option.MaxChars = option.DEFAULTS.max_chars,
    max_line_bytes: option.MaxLineBytes = option.DEFAULTS.max_line_bytes,
    max_unpacked_bytes: option.MaxUnpackedBytes = option.DEFAULTS.max_unpacked_bytes,
    max_nesting: option.MaxNesting = option.DEFAULTS.max_nesting,
) -> None:
    """Score texts from 0 to 1. Prints a table on a terminal, and JSON Lines otherwise."""
    if not files and sys.stdin.isatty():
        raise typer.BadParameter("Name a file or a folder, or pipe text in.")
    paths, others = list_files(files or [STANDARD_INPUT], any_suffix=format is not None)
    output = None if output == STANDARD_INPUT else output
    # A pipe or a device cannot be swapped in at the end.
    target = output if output and (output.is_file() or not output.exists()) else None
    if resume and not target:
        raise ValueError("--resume needs the file that --output names.")
    if target:
        refuse_input_as_output(target, paths)
    spelling = output_format.value if output_format else _format_for(output)
    note_unread(others)
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)
    scorer = BatchScorer(model, parser=parser, keep_columns=keep_columns)
    limits = max_chars, max_line_bytes, max_unpacked_bytes, max_nesting
    options = Options(text_field, id_field, format, encoding, *limits)
    records = (record for path in paths for record in read_records(path, options))
    failures = Failures(strict)
    if target:
        file = ResumableOutput(
            target, spelling, f"{scorer.pipe.model_id} {spelling} {keep_columns} {parser}"
        )
        file.start(records, resume=resume)
        failures.count = file.progress.failures
        for batch in _batches(failures.watch(records), paths, done=file.progress.records):
            file.write(batch, scorer(batch))
        file.finish()
    else:
        writer = Writer(spelling)
        with output.open("wb") if output else nullcontext(sys.stdout.buffer) as stream:
            # Rows on a terminal show the progress themselves.
            for batch in _batches(failures.watch(records), paths, hidden=stream.isatty()):
                stream.write(writer.spell(scorer(batch)).encode())
                stream.flush()
    failures.conclude("Their rows give the cause.")


def _format_for(output: Path | None) -> str:
    if output is None:
        return "table" if sys.stdout.isatty() else "jsonl"
    if output.suffix.lower() in (".xlsx", ".xls", ".tsv", ".parquet", ".gz", ".bz2"):
        raise ValueError(f"{output.suffix} is not written. Name a .csv or .jsonl file.")
    return "csv" if output.suffix.lower() == ".csv" else "jsonl"


def _batches(
    records: Iterator[Record], paths: list[Path], *, done: int = 0, hidden: bool = False
) -> Iterator[list[Record]]:
    shown = sys.stderr.isatty() and not hidden
    with tqdm(
        total=count_records(paths) if shown else None,
        initial=done,
        unit="text",
        delay=_SECONDS_BEFORE_PROGRESS,
        disable=not shown,
    ) as progress:
        for batch in batch_records(records):
            yield batch
            progress.update(len(batch))
