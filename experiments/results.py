"""A study's metrics files, as the tables and plots read them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import srsly

from .plan import Variant
from .studies import STUDIES

Result = dict[str, Any]


@dataclass(frozen=True)
class Results:
    """Those of the last comparison: files of other runs may lie beside them."""

    study: str
    files: dict[str, Result]

    @property
    def variants(self) -> dict[str, int]:
        """With their numbers of seeds."""
        return dict(self.files["differences"]["seeds"])

    def seeds(self, variant: str) -> list[Result]:
        return [self.files[f"{variant}-{seed}"] for seed in range(self.variants[variant])]

    def final(self, variant: str) -> str:
        if variant not in self.variants:
            return variant  # a baseline
        return Variant(variant, variant, self.variants[variant]).final

    def figure(self, run: str, corpus: str, name: str) -> Result | None:
        tests = self.files[run]["tests"]
        found: Result | None = tests[corpus]["figures"].get(name) if corpus in tests else None
        return found

    def difference(self, run: str, corpus: str, name: str) -> Result | None:
        """The reference model's figure less this run's."""
        tests = self.files["differences"]["tests"]
        found: Result | None = tests.get(corpus, {}).get(run, {}).get(name)
        return found


def load_results(folder: Path) -> dict[str, Results]:
    """The finished studies."""
    return {
        study: Results(study, {p.stem: srsly.read_json(p) for p in (folder / study).glob("*.json")})
        for study in STUDIES
        if (folder / study / "differences.json").is_file()
    }
