"""`spacy-coherence filter`"""

import pickle
from array import array
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import Enum
from pathlib import Path
from tempfile import TemporaryFile
from typing import Annotated

import numpy as np
import typer

from ..engines.processes import score_in_order
from ..files import is_stream, replacing
from ..output.rows import Row, Writer, format_for, with_columns
from ..readers.record import Options, Record
from ..readers.source import STANDARD_INPUT
from ..records import RecordScorer
from . import options as option
from .inputs import Inputs
from .terminal import say

_KEPT_FIELDS = ("coherence", "coherence_warnings")
_REASON = "coherence_reason"

Batch = list[tuple[Row, str | None]]  # rows, each with the reason to reject it


class Unscored(str, Enum):
    keep = "keep"
    reject = "reject"


@option.reads_files()
def filter_rows(
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The kept rows: .jsonl or .csv.", dir_okay=False)
    ],
    files: option.Files = None,
    rejected: Annotated[
        Path | None, typer.Option(help="By default, NAME.rejected beside them.", dir_okay=False)
    ] = None,
    min_score: Annotated[
        float | None, typer.Option(min=0, max=1, help="Keep the rows that score so high.")
    ] = None,
    keep_fraction: Annotated[
        float | None, typer.Option(min=0, max=1, help="Keep this share of the scored rows.")
    ] = None,
    unscored: Annotated[
        Unscored, typer.Option(help="What becomes of a text of fewer than two sentences.")
    ] = Unscored.reject,
    model: option.Model = "en_sm",
    workers: option.Workers = 1,
    code: option.Code = None,
    parser: option.Parser = None,
    strict: option.Strict = False,
    gpu_id: option.GpuId = -1,
    options: Options = option.DEFAULTS,
) -> None:
    """Keep the rows that score well, and write the others apart, each with its reason."""
    if (min_score is None) == (keep_fraction is None):
        raise ValueError("Give either --min-score or --keep-fraction.")
    if STANDARD_INPUT in (output, rejected):
        raise ValueError("Name a file, or for a stream /dev/stdout.")
    if is_stream(output) and not rejected:
        raise ValueError(f"{output} is no file to put the rejected rows beside. Give --rejected.")
    rejected = rejected or output.with_name(f"{output.stem}.rejected{output.suffix}")
    if rejected.resolve() == output.resolve():
        raise ValueError("--output and --rejected must name two files.")
    inputs = Inputs(files, options, strict=strict, outputs=[output, rejected])
    scorer = RecordScorer(model, parser=parser, code=code, gpu_id=gpu_id)
    model_id, counts = scorer.pipe.model_id, [0, 0]
    with (
        _writing(output, _KEPT_FIELDS) as keep,
        _writing(rejected, (*_KEPT_FIELDS, _REASON)) as drop,
    ):
        batches = _score(inputs, scorer, workers, unscored, min_score or 0)
        if keep_fraction is not None:
            batches = _keep_best(
                batches, keep_fraction, None if is_stream(output) else output.parent
            )
        for batch in batches:
            counts[0] += keep([row for row, reason in batch if not reason])
            counts[1] += drop([row | {_REASON: reason} for row, reason in batch if reason])
    say(f"{model_id} kept {counts[0]:,} in {output}, and rejected {counts[1]:,} in {rejected}.")
    inputs.failures.conclude("They are among the rejected.")


def _score(
    inputs: Inputs, scorer: RecordScorer, workers: int, unscored: Unscored, min_score: float
) -> Iterator[Batch]:
    def judge(record: Record, result: Row) -> tuple[Row, str | None]:
        score, reason = result["coherence"], None
        if record.error:
            reason = f"unreadable: {record.error}"
        elif score is None and unscored == Unscored.reject:
            reason = "too_short"
        elif score is not None and score < min_score:
            reason = "below_min_score"
        own = dict(zip(_KEPT_FIELDS, (score, result["warnings"]), strict=True))
        columns = record.columns or {"id": record.id, "text": record.text}
        return with_columns(own, columns, (*_KEPT_FIELDS, _REASON)), reason

    with inputs.progress() as progress:
        for records, results in score_in_order(scorer, inputs.records(), workers):
            yield list(map(judge, records, results))
            progress.update(len(records))


def _keep_best(batches: Iterator[Batch], fraction: float, folder: Path | None) -> Iterator[Batch]:
    """The rows wait on disk until all have a score. Of equals, the first are kept."""
    scores, waiting = array("d"), 0
    with TemporaryFile(dir=folder) as spool:
        for batch in batches:
            scores.extend(row["coherence"] for row, _ in batch if row["coherence"] is not None)
            pickle.dump(batch, spool)
            waiting += 1
        best = np.argsort(-np.asarray(scores), kind="stable")[: round(fraction * len(scores))]
        is_kept = np.zeros(len(scores), dtype=bool)
        is_kept[best] = True
        if len(best):
            say(f"The lowest score that is kept is {scores[best[-1]]}.")
        reasons = (None if kept else "outside_keep_fraction" for kept in is_kept)
        spool.seek(0)
        for _ in range(waiting):
            rows = pickle.load(spool)
            yield [(row, why if row["coherence"] is None else next(reasons)) for row, why in rows]


@contextmanager
def _writing(path: Path, fields: tuple[str, ...]) -> Iterator[Callable[[list[Row]], int]]:
    writer = Writer(format_for(path), fields=fields)
    # Without the mark, Excel would read the sheet as Windows-1252.
    encoding = "utf-8-sig" if writer.format == "csv" else "utf-8"
    with replacing(path) as draft, draft.open("w", encoding=encoding, newline="") as file:

        def write(rows: list[Row]) -> int:
            file.write(writer.spell(rows) if rows else "")
            return len(rows)

        yield write
        file.write(writer.spell([]))  # a sheet without rows still has a header
