"""Scores for a column of texts, in the shape that Ray Data, `datasets` and pandas hand on."""

from typing import Any

import numpy as np

from .readers.read import check_record
from .readers.record import Options, Record
from .records import RecordScorer, batch_records

__all__ = ["BatchScorer"]


class BatchScorer:
    """Pickles as its settings, and loads its model once in each process, on first use."""

    def __init__(
        self, model: str = "en_sm", *, text_field: str = "text", parser: str | None = None
    ) -> None:
        self._scorer, self._text_field = RecordScorer(model, parser=parser), text_field

    def __call__(self, batch: Any) -> dict[str, Any]:
        """A mapping of columns, or a data frame, with four more columns.

        Their types never vary, as Arrow infers a whole column's from its first batch.
        """
        if self._text_field not in batch:
            raise ValueError(f"text_field '{self._text_field}' is not one of {list(batch)}.")
        if isinstance(texts := batch[self._text_field], str):
            raise ValueError("BatchScorer takes columns, not one row. In `map`, set batched=True.")
        rows = [row for part in batch_records(map(_record, texts)) for row in self._scorer(part)]
        return {name: batch[name] for name in batch} | {
            "coherence": np.array([row["coherence"] for row in rows], dtype=np.float64),
            "coherence_sentences": np.array([row["sentences"] for row in rows], dtype=np.int64),
            "coherence_warnings": [" ".join(row["warnings"]) for row in rows],
            "coherence_model": [row["model"] for row in rows],
        }


def _record(text: object) -> Record:
    if isinstance(text, str):
        return check_record(Record(None, str(text)), "text", Options())
    return Record.failed("text", "not a string")
