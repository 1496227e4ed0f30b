"""Records in, rows of results out."""

import warnings
from collections.abc import Iterable, Iterator, Sequence

import spacy

from .hosts import host_pipeline
from .output.rows import Row, with_columns
from .pipeline.component import Coherence
from .readers.record import Record

_BATCH_RECORDS = 64
_BATCH_CHARACTERS = 500_000


class BatchScorer:
    def __init__(
        self, model: str, *, parser: str | None = None, keep_columns: bool = False
    ) -> None:
        self.keep_columns = keep_columns
        self.pipe = Coherence(spacy.blank("xx").vocab, model)
        self.nlp = host_pipeline(self.pipe._bundle.lang, parser)

    def __call__(self, records: Sequence[Record]) -> list[Row]:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The coherence model knows only")  # each row says so
            # The vocab would otherwise keep every word of an endless stream.
            with self.nlp.memory_zone():
                docs = self.pipe.pipe(self.nlp.pipe(record.text for record in records))
                return [self._row(record, doc) for record, doc in zip(records, docs, strict=True)]

    def _row(self, record: Record, doc: spacy.tokens.Doc) -> Row:
        row = {
            "id": record.id,
            "coherence": doc._.coherence,
            "pairs": doc._.coherence_pairs,
            "sentences": len(doc._.coherence_sents),
            "warnings": doc._.coherence_warnings,
            "model": self.pipe.model_id,
        }
        if record.error:
            row |= {"warnings": ["unreadable"], "error": record.error}
        return with_columns(row, record.columns) if self.keep_columns else row


def batch_records(records: Iterable[Record]) -> Iterator[list[Record]]:
    batch: list[Record] = []
    size = 0
    for record in records:
        batch.append(record)
        size += len(record.text)
        if len(batch) == _BATCH_RECORDS or size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
