"""Which models are trained on what, for how long, and what they are tested on."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any

Overrides = dict[str, Any]

MODEL = "components.coherence.model"
BATCH = "training.batcher.size"
EPOCHS = "training.max_epochs"


@dataclass(frozen=True)
class Variant:
    """With several seeds, the variant's result is their ensemble."""

    name: str
    config: str
    seeds: int = 1
    overrides: Overrides = field(default_factory=dict)

    def run(self, seed: int) -> str:
        return f"{self.name}-{seed}"

    @property
    def final(self) -> str:
        return f"{self.name}-ensemble" if self.seeds > 1 else self.run(0)


@dataclass(frozen=True)
class Study:
    """`tests` gives the tasks for each corpus. All variants are compared with `reference`."""

    corpus: str
    tests: dict[str, tuple[str, ...]]
    variants: list[Variant]
    reference: str

    @property
    def is_rated(self) -> bool:
        return "classes" in self.tests[self.corpus]

    @property
    def has_figures(self) -> bool:
        return self.reference == "mtl" and not self.is_rated


_HIERARCHICAL = ("stl", "mtl", "mtl_sox", "concat_grs")
_TEXT_MODELS = ("lc", "parseq", *_HIERARCHICAL)
_GRIDS = ("grid", "grid_extended", "grid_lexical")
_SHUFFLES = ("discrimination", "insertion")
_PAPER_SIZE = {"corpora.dev.limit": 0}


def _seeds(name: str) -> int:
    return 3 if name in ("stl", "mtl") else 1


def _on_wikipedia(name: str) -> Variant:
    if name in _GRIDS:
        return Variant(name, name, overrides={EPOCHS: 2})
    objective = "cliques" if name == "lc" else "document"
    smaller = {EPOCHS: 4, BATCH: 8, f"{MODEL}.objectives.{objective}.count": 5}
    return Variant(name, name, _seeds(name), smaller)


def _on_published_grids(config: str, *, published_order: bool) -> Variant:
    overrides = {EPOCHS: 12, f"{MODEL}.encoder.published_order": published_order}
    return Variant(f"{config}_published" if published_order else config, config, 1, overrides)


def _ud_roles(name: str) -> Overrides:
    return {f"{MODEL}.objectives.labels.roles": "ud"} if name.startswith("mtl") else {}


def _on_gcdc(domain: str, *, sentence_width: int, label_weight: float) -> Study:
    """Table 3."""
    variants = []
    for name in _TEXT_MODELS:
        overrides: Overrides = dict(_PAPER_SIZE)
        if name in _HIERARCHICAL:
            overrides[f"{MODEL}.scorer.hidden_width"] = sentence_width
        if name.startswith("mtl"):
            overrides[f"{MODEL}.objectives.labels.weight"] = label_weight
        variants.append(Variant(name, f"{name}_rated", 10, overrides))
    return Study(domain, {domain: ("classes",)}, variants, "mtl")


STUDIES = {
    "wikipedia": Study(
        "wikipedia",
        {"wikipedia": _SHUFFLES, "wsj-sample": ("discrimination",)},
        [_on_wikipedia(name) for name in (*_GRIDS, *_TEXT_MODELS)],
        "mtl",
    ),
    "wsj-grids": Study(
        "wsj-grids",
        {"wsj-grids": _SHUFFLES},
        [_on_published_grids(c, published_order=p) for c in _GRIDS[:2] for p in (True, False)],
        "grid",
    ),
    "ellipse": Study(
        "ellipse",
        {"ellipse": ("classes",)},
        [
            Variant(name, f"{name}_rated", _seeds(name), {EPOCHS: 5, BATCH: 16})
            for name in _TEXT_MODELS
        ],
        "mtl",
    ),
    "wsj": Study(
        "wsj",
        {"wsj": _SHUFFLES},
        [Variant(name, name, 5, _PAPER_SIZE) for name in (*_GRIDS, *_TEXT_MODELS)],
        "mtl",
    ),
    "wsj-conllu": Study(
        "wsj-conllu",
        {"wsj-conllu": _SHUFFLES},
        [Variant(name, name, 5, _PAPER_SIZE | _ud_roles(name)) for name in _TEXT_MODELS],
        "mtl",
    ),
    "yahoo": _on_gcdc("yahoo", sentence_width=100, label_weight=0.1),
    "clinton": _on_gcdc("clinton", sentence_width=200, label_weight=0.1),
    "enron": _on_gcdc("enron", sentence_width=100, label_weight=0.2),
}


def scaled(study: Study, overrides: Overrides, seeds: int, only: Collection[str]) -> Study:
    """The study with the user's overrides, at most `seeds` seeds, and perhaps fewer variants."""
    if unknown := set(only) - {variant.name for variant in study.variants}:
        raise ValueError(f"No variant is called {unknown}: see experiments/studies.py.")
    variants = [
        replace(v, seeds=min(v.seeds, seeds), overrides=v.overrides | overrides)
        for v in study.variants
        if not only or v.name in only
    ]
    return replace(study, variants=variants)
