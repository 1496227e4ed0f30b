"""Records in, rows of results out."""

import re
import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence

import spacy
from spacy.tokenizer import Tokenizer

from .output.rows import Row, with_columns
from .pipeline.component import Coherence
from .readers.record import Record

_BATCH_RECORDS = 64
_BATCH_CHARACTERS = 500_000
# spaCy peels punctuation off a word one mark at a time, which on "!!!..." takes minutes.
_ENDLESS_WORD = re.compile(r".{2000}|.*?(?:\W{100}|[!-~]{200})")


class BatchScorer:
    def __init__(self, model: str, *, keep_columns: bool = False) -> None:
        self.keep_columns = keep_columns
        self.pipe = Coherence(spacy.blank("xx").vocab, model)
        self.nlp = spacy.blank(self.pipe._bundle.lang)
        self.nlp.max_length = sys.maxsize  # the reader has its own limit
        guard_tokenizer(self.nlp.tokenizer)

    def __call__(self, records: Sequence[Record]) -> list[Row]:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The coherence model knows only")  # each row says so
            # The vocab would otherwise keep every word of an endless stream.
            with self.nlp.memory_zone():
                docs = self.pipe.pipe(self.nlp.make_doc(record.text) for record in records)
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


def guard_tokenizer(tokenizer: object) -> None:
    if isinstance(tokenizer, Tokenizer) and tokenizer.token_match is None:
        tokenizer.token_match = _ENDLESS_WORD.match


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
