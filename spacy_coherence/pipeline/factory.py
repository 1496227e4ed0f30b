"""The entry point. Every spaCy process imports it, so it must stay light and never fail."""

import warnings
from typing import TYPE_CHECKING

from spacy.language import Language
from thinc.api import Model

from .extensions import clash, extension_names

if TYPE_CHECKING:
    from .component import Coherence

_WRITE_COHERENCE = {"textdescriptives/coherence", "textdescriptives/all"}


@Language.factory(
    "coherence",
    default_config={"model": "en_sm", "attribute": "coherence", "sentences": "auto"},
    assigns=extension_names("coherence"),
    default_score_weights={"coherence_pra": 1.0},
)
def make_coherence(
    nlp: Language,
    name: str,
    model: str | Model,  # type: ignore[type-arg]
    attribute: str,
    sentences: str,
) -> "Coherence":
    from .component import Coherence

    rivals = {name for name in nlp.pipe_factories.values() if name.startswith("textdescriptives/")}
    if attribute == "coherence" and rivals & _WRITE_COHERENCE:
        raise clash("TextDescriptives", attribute)
    if attribute == "coherence" and rivals:
        warnings.warn(str(clash("TextDescriptives' extract_dict", attribute)), stacklevel=2)
    if any(isinstance(p, Coherence) and p.attribute == attribute for _, p in nlp.components):
        raise clash("Another coherence component", attribute)
    return Coherence(nlp.vocab, model, name, attribute=attribute, sentences=sentences)
