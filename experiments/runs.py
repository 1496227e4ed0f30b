"""Train and evaluate a study's models through the public commands. Finished steps are skipped."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import srsly
from spacy.util import load_config

from spacy_coherence.tasks.base import beats

from .plan import Overrides, Study, Variant

ENVIRONMENT = {"OMP_NUM_THREADS": "1"} | dict(os.environ)  # jobs share out the cores

_CONFIGS = Path(__file__).parents[1] / "configs"
_SAMPLES = Path(__file__).with_name("saliency.jsonl")


@dataclass(frozen=True)
class Runner:
    name: str
    study: Study
    corpora: Path
    training: Path
    results: Path
    gpu_id: int

    def folder(self, run: str) -> Path:
        return self.training / self.name / run

    def observations(self, run: str, test: str) -> Path:
        return self.folder(run) / f"{test}.jsonl"

    def train(self, variant: Variant, seed: int) -> None:
        run, config = variant.run(seed), _CONFIGS / f"{variant.config}.cfg"
        folder, corpus = self.folder(run), self.corpora / (variant.corpus or self.study.corpus)
        overrides = variant.overrides | {"system.seed": seed}
        settings = load_config(config, overrides)
        passages = srsly.read_json(corpus / "corpus.json")["splits"]["train"]["passages"]
        passages = min(passages, settings["corpora"]["train"]["limit"] or passages)
        # The paper chooses the best of its epochs.
        steps = -(-passages // settings["training"]["batcher"]["size"])
        flags: Overrides = overrides | {
            "training.eval_frequency": steps,
            "training.logger.output_file": str(folder / "history.jsonl"),
            "paths.train": str(corpus / "train"),
            "paths.dev": str(corpus / "dev"),
        }
        if variant.encoder:
            flags["paths.encoder"] = str(self._encoder_of(variant.encoder))
        spelt = (part for key, value in flags.items() for part in (f"--{key}", _spell(value)))
        self._call(run, "fit", config, "--output", folder, "--gpu-id", self.gpu_id, *spelt)
        history = {row["step"]: row for row in srsly.read_jsonl(folder / "history.jsonl")}
        kept = ("step", "score", "coherence_subject_f", "coherence_object_f", "seconds")
        facts = {
            "config": variant.config,
            "overrides": {k: v for k, v in overrides.items() if not k.startswith("paths.")},
            "steps_per_epoch": steps,
            "history": [
                {k: v for k in kept if (v := r.get(k)) is not None} for r in history.values()
            ],
        }
        self._evaluate(variant, run, facts)

    def _encoder_of(self, run: str) -> Path:
        if not (folder := self.training / run / "model-best").is_dir():
            raise FileNotFoundError(f"A variant needs the encoder of {run}. Train that first.")
        return folder

    def join(self, variant: Variant) -> None:
        members = [variant.run(seed) for seed in range(variant.seeds)]
        folders = [self.folder(member) / "model-best" for member in members]
        output = self.folder(variant.final) / "model-best"
        if (
            any(_is_stale(output, folder) for folder in folders)
            or self._members(variant) != members
        ):
            self._call(variant.final, "ensemble", *folders, "--output", output)
        self._evaluate(variant, variant.final, {"members": members})

    def _members(self, variant: Variant) -> Any:
        path = self.results / self.name / f"{variant.final}.json"
        return srsly.read_json(path)["members"] if path.is_file() else None

    def _evaluate(self, variant: Variant, run: str, facts: dict[str, Any]) -> None:
        model, tests = self.folder(run) / "model-best", {}
        for name, test in self.study.tests_of(variant).items():
            summary, source = self.folder(run) / f"{name}.json", self.corpora / test.source
            if _is_stale(summary, model) or _is_stale(summary, source):
                self._call(
                    run,
                    *("evaluate", source, "--model", model, "--output", summary),
                    *("--documents", self.observations(run, name), "--gpu-id", self.gpu_id),
                    *(f"--task={task}" for task in test.tasks),
                    *test.options,
                )
            found = srsly.read_json(summary)
            tests[name] = {"documents": found["documents"], **found["models"][0]}
            del tests[name]["model"]  # a path
            if "minimal_pairs" in test.tasks:
                rows = srsly.read_jsonl(self.observations(run, name))
                tests[name]["won"] = [r["id"] for r in rows if beats(*r["minimal_pairs"].values())]
        self.save(run, facts | {"tests": tests})

    def attribute(self, run: str) -> list[Any]:
        """The saliency of each word of the sample texts."""
        rows, model = self.folder(run) / "saliency.jsonl", self.folder(run) / "model-best"
        self._call(
            run, "evaluate", _SAMPLES, "--model", model, "--task=saliency", "--documents", rows
        )
        return [row["saliency"] for row in srsly.read_jsonl(rows)]

    def save(self, name: str, result: dict[str, Any]) -> None:
        path = self.results / self.name / f"{name}.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        rounded = json.loads(json.dumps(result), parse_float=lambda text: round(float(text), 5))
        path.write_text(json.dumps(rounded) + "\n", encoding="utf-8")
        print(f"Wrote {path}", flush=True)

    def _call(self, run: str, *arguments: object) -> None:
        log = self.folder(run) / "log.txt"
        log.parent.mkdir(parents=True, exist_ok=True)
        command = [sys.executable, "-m", "spacy_coherence", *map(str, arguments)]
        with log.open("a", encoding="utf-8") as file:
            if subprocess.run(command, stdout=file, stderr=file, env=ENVIRONMENT).returncode:
                cause = log.read_text(encoding="utf-8").strip().splitlines()[-3:]
                raise OSError("\n".join([f"{arguments[0]} failed for {run}. {log} ends:", *cause]))


def _spell(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _is_stale(made: Path, source: Path) -> bool:
    return not made.exists() or made.stat().st_mtime < source.stat().st_mtime
