"""`spacy-coherence score`"""

import sys
from contextlib import nullcontext
from enum import Enum
from pathlib import Path
from typing import Annotated, BinaryIO

import typer

from ..engines.processes import score_in_order
from ..output.resumable import ResumableOutput
from ..output.rows import Writer, format_for
from ..readers.record import Options
from ..readers.source import STANDARD_INPUT
from ..records import RecordScorer
from . import options as option
from .cluster import score_on_ray
from .inputs import Inputs


class OutputFormat(str, Enum):
    jsonl = "jsonl"
    csv = "csv"
    table = "table"


@option.reads_files()
def score(
    files: option.Files = None,
    model: option.Model = "en_sm",
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A .jsonl or .csv file to write."),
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
    workers: option.Workers = 1,
    ray: Annotated[
        str | None,
        typer.Option(help="A Ray cluster to score on, `auto` or `local`.", metavar="ADDRESS"),
    ] = None,
    code: option.Code = None,
    parser: option.Parser = None,
    strict: option.Strict = False,
    gpu_id: option.GpuId = -1,
    options: Options = option.DEFAULTS,
) -> None:
    """Score texts from 0 to 1. Prints a table on a terminal, and JSON Lines otherwise."""
    output = None if output == STANDARD_INPUT else output
    # A pipe or a device cannot be swapped in at the end.
    target = output if output and (output.is_file() or not output.exists()) else None
    inputs = Inputs(files, options, strict=strict, outputs=[target])
    scorer = RecordScorer(model, parser=parser, code=code, gpu_id=gpu_id, keep_columns=keep_columns)
    spelling = output_format.value if output_format else format_for(output)
    if ray:
        if workers > 1 or gpu_id >= 0 or (output_format and spelling != "jsonl"):
            raise ValueError("--ray uses every CPU and writes JSON Lines: drop the other options.")
        score_on_ray(ray, inputs, scorer, output, resume=resume)
    elif output and output.is_dir():
        raise ValueError(f"{output} is a folder. Without --ray, name a .jsonl or .csv file.")
    elif target:
        file = ResumableOutput(target, spelling, f"{scorer.settings} {spelling}")
        _score_to_file(inputs, scorer, workers, file, resume)
    elif resume:
        raise ValueError("--resume needs the file that --output names.")
    else:
        with output.open("wb") if output else nullcontext(sys.stdout.buffer) as stream:
            _score_to_stream(inputs, scorer, workers, Writer(spelling), stream)
    inputs.failures.conclude("Their rows give the cause.")


def _score_to_file(
    inputs: Inputs, scorer: RecordScorer, workers: int, file: ResumableOutput, resume: bool
) -> None:
    records = inputs.unwatched()
    file.start(records, resume=resume)
    inputs.failures.count = file.progress.failures
    with inputs.progress(done=file.progress.records) as progress:
        for batch, rows in score_in_order(scorer, inputs.failures.watch(records), workers):
            file.write(batch, rows)
            progress.update(len(batch))
    file.finish()


def _score_to_stream(
    inputs: Inputs, scorer: RecordScorer, workers: int, writer: Writer, stream: BinaryIO
) -> None:
    _ = scorer.pipe  # a wrong model is an error, even without input
    with inputs.progress(hidden=stream.isatty()) as progress:  # there, the rows show it
        for batch, rows in score_in_order(scorer, inputs.records(), workers):
            stream.write(writer.spell(rows).encode())
            stream.flush()
            progress.update(len(batch))
