"""The spaCy config that trains a user's model."""

from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import spacy
from spacy.util import load_config
from thinc.api import Config

from ..encoders.transformer import TransformerEncoder
from ..pipeline.bundle import Bundle

_SCRATCH = Path(__file__).with_name("recipe.cfg")
EVALUATIONS = 6
_FEWEST_STEPS_BETWEEN = 25
_RATED, _LABELS = "spacy_coherence.RatedScorer.v1", "spacy_coherence.DependencyLabels.v1"
_RATINGS = "spacy_coherence.Ratings.v1"


@dataclass(frozen=True)
class Recipe:
    """Starts from the model `start`, named `source`, from an `encoder`, or from neither."""

    lang: str
    source: str | None
    start: Bundle | None
    encoder: str | None
    trained_layers: int
    has_labels: bool
    is_rated: bool

    def __post_init__(self) -> None:
        network = self.start.network if self.start else None
        if network and (
            network.encoder.needs
            or not network.scorer.has_pairs
            or "members" in self._model(Config())["encoder"]
        ):
            raise ValueError(
                f"'{self.source}' is an ensemble, reads a parse or has no pair scores, and `train` "
                "cannot go on from such a model. Train its config with `fit`."
            )

    @property
    def is_from_scratch(self) -> bool:
        return not self.start and not self.encoder

    @property
    def keeps_encoder(self) -> bool:
        """A set of ratings is too small to improve a trained encoder."""
        if self.encoder:
            return not self.trained_layers
        own = self.start.architecture if self.start else {}
        is_frozen = own.get("frozen_encoder") and (
            own["scorer"]["@architectures"] != _RATED or own["encoder"].get("trained_layers") == 0
        )
        return bool(is_frozen) or (self.is_rated and not self.is_from_scratch)

    @property
    def most_epochs(self) -> int:
        """Past these a model only learns its texts by heart."""
        return 12 if self.is_from_scratch else 2 if self.start and self.is_rated else 6

    def config(self, corpus: Path, *, steps: int, dev_limit: int) -> Config:
        config = load_config(_SCRATCH, interpolate=False)
        own = spacy.blank(self.lang).config
        config["nlp"] |= {"lang": self.lang, "tokenizer": own["nlp"]["tokenizer"]}
        config["initialize"]["tokenizer"] = own["initialize"]["tokenizer"]
        config["paths"] = {split: str(corpus / split) for split in ("train", "dev")}
        config["corpora"]["dev"]["limit"] = dev_limit
        config["components"]["coherence"]["model"] = self._with_objectives(self._model(config))
        initialize, training = config["initialize"]["components"]["coherence"], config["training"]
        if self.start:
            config["paths"]["start"] = self.source
            initialize["start"] = _block("TrainedModel", "@misc", source="${paths.start}")
        elif self.encoder:
            config["paths"]["transformer"] = self.encoder
            initialize["encoder"] = _block("Transformer", "@misc", source="${paths.transformer}")
        frequency = max(-(-steps // EVALUATIONS), _FEWEST_STEPS_BETWEEN)
        training |= {"max_steps": steps, "eval_frequency": frequency}
        training["optimizer"]["learn_rate"] |= {
            "initial_rate": self._learning_rate,
            "warmup_steps": min(20, steps // 2),
        }
        if self.is_rated:
            training["score_weights"] = {"coherence_class_correlation": 0.8, "coherence_pra": 0.2}
        return config

    @property
    def _learning_rate(self) -> float:
        if self.start:
            is_transformer = isinstance(self.start.network.encoder, TransformerEncoder)
            return 3e-5 if is_transformer and not self.keeps_encoder else 1e-3
        return 2e-4 if self.trained_layers else 1e-3 if self.encoder else 3e-3

    def _model(self, config: Config) -> dict[str, Any]:
        if self.start:
            return deepcopy(self.start.architecture)
        model: dict[str, Any] = config["components"]["coherence"]["model"]
        if self.encoder:
            model["encoder"] = _block(
                "TransformerEncoder", trained_layers=self.trained_layers, ends=True
            )
            model["mixed_precision"] = True
        if self.encoder and not self.trained_layers:
            # LCD alone reads no words, so each sentence is encoded once. It needs less text too.
            lcd = {"word_overlap": False, "markers": True, "input_dropout": 0.6}
            model["scorer"] = model["scorer"]["pairs"] | lcd
            model["objectives"] = {
                "pairs": model["objectives"]["pairs"] | {"repeat_rate": 0.03},
                "markers": _block("PairMargin", "@losses", margin=None, triplets=10),
            }
        return model

    def _with_objectives(self, model: dict[str, Any]) -> dict[str, Any]:
        if model["scorer"]["@architectures"] == _RATED:
            model["scorer"] = model["scorer"]["inner"]
        own = {k: v for k, v in model["objectives"].items() if v["@losses"] != _RATINGS}
        labels = {k: v for k, v in own.items() if v["@losses"] == _LABELS}
        model["objectives"] = {k: v for k, v in own.items() if k not in labels}
        model["frozen_encoder"] = self.keeps_encoder
        if self.has_labels:
            model["objectives"] |= labels or {"labels": {"@losses": _LABELS, "weight": 0.2}}
        if self.is_rated:
            model["scorer"] = {"@architectures": _RATED, "inner": model["scorer"]}
            model["objectives"]["ratings"] = {"@losses": _RATINGS, "weight": 1.0, "log_loss": True}
        return model


def _block(name: str, registry: str = "@architectures", **settings: Any) -> dict[str, Any]:
    return {registry: f"spacy_coherence.{name}.v1", **settings}
