"""The `coherence` component. It handles Docs; the bundle's network handles numbers."""

import multiprocessing
import os
import threading
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import srsly
import torch
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, get_torch_default_device, noop

from ..document import Document
from ..embeddings import Embeddings
from ..nn.network import Network
from ..tasks.evaluation import evaluate
from .advice import Advice
from .bundle import Bundle, load_bundle, read_bundle
from .doubts import OTHER_LANGUAGE, find_doubts
from .extensions import Annotation, annotate, register_extensions
from .learning import (
    accumulate_gradients,
    check_corpora,
    fit_ratings,
    initialize_network,
    parsing_command,
)
from .locate import locate_bundle
from .prediction import predict
from .reading import Reading, read_doc

_SENTENCE_MODES = ("auto", "given")
_LOADING = threading.Lock()
_IMPORTING_PROCESS = os.getpid()


class Coherence(TrainablePipe, Advice):
    """Scores how well a Doc hangs together.

    A factory cannot tell `add_pipe` from `spacy.load`, so a named model is loaded on first use,
    unless `from_disk` came first.
    """

    def __init__(
        self,
        vocab: Vocab,
        model: str | Model[Any, Any],
        name: str = "coherence",
        *,
        attribute: str = "coherence",
        sentences: str = "auto",
    ) -> None:
        if sentences not in _SENTENCE_MODES:
            raise ValueError(f"`sentences` must be one of {_SENTENCE_MODES}, got {sentences!r}.")
        if not isinstance(model, str) and "network" not in getattr(model, "attrs", ()):
            raise ValueError("`model` must be a name, a folder or spacy_coherence.Network.v1.")
        register_extensions(attribute)
        super().__init__(vocab, noop() if isinstance(model, str) else model, name)
        self.attribute = attribute
        self._given = sentences == "given"
        self._source = model if isinstance(model, str) else None
        self._device = get_torch_default_device()
        self._loaded: Bundle | None = None
        self._model_id: str | None = None
        self._warned_of_language = False

    @property
    def model_id(self) -> str:
        """The model's name and a hash. A threshold holds for one id only."""
        if self._model_id is None:
            self._model_id = self._bundle.identify()
        return self._model_id

    @property
    def _bundle(self) -> Bundle:
        with _LOADING:
            if self._loaded is None and self._source is not None:
                self._adopt(load_bundle(locate_bundle(self._source)))
        if self._loaded is None:
            raise ValueError(f"The component '{self.name}' has no weights. Train or load it first.")
        return self._loaded

    @property
    def _needs(self) -> frozenset[str]:
        network = self._bundle.network if self._source else self.model.attrs["network"]
        return network.encoder.needs

    def _adopt(self, bundle: Bundle) -> None:
        with torch.inference_mode(False):
            bundle.network.to(self._device).eval()
        self.model, self._loaded, self._model_id = bundle.model, bundle, None

    def predict(self, docs: Iterable[Doc]) -> list[Annotation]:
        # Torch's threads do not survive a fork, and workers already share the cores among them.
        if os.getpid() != _IMPORTING_PROCESS or multiprocessing.parent_process():
            torch.set_num_threads(1)
        bundle = self._bundle
        docs, needs = list(docs), bundle.network.encoder.needs
        readings = [read_doc(doc, given=self._given, needs=needs) for doc in docs]
        if missing := next((reading.missing for reading in readings if reading.missing), None):
            raise ValueError(
                f"This model reads a parse, and a Doc lacks {', '.join(missing)}. Add the "
                "component to a trained pipeline such as en_core_web_sm, after its other "
                "components, or give a command --parser en_core_web_sm."
            )
        predictions = predict(bundle, [reading.document for reading in readings])
        return [
            Annotation(r.offsets, p.score, p.pairs, p.classes, self._doubt(r, doc.lang_, bundle))
            for doc, r, p in zip(docs, readings, predictions, strict=True)
        ]

    def _doubt(self, reading: Reading, host_lang: str, bundle: Bundle) -> list[str]:
        doubts = find_doubts(reading, host_lang, bundle)
        if OTHER_LANGUAGE in doubts and not self._warned_of_language:
            self._warned_of_language = True
            warnings.warn(
                f"The coherence model knows only the language '{bundle.lang}', and a text or its "
                f"pipeline ('{host_lang}') seems to be in another. Such scores mean little, "
                f"and are marked '{OTHER_LANGUAGE}' in doc._.{self.attribute}_warnings.",
                stacklevel=2,
            )
        return doubts

    def set_annotations(self, docs: Iterable[Doc], scores: list[Annotation]) -> None:
        register_extensions(self.attribute)  # an unpickled pipeline has none
        for doc, annotation in zip(docs, scores, strict=True):
            annotate(doc, self.attribute, annotation)

    def _read_reference(self, doc: Doc, corpus_path: str | None = None) -> Document:
        reading = read_doc(doc, given=self._given, gold=True, needs=self._needs)
        if reading.missing:
            raise ValueError(
                f"This model reads a parse, and a text of the corpus lacks "
                f"{', '.join(reading.missing)}. Add it with:\n"
                + parsing_command(corpus_path, self._needs)
            )
        return reading.document

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        embeddings: Callable[[], Embeddings | None] | None = None,
        encoder: Callable[[], dict[str, Any]] | None = None,
        start: Callable[[], Network] | None = None,
    ) -> None:
        """Give an architecture fresh weights. A named model keeps its own."""
        if self._source is not None:
            return
        if nlp is None:
            raise ValueError("A new coherence model needs its config: call nlp.initialize().")
        config = nlp.config.interpolate()
        check_corpora(config["corpora"])
        # spaCy makes a loaded pipeline's optimizer without filling in variables.
        nlp.config["training"]["optimizer"] = config["training"]["optimizer"]
        architecture = config["components"][self.name]["model"]
        bundle = Bundle(self.model, architecture, "custom", str(nlp.lang))
        path = config["paths"].get("train")
        initialize_network(
            bundle,
            lambda: (example.reference for example in get_examples()),
            lambda doc: self._read_reference(doc, path),
            embeddings,
            encoder,
            start,
            path,
        )
        self._adopt(bundle)
        fit_ratings(bundle.network, (self._read_reference(e.reference) for e in get_examples()))

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from the references. Dropout belongs to the architecture, so `drop` is unused."""
        examples = list(examples)
        validate_examples(examples, "Coherence.update")
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        bundle = self._bundle
        documents = [self._read_reference(example.reference) for example in examples]
        for objective, tensor in accumulate_gradients(bundle, documents).items():
            key, loss = f"{self.name}/{objective}", tensor.item()
            losses[key] = losses.get(key, 0.0) + loss
            losses[self.name] += bundle.objectives[objective].weight * loss
            self._drop_calibration(bundle)
        if sgd:
            self.finish_update(sgd)
        return losses

    def _drop_calibration(self, bundle: Bundle) -> None:
        """It was fitted to other weights."""
        if bundle.calibration:
            bundle.calibration = bundle.detectors = self._model_id = None
            warnings.warn(
                f"Training changes the model of '{self.name}' and removes its calibration. To "
                "train only other components, list it in [training] frozen_components, or pass "
                f"exclude=['{self.name}'] to nlp.update.",
                stacklevel=2,
            )

    def finish_update(self, sgd: Optimizer) -> None:
        super().finish_update(sgd)
        self._model_id = None

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, float | None]:
        documents = (self._read_reference(example.reference) for example in examples)
        network = self._bundle.network
        with torch.inference_mode():
            return {f"{self.attribute}_{k}": v for k, v in evaluate(network, documents).items()}

    # TrainablePipe's own four methods would also write the host's whole vocab.
    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        data: bytes = srsly.msgpack_dumps(self._bundle.to_files())
        return data

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> "Coherence":
        self._adopt(read_bundle(srsly.msgpack_loads(bytes_data).__getitem__, Path(self.name)))
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self._bundle.to_disk(Path(path))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "Coherence":
        self._adopt(load_bundle(Path(path)))
        return self

    def __reduce__(self) -> Any:
        if self._source is not None:
            _ = self._bundle  # a pickle carries its weights, like any saved pipeline
        return super().__reduce__()
