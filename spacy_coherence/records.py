"""Records in, scored Docs or rows of results out."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from threading import Lock

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from .hosts import host_pipeline, import_code
from .output.rows import Row, with_columns
from .pipeline.bundle import DESCRIPTION
from .pipeline.component import Coherence
from .pipeline.locate import locate_bundle
from .readers.record import Record

_SCORING = Lock()  # threads share a vocab, and one's memory zone would free another's words
_BATCH_RECORDS = 64
_BATCH_CHARACTERS = 500_000


@lru_cache(maxsize=4)
def _load(
    model: str, parser: str | None, code: Path | None, gpu_id: int, version: int
) -> tuple[Language, Coherence]:
    if code:
        import_code(code)
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)
    pipe = Coherence(spacy.blank("xx").vocab, model)
    return host_pipeline(pipe._bundle.lang, parser), pipe


class RecordScorer:
    """Pickles as its settings. Like scorers in one process share a model, loaded on first use."""

    def __init__(
        self,
        model: str,
        *,
        parser: str | None = None,
        code: Path | None = None,
        gpu_id: int = -1,
        keep_columns: bool = False,
    ) -> None:
        self.keep_columns = keep_columns
        # With the time, so that a later scorer does not get weights that a folder once held.
        self._key = (
            model,
            parser,
            code,
            gpu_id,
            (locate_bundle(model) / DESCRIPTION).stat().st_mtime_ns,
        )

    @property
    def nlp(self) -> Language:
        return _load(*self._key)[0]

    @property
    def pipe(self) -> Coherence:
        return _load(*self._key)[1]

    @property
    def settings(self) -> str:
        """All that its rows depend on."""
        return f"{self.pipe.model_id} {self.keep_columns} {self._key[1]}"

    def docs(self, records: Sequence[Record]) -> Iterator[tuple[Record, Doc]]:
        """Each Doc is valid only until the batch's end."""
        # The vocab would otherwise keep every word of an endless stream.
        with warnings.catch_warnings(), self.nlp.memory_zone():
            warnings.filterwarnings("ignore", "The coherence model knows only")  # each row says so
            docs = self.pipe.pipe(self.nlp.pipe(record.text for record in records))
            yield from zip(records, docs, strict=True)

    def __call__(self, records: Sequence[Record]) -> list[Row]:
        with _SCORING:
            return [self.row(record, doc) for record, doc in self.docs(records)]

    def row(self, record: Record, doc: Doc) -> Row:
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
