"""After the last step: observe a model on held-out text, and store it without that text."""

from pathlib import Path
from typing import Any

import spacy
import srsly
import torch
from spacy.language import Language
from spacy.tokens import DocBin
from spacy.util import load_config, load_model_from_config

from .. import __version__
from ..document import Document
from ..files import replacing
from ..nn.network import Network
from ..pipeline.bundle import Bundle
from ..pipeline.component import Coherence
from ..pipeline.reading import read_doc
from ..tasks.evaluation import Observations, observe
from .figures import ORDER_TASKS
from .folders import REPORT


def read_split(folder: Path, lang: str) -> list[tuple[int, Document]]:
    """Each passage, with the place of its text."""
    vocab = spacy.blank(lang).vocab
    docs = (
        d for p in sorted(folder.glob("*.spacy")) for d in DocBin().from_disk(p).get_docs(vocab)
    )
    read = ((doc, read_doc(doc, given=False, gold=True).document) for doc in docs)
    return [(int(doc.user_data["document"]), own) for doc, own in read if len(own) >= 2]


@torch.inference_mode()
def observe_held_out(
    network: Network, documents: list[Document], *, rated: bool
) -> list[Observations]:
    return list(observe(network, documents, [*ORDER_TASKS, *(["classes"] if rated else [])]))


def bundle_of(nlp: Language) -> Bundle:
    pipe = nlp.get_pipe("coherence")
    assert isinstance(pipe, Coherence)
    return pipe._bundle


def save_model(
    bundle: Bundle, trained: Path, output: Path, corpus: Path | None, report: dict[str, Any]
) -> None:
    """In a new pipeline, as the `trained` one's vocab lists every word of the user's texts."""
    config = load_config(trained / "config.cfg", interpolate=False)
    config["paths"] |= {split: corpus and str(corpus / split) for split in ("train", "dev")}
    nlp = load_model_from_config(config, auto_fill=True)
    nlp.meta["requirements"] = [f"spacy-coherence>={__version__}"]
    with replacing(output) as draft:
        nlp.to_disk(draft, exclude=["coherence"])
        bundle.to_disk(draft / "coherence")
        srsly.write_json(draft / REPORT, report)
