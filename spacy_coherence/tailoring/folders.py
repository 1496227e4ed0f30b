"""The model's folder, which appears whole, and the work folder beside it, which a kill leaves."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import srsly

from ..files import replacing
from ..pipeline.bundle import DESCRIPTION

REPORT = "report.json"
_PLAN = "plan.json"
_PIPELINE = {REPORT, "config.cfg", "meta.json", "tokenizer", "vocab", "coherence", ".DS_Store"}


@dataclass(frozen=True)
class Folders:
    output: Path
    overwrite: bool

    @property
    def work(self) -> Path:
        output = self.output.resolve()
        return output.with_name(f"{output.name}.unfinished")

    def check(self, sources: Sequence[Path] = ()) -> None:
        for source in sources:
            if source.is_dir() and self.work.is_relative_to(source.resolve()):
                raise ValueError(f"{self.output} lies among the texts of {source}. Name another.")
        if self.output.is_file():
            raise ValueError(f"{self.output} is a file. Name a new folder.")
        names = {path.name for path in self.output.glob("*")}
        is_model = (self.output / "coherence" / DESCRIPTION).is_file()
        if other := min(names - _PIPELINE if is_model else names, default=None):
            raise ValueError(
                f"{self.output} holds '{other}', which is no model's. Name a new folder."
            )
        if names and not self.overwrite:
            raise ValueError(f"{self.output} holds a model. Name a new folder, or --overwrite it.")

    def check_corpus(self, other: Path, sources: Sequence[Path]) -> None:
        one = other.resolve()
        if any(one.is_relative_to(source.resolve()) for source in sources):
            raise ValueError(f"{other} lies among the texts. Name another --corpus.")
        if any(other.glob("*")) and not self.overwrite:
            raise ValueError(f"{other} is not empty. Name a new --corpus, or --overwrite it.")
        for own in (self.output.resolve(), self.work):
            if one.is_relative_to(own) or own.is_relative_to(one):
                raise ValueError(f"{other} and {self.output} must be separate folders.")

    def open_plan(self, key: str) -> dict[str, Any]:
        """What an earlier run with this `key` settled. Another run's work is not lost unasked."""
        path = self.work / _PLAN
        if path.is_file():
            plan: dict[str, Any] = srsly.read_json(path)
            if plan["key"] == key:
                return plan
            if any(self.work.glob("*/checkpoint")) and not self.overwrite:
                raise ValueError(
                    f"{self.work} holds an unfinished run on other texts or settings. Repeat its "
                    "command to finish it, or give --overwrite to discard it."
                )
            self.clear_work()
        elif self.work.exists() and any(not p.name.startswith(".") for p in self.work.iterdir()):
            raise ValueError(f"{self.work} is in the way. Move it, or name another output.")
        self.save_plan({"key": key})
        return {"key": key}

    def save_plan(self, plan: dict[str, Any]) -> None:
        with replacing(self.work / _PLAN) as draft:
            srsly.write_json(draft, plan)

    def clear_work(self) -> None:
        shutil.rmtree(self.work)
