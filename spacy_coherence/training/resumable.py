"""Run a config through spaCy's own loop, and go on from the last evaluation after a kill."""

import hashlib
import sys
from collections.abc import Callable, Iterator
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training import loop
from spacy.training.initialize import init_nlp
from spacy.util import registry, resolve_dot_names
from thinc.api import Config, fix_random_seed

from ..files import replacing
from .checkpoint import Progress, read_progress, restore_checkpoint, save_checkpoint

_CHECKPOINT = "checkpoint"
_RUN = (_CHECKPOINT, "model-best", "model-last")


def train(
    config: Config, output: Path, *, gpu_id: int, ends_at: Callable[[int], bool] = lambda _: False
) -> Progress:
    """Write `model-best` and `model-last` as `spacy train` does, and `checkpoint` beside them.

    `ends_at` hears of each step, and may end the run there.
    """
    fingerprint = _fingerprint(config)
    progress = read_progress(output / _CHECKPOINT)
    if progress and (progress.fingerprint != fingerprint or not (output / "model-best").is_dir()):
        progress = None
    if not progress:
        _set_aside(output)
    if progress and progress.finished:
        print(f"{output} finished at step {progress.step}. Nothing to do.")
        return progress
    nlp = init_nlp(config, use_gpu=gpu_id)
    settings = registry.resolve(nlp.config.interpolate()["training"], schema=ConfigSchemaTraining)
    if progress:
        print(f"Resuming from step {progress.step}.")
    progress = progress or Progress(fingerprint)
    _Run(nlp, settings, output, progress).run(ends_at)
    return progress


def _set_aside(output: Path) -> None:
    """A run of another config or corpus may have taken days, so it is kept."""
    if old := [output / name for name in _RUN if (output / name).exists()]:
        folders = (output / f"previous-{number}" for number in count(1))
        folder = next(folder for folder in folders if not folder.exists())
        folder.mkdir()
        for path in old:
            path.rename(folder / path.name)
        print(f"Starting anew. The other run that {output} held is now in {folder}.")


def _fingerprint(config: Config) -> str:
    config = config.interpolate()
    digest = hashlib.sha256(config.to_str().encode())
    for path in (config["paths"].get(split) for split in ("train", "dev")):
        if path:
            for file in (
                [Path(path)] if Path(path).is_file() else sorted(Path(path).rglob("*.spacy"))
            ):
                digest.update(file.read_bytes())
    return digest.hexdigest()


class _Run:
    def __init__(
        self, nlp: Language, settings: dict[str, Any], output: Path, progress: Progress
    ) -> None:
        self.nlp, self.settings, self.output, self.progress = nlp, settings, output, progress
        self.optimizer = settings["optimizer"]
        self.is_resumed = progress.best_score is not None
        names = [settings["train_corpus"], settings["dev_corpus"]]
        self.train_corpus, dev_corpus = resolve_dot_names(nlp.config.interpolate(), names)
        self.evaluate = loop.create_evaluation_callback(nlp, dev_corpus, settings["score_weights"])

    def run(self, ends_at: Callable[[int], bool]) -> None:
        settings, progress = self.settings, self.progress
        first_step, first_second = progress.step, progress.seconds
        log, close_log = settings["logger"](self.nlp, sys.stdout, sys.stderr)
        info: dict[str, Any] = {}
        for _, info, _ in self._steps():
            if self.is_resumed and info["step"] == 0:
                continue
            info["step"] += first_step
            info["seconds"] += first_second
            if info["score"] is not None:
                self._record(info)
            log(None if info["score"] is None else info)
            patience, max_steps = settings["patience"], settings["max_steps"]
            if 0 < patience <= info["step"] - progress.best_step or 0 < max_steps <= info["step"]:
                break
            if ends_at(info["step"]):
                break
        if info["score"] is None:
            with self.nlp.use_params(self.optimizer.averages):
                info["score"], info["other_scores"] = self.evaluate()
            self._record(info)
            log(info)
        progress.finished = True
        self._save_checkpoint()
        close_log()

    def _steps(self) -> Iterator[tuple[Any, dict[str, Any], bool | None]]:
        """spaCy counts from 0 again, so the caller applies patience and the last step."""
        settings, first_step = self.settings, self.progress.step
        if settings["seed"] is not None:
            fix_random_seed(settings["seed"])
        batches = loop.create_train_batches(
            self.nlp, self.train_corpus, settings["batcher"], settings["max_epochs"]
        )
        if self.is_resumed:
            # An empty batch stands for the saved step, so that evaluations keep their places.
            batches = chain([(0, [])], islice(batches, first_step + 1, None))
            for _ in range(first_step):
                self.optimizer.step_schedules()
            restore_checkpoint(self.output / _CHECKPOINT, self.nlp, self.optimizer)

        def before_update(nlp: Language, where: dict[str, Any]) -> None:
            if settings["before_update"]:
                settings["before_update"](nlp, where | {"step": where["step"] + first_step})

        steps: Iterator[tuple[Any, dict[str, Any], bool | None]] = loop.train_while_improving(
            self.nlp,
            self.optimizer,
            batches,
            self.evaluate,
            dropout=settings["dropout"],
            eval_frequency=settings["eval_frequency"],
            accumulate_gradient=settings["accumulate_gradient"],
            patience=0,
            max_steps=0,
            exclude=settings["frozen_components"],
            annotating_components=settings["annotating_components"],
            before_update=before_update,
        )
        return steps

    def _record(self, info: dict[str, Any]) -> None:
        progress, folders = self.progress, ["model-last"]
        progress.step, progress.seconds = info["step"], info["seconds"]
        if progress.best_score is None or info["score"] > progress.best_score:
            progress.best_step, progress.best_score = info["step"], info["score"]
            folders.append("model-best")
        loop.update_meta(self.settings, self.nlp, info)
        before_to_disk = loop.create_before_to_disk_callback(self.settings["before_to_disk"])
        for folder in folders:
            with (
                self.nlp.use_params(self.optimizer.averages),
                replacing(self.output / folder) as to,
            ):
                before_to_disk(self.nlp).to_disk(to)
        self._save_checkpoint()

    def _save_checkpoint(self) -> None:
        with replacing(self.output / _CHECKPOINT) as draft:
            save_checkpoint(draft, self.nlp, self.optimizer, self.progress)
