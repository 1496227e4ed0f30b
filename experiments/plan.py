"""What a study is: which models are trained on what, and what they are tested on."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from spacy_coherence.corpora.protocols import PROTOCOLS

Overrides = dict[str, Any]

MODEL = "components.coherence.model"
BATCH = "training.batcher.size"
EPOCHS = "training.max_epochs"
DEV = "corpora.dev.limit"


@dataclass(frozen=True)
class Test:
    """One call of `evaluate`, on a prepared corpus or on a file."""

    source: str | Path
    tasks: tuple[str, ...] = ("discrimination",)
    options: tuple[object, ...] = ()
    is_optional: bool = False  # a licensed corpus, which the user may lack


@dataclass(frozen=True)
class Variant:
    """With several seeds, the variant's result is their ensemble.

    `corpus` and `tests` replace the study's. `encoder` is the run to take it from, as STUDY/RUN.
    """

    name: str
    config: str
    seeds: int = 1
    overrides: Overrides = field(default_factory=dict)
    corpus: str | None = None
    tests: dict[str, Test] | None = None
    encoder: str | None = None

    def run(self, seed: int) -> str:
        return f"{self.name}-{seed}"

    @property
    def final(self) -> str:
        return f"{self.name}-ensemble" if self.seeds > 1 else self.run(0)


@dataclass(frozen=True)
class Study:
    """`kind` chooses its tables. All variants are compared with `reference`."""

    kind: str
    corpus: str
    tests: dict[str, Test]
    variants: list[Variant]
    reference: str | None = None

    @property
    def has_figures(self) -> bool:
        return self.kind == "shuffles"

    def tests_of(self, variant: Variant) -> dict[str, Test]:
        return self.tests if variant.tests is None else variant.tests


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


def without_absent_tests(study: Study, corpora: Path) -> Study:
    """`split` writes no corpus for a category with too few passages."""

    def is_kept(source: str | Path) -> bool:
        folder = corpora / source
        return folder.exists() or not (folder.parent / PROTOCOLS).is_file()

    def kept(tests: dict[str, Test]) -> dict[str, Test]:
        return {
            name: test
            for name, test in tests.items()
            if ((corpora / test.source).exists() if test.is_optional else is_kept(test.source))
        }

    variants = [
        replace(variant, tests=kept(study.tests_of(variant)))
        for variant in study.variants
        if is_kept(variant.corpus or study.corpus)
    ]
    return replace(study, tests=kept(study.tests), variants=variants)
