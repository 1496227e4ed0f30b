"""From records to the documents that models are evaluated on."""

from collections.abc import Sequence
from dataclasses import replace

from spacy.tokens import Doc

from ..document import Document
from ..hosts import host_pipeline
from ..pipeline.bundle import Bundle
from ..pipeline.mentions import GRID, NO_TEXT
from ..pipeline.reading import read_doc
from ..readers.columns import cell_of
from ..readers.record import Record


class EvaluationReader:
    """All models get the same sentences. A DocBin's own annotations are kept."""

    def __init__(
        self,
        bundles: Sequence[Bundle],
        *,
        parser: str | None,
        rating_field: str | None,
        contrast_field: str | None,
    ) -> None:
        self.needs = [bundle.network.encoder.needs for bundle in bundles]
        self.nlp, self.reparses = host_pipeline(bundles[0].lang, parser), bool(parser)
        self.rating_field, self.contrast_field = rating_field, contrast_field

    def __call__(self, record: Record) -> Document:
        doc = self.nlp(record.text) if record.doc is None or self.reparses else record.doc
        doc.cats = record.doc.cats if record.doc else {}
        document = self._read(doc, record)
        if self.rating_field:
            rating = cell_of(record, self.rating_field, "--rating-field")
            document = replace(document, rating=rating)
        if self.contrast_field:
            text = cell_of(record, self.contrast_field, "--contrast-field") or ""
            document = replace(document, contrast=self._read(self.nlp(text), record))
            if min(len(document), len(document.contrast or ())) < 2:
                raise ValueError(
                    f"{record.id}: a minimal pair needs two sentences in the text, and two in the "
                    f"column '{self.contrast_field}'. See --contrast-field."
                )
        return document

    def _read(self, doc: Doc, record: Record) -> Document:
        if GRID in doc.user_data and not all("POS" in own for own in self.needs):
            raise ValueError(NO_TEXT)
        reading = read_doc(doc, given=False, gold=True, needs=frozenset().union(*self.needs))
        if reading.missing:
            raise ValueError(
                f"A model reads a parse, and {record.id} lacks {', '.join(reading.missing)}. "
                "Give --parser en_core_web_sm."
            )
        return reading.document
