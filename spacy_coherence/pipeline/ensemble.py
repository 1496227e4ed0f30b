"""Join trained bundles into one that averages their predictions."""

from collections.abc import Sequence
from typing import Any

from spacy.util import registry

from ..objectives.labels import DependencyLabels
from .bundle import Bundle


def join_bundles(bundles: Sequence[Bundle], name: str) -> Bundle:
    """The members' calibrations and dependency heads are left behind: scoring needs neither."""
    first = bundles[0]
    for bundle in bundles:
        if (bundle.lang, bundle.network.classes) != (first.lang, first.network.classes):
            raise ValueError(
                f"Members must share their language and classes. One has '{first.lang}' and "
                f"{first.network.classes}, another '{bundle.lang}' and {bundle.network.classes}."
            )
        if hasattr(bundle.network.encoder, "members"):
            raise ValueError("An ensemble cannot be a member. Name its own members instead.")
    objectives = {
        key: block
        for key, block in first.architecture["objectives"].items()
        if not isinstance(first.objectives[key], DependencyLabels)
    }
    architecture = first.architecture | {
        "encoder": _block(bundles, "encoder"),
        "scorer": _block(bundles, "scorer"),
        "objectives": objectives,
    }
    joined = Bundle(registry.resolve({"m": architecture})["m"], architecture, name, first.lang)
    network: Any = joined.network
    for bundle, encoder, scorer in zip(
        bundles, network.encoder.members, network.scorer.members, strict=True
    ):
        encoder.load_state_dict(bundle.network.encoder.state_dict())
        scorer.load_state_dict(bundle.network.scorer.state_dict())
    network.settle(token_width=0, labels=[], classes=first.network.classes)
    network.eval()
    return joined


def _block(bundles: Sequence[Bundle], part: str) -> dict[str, Any]:
    members = {f"member{i:03}": bundle.architecture[part] for i, bundle in enumerate(bundles)}
    return {"@architectures": f"spacy_coherence.Ensemble{part.title()}.v1", "members": members}
