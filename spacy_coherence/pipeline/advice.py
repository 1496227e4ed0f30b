"""The component's methods that are asked for on a scored Doc."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import pairwise
from operator import index

import numpy as np
import spacy
import torch
from spacy.tokens import Doc, Span, Token

from ..advice import ordering
from ..advice.detectors import Detectors
from ..advice.findings import Finding, find
from ..advice.judge import Judge
from ..advice.links import Links
from ..advice.suspects import gaps
from ..document import Document
from ..orders import Orders
from ..tasks.calibration import Calibration
from ..tasks.saliency import word_saliency
from .bundle import Bundle
from .echoes import find_echoes
from .extensions import scored_offsets
from .reading import Reading, read_doc
from .segments import cut_segments

_blank = cache(spacy.blank)  # a component cannot reach its pipeline's tokenizer


class Advice:
    """Indices count `doc._.coherence_sents`. Each call encodes the text anew."""

    attribute: str
    _given: bool

    @property
    def _bundle(self) -> Bundle:
        raise NotImplementedError

    @torch.inference_mode()
    def findings(self, doc: Doc, min_confidence: float = 0.5) -> list[Finding]:
        """Likely faults, in the text's order. 0.5 stands at the stated rate of false alarms."""
        if not 0 <= min_confidence <= 1:
            raise ValueError(f"min_confidence lies between 0 and 1, got {min_confidence}.")
        detectors, reading = self._detectors("findings"), self._read_scored(doc)
        if len(document := reading.document) < 2:
            return []
        judge = self._judge(document)
        return find(judge, detectors, document, reading.offsets, reading.sections, min_confidence)

    @torch.inference_mode()
    def score_order(self, doc: Doc, order: Sequence[int]) -> float | None:
        """What `doc._.coherence` would be if the sentences stood in this order."""
        document, order = self._read_scored(doc).document, list(map(index, order))
        if sorted(order) != list(range(len(document))):
            raise ValueError(
                f"`order` must hold each index of the {len(document)} scored sentences once, "
                f"from 0. Got {order!r:.200}."
            )
        return (
            None if len(order) < 2 else float(self._judge(document).scores([(document, order)])[0])
        )

    def reorder(self, doc: Doc, keep_first: bool = True) -> list[int]:
        """The best order that was found: the one as written, unless the score rises."""
        return self._reorder(doc, keep_first, fences=())

    @torch.inference_mode()
    def _reorder(self, doc: Doc, keep_first: bool, fences: Iterable[int]) -> list[int]:
        """No sentence passes a heading, or the start of one of the `fences`."""
        self._need_pairs("reorder")
        reading = self._read_scored(doc)
        if len(document := reading.document) < 2:
            return list(range(len(document)))
        edges = sorted({0, *reading.sections, *fences, len(document)})
        runs = (range(*pair) for pair in pairwise(edges))
        return ordering.reorder(self._judge(document), document, runs, keep_first=keep_first)

    @torch.inference_mode()
    def best_position(self, doc: Doc, sentence: str | Doc) -> int:
        """The index at which a new sentence fits best. A model that reads a parse needs a Doc."""
        document, new = self._read_scored(doc).document, self._read_sentence(doc, sentence)
        return ordering.best_position(self._judge(document, new), document) if document else 0

    @torch.inference_mode()
    def segments(
        self,
        doc: Doc,
        min_size: int | None = None,
        max_size: int = 2000,
        length: Callable[[str], int] = len,
    ) -> list[Span]:
        """Spans that tile the Doc, cut where the subject changes. `length` measures a text.

        `min_size` is by default a quarter of `max_size`, which only a lone token may pass.
        """
        min_size = max_size // 4 if min_size is None else min_size
        if not 0 <= min_size <= max_size or max_size <= length(""):
            raise ValueError(
                f"Expected 0 <= min_size <= max_size, and room for some text. Got {min_size} and "
                f"{max_size}."
            )
        detectors, reading = self._detectors("segments"), self._read_scored(doc)
        changes = np.zeros(0)
        if len(document := reading.document) >= 2:
            joins = gaps(Links(document, self._judge(document).links))
            changes = detectors.weigh("gap", joins) - detectors.boundary
        return cut_segments(doc, reading, changes, min_size, max_size, length)

    def saliency(self, doc: Doc) -> list[float]:
        """For each token, the norm of the raw score's gradient: 0 if the model did not read it."""
        network, reading, norms = self._bundle.network, self._read_scored(doc), [0.0] * len(doc)
        if not network.encoder.has_words:
            raise self._cannot("saliency", "has no vectors of words")
        if len(reading.document) >= 2:
            found = word_saliency(network, reading.document)
            for tokens, row in zip(reading.word_tokens(), found, strict=True):
                for token, norm in zip(tokens, row, strict=True):
                    norms[token] = norm
        return norms

    @torch.inference_mode()
    def attention(self, doc: Doc) -> list[float]:
        """The weight of each sentence in the document's vector. They sum to 1."""
        network, document = self._bundle.network, self._read_scored(doc).document
        if not network.scorer.has_attention:
            raise self._cannot("attention", "has none over sentences")
        if len(document) < 2:
            return [1.0] * len(document)
        return network.scorer.attend(
            network.encode([document]), Orders.as_written([document])
        ).tolist()

    @torch.inference_mode()
    def linking_words(self, doc: Doc) -> list[list[tuple[Token, Token]]]:
        """For each adjacent pair of sentences, the words of the first that the second echoes."""
        network, reading = self._bundle.network, self._read_scored(doc)
        if not network.encoder.has_words:
            raise self._cannot("linking_words", "has no vectors of words")
        return find_echoes(network, doc, reading) if len(reading.document) >= 2 else []

    def _judge(self, *documents: Document) -> Judge:
        return Judge(self._bundle.network, self._bundle.calibration or Calibration(), documents)

    def _cannot(self, method: str, reason: str) -> ValueError:
        return ValueError(f"The model '{self._bundle.name}' cannot give `{method}`: it {reason}.")

    def _need_pairs(self, method: str) -> None:
        if not self._bundle.network.scorer.has_pairs:
            raise self._cannot(method, "has no pair scorer")

    def _detectors(self, method: str) -> Detectors:
        self._need_pairs(method)
        if not (detectors := self._bundle.detectors):
            raise self._cannot(method, "has no thresholds yet. Run spacy-coherence calibrate")
        return detectors

    def _read_scored(self, doc: Doc) -> Reading:
        """By the sentences that were scored, even if a later component has found others."""
        offsets, needs = scored_offsets(self.attribute, doc), self._bundle.network.encoder.needs
        if offsets is not None:
            cuts = [start for start, _ in offsets[1:]]
            for reading in (
                read_doc(doc, given=self._given, needs=needs, cuts=c) for c in (None, cuts)
            ):
                if reading.offsets == offsets and not reading.missing:
                    return reading
        raise ValueError(
            "Advice needs a Doc as this component scored it. Make it with nlp(text), or score it "
            "again with nlp.get_pipe(name)(doc)."
        )

    def _read_sentence(self, doc: Doc, sentence: str | Doc) -> Document:
        """Several sentences are read as one."""
        needs = self._bundle.network.encoder.needs
        if isinstance(sentence, str):
            if needs:
                raise self._cannot("best_position", "reads a parse, so give it nlp(sentence)")
            sentence = _blank(doc.lang_ or self._bundle.lang)(sentence)
        if not any(map(str.isalnum, sentence.text)):
            raise ValueError(f"The new sentence has no words: {sentence.text!r:.80}")
        return read_doc(sentence, given=True, needs=needs, cuts=[]).document
