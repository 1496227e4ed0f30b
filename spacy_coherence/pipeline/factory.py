"""The entry point. Every spaCy process imports it, so it must stay light and never fail."""

from typing import TYPE_CHECKING

from spacy.language import Language
from thinc.api import Model

from .extensions import clash, extension_names

if TYPE_CHECKING:
    from .component import Coherence

_TEXTDESCRIPTIVES = {"textdescriptives/coherence", "textdescriptives/all"}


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

    if attribute == "coherence" and _TEXTDESCRIPTIVES & set(nlp.pipe_factories.values()):
        raise clash("TextDescriptives", attribute)
    if any(isinstance(p, Coherence) and p.attribute == attribute for _, p in nlp.components):
        raise clash("Another coherence component", attribute)
    return Coherence(nlp.vocab, model, name, attribute=attribute, sentences=sentences)
