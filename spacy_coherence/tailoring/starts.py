"""What a user's model starts from, in which language, and with which dependency labels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import spacy

from ..hosts import load_parser
from ..pipeline.bundle import Bundle, load_bundle
from ..pipeline.doubts import looks_foreign
from ..pipeline.locate import locate_bundle
from ..pipeline.reading import read_doc
from .recipe import Recipe
from .texts import Tell, Text

FROM_SCRATCH = "none"
_DEFAULT = "en_sm"
_TEXTS_SAMPLED = 30
_LITTLE_TO_ADAPT, _LITTLE_FROM_SCRATCH = 20_000, 100_000  # words


@dataclass(frozen=True)
class Start:
    lang: str
    source: str | None
    bundle: Bundle | None
    encoder: str | None
    trained_layers: int
    parser: str | None

    @classmethod
    def choose(
        cls,
        model: str | None,
        encoder: str | None,
        trained_layers: int,
        lang: str | None,
        parser: str | None,
    ) -> "Start":
        if model and encoder:
            raise ValueError("A model has one start: give --model or --encoder, not both.")
        if trained_layers and not encoder:
            raise ValueError("--trained-layers counts the layers of an --encoder.")
        bundle = load_bundle(locate_bundle(model)) if model and model != FROM_SCRATCH else None
        langs = {
            "--lang": lang,
            "--model": bundle.lang if bundle else None,
            "--parser": load_parser(parser, False).lang if parser else None,
        }
        if len(found := {*filter(None, langs.values())}) > 1:
            said = ", ".join(f"{option} has '{own}'" for option, own in langs.items() if own)
            raise ValueError(f"A model has one language, but {said}.")
        lang = found.pop() if found else "en"
        try:
            spacy.blank(lang)
        except ImportError as error:
            raise ValueError(
                f"spaCy cannot read the language '{lang}'. Give its code, such as pt, or xx for "
                f"any. The cause: {error}"
            ) from error
        if not model and not encoder and lang == "en":
            model, bundle = _DEFAULT, load_bundle(locate_bundle(_DEFAULT))
        return cls(lang, model if bundle else None, bundle, encoder, trained_layers, parser)

    def recipe(self, texts: Sequence[Text], *, is_rated: bool, tell: Tell) -> Recipe:
        labelled = [all(sentence.labels for sentence in text.sentences) for text in texts]
        has_labels = bool(self.parser) or all(labelled)
        recipe = Recipe(
            self.lang,
            self.source,
            self.bundle,
            self.encoder,
            self.trained_layers,
            has_labels,
            is_rated,
        )
        words = sum(text.words for text in texts)
        origin = self.source or self.encoder or "scratch"
        tell(f"{len(texts):,} texts, {words:,} words, in '{self.lang}'. Starting from {origin}.")
        if recipe.keeps_encoder:
            recipe = replace(recipe, has_labels=False)
            hint = " See --trained-layers." if self.encoder else ""
            tell(f"Its encoder stays as it is, and learns no dependency labels.{hint}")
        elif has_labels:
            tell(f"Dependency labels come from {self.parser or 'the treebank'}.")
        else:
            lacking = (
                f"{labelled.count(False):,} texts have no" if any(labelled) else "There are no"
            )
            tell(f"{lacking} dependency labels, so that task is left out. See --parser.")
        if self.bundle and self.bundle.network.classes and not is_rated:
            tell(f"These texts have no ratings, so the new model lacks the classes of {origin}.")
        if words < (enough := _LITTLE_FROM_SCRATCH if recipe.is_from_scratch else _LITTLE_TO_ADAPT):
            tell(f"That is little text: expect no clear gain from under {enough:,} words.")
        if self.bundle and self._looks_foreign(texts, self.bundle):
            tell(f"Most texts do not look like the language '{self.lang}'. See --lang.")
        return recipe

    def _looks_foreign(self, texts: Sequence[Text], bundle: Bundle) -> bool:
        nlp, sample = spacy.blank(self.lang), texts[:_TEXTS_SAMPLED]
        docs = (nlp(" ".join(s.text for s in text.sentences)[:5000]) for text in sample)
        flags = [looks_foreign(read_doc(doc, given=False).document, bundle) for doc in docs]
        return sum(flags) > len(flags) / 2
