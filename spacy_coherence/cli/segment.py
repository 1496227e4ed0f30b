"""`spacy-coherence segment`"""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer
from tokenizers import Tokenizer

from ..output.rows import Row, printable
from ..readers.record import Options
from ..records import RecordScorer
from . import options as option
from .advising import print_rows, scored_docs
from .inputs import Inputs
from .terminal import show


@option.reads_files()
def segment(
    files: option.Files = None,
    model: option.Model = "en_sm",
    min_size: Annotated[
        int | None, typer.Option(min=0, help="By default, a quarter of --max-size.")
    ] = None,
    max_size: Annotated[int, typer.Option(min=1, help="In characters, or in tokens.")] = 2000,
    tokenizer: Annotated[
        str | None,
        typer.Option(help="Count its tokens: a Hugging Face name, a folder or a tokenizer.json."),
    ] = None,
    as_json: option.Json = False,
    code: option.Code = None,
    parser: option.Parser = None,
    strict: option.Strict = False,
    gpu_id: option.GpuId = -1,
    options: Options = option.DEFAULTS,
) -> None:
    """Cut texts where the subject changes. Prints JSON Lines, unless on a terminal."""
    inputs = Inputs(files, options, strict=strict)
    scorer = RecordScorer(model, parser=parser, gpu_id=gpu_id)
    length = _token_counter(tokenizer) if tokenizer else len
    for record, doc in scored_docs(inputs, scorer):
        rows: list[Row] = [
            {
                "id": record.id,
                "segment": number,
                "start_char": span.start_char,
                "end_char": span.start_char + len(span.text_with_ws),
                "size": length(span.text_with_ws),
                "text": span.text_with_ws,
            }
            for number, span in enumerate(scorer.pipe.segments(doc, min_size, max_size, length))
        ]
        if as_json or not sys.stdout.isatty():
            print_rows([{"id": record.id, "error": record.error}] if record.error else rows)
            continue
        for row in rows:
            typer.echo(printable("--- {id}, segment {segment}, size {size}".format(**row)))
            show(row["text"].rstrip())
    inputs.failures.conclude("They have no segments.")


def _token_counter(source: str) -> Callable[[str], int]:
    path = Path(source) / "tokenizer.json" if Path(source).is_dir() else Path(source)
    try:
        loaded = (
            Tokenizer.from_file(str(path)) if path.exists() else Tokenizer.from_pretrained(source)
        )
    except Exception as error:  # the library raises nothing narrower
        raise OSError(f"Cannot load the tokenizer '{source}': {error}") from error
    loaded.no_truncation()
    loaded.no_padding()
    return lambda text: len(loaded.encode(text))
