"""A study's metrics files, as the tables and plots read them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import srsly

from .studies import STUDIES

Result = dict[str, Any]


@dataclass(frozen=True)
class Results:
    study: str
    files: dict[str, Result]

    def seeds(self, variant: str) -> list[Result]:
        count = len(self.files.get(f"{variant}-ensemble", {}).get("members", [variant]))
        return [self.files[f"{variant}-{seed}"] for seed in range(count)]

    def final(self, variant: str) -> str:
        return next(n for n in (f"{variant}-ensemble", f"{variant}-0", variant) if n in self.files)

    @property
    def variants(self) -> list[str]:
        return [v.name for v in STUDIES[self.study].variants if v.run(0) in self.files]

    def figure(self, run: str, corpus: str, name: str) -> Result | None:
        found: Result | None = self.files[run]["tests"][corpus]["figures"].get(name)
        return found

    def difference(self, run: str, corpus: str, name: str) -> Result | None:
        """The reference model's figure less this run's."""
        found: Result | None = self.files["differences"][corpus].get(run, {}).get(name)
        return found


def load_results(folder: Path) -> dict[str, Results]:
    """The finished studies."""
    return {
        study: Results(study, {p.stem: srsly.read_json(p) for p in (folder / study).glob("*.json")})
        for study in STUDIES
        if (folder / study / "differences.json").is_file()
    }
