"""A training table with a column for each loss, where spaCy's has one for each component."""

from collections.abc import Callable
from typing import IO, Any

import srsly
from spacy.language import Language
from spacy.util import registry

Info = dict[str, Any]
Logger = tuple[Callable[[Info | None], None], Callable[[], None]]


@registry.loggers("spacy_coherence.ConsoleLogger.v1")
def console_logger(
    output_file: str | None = None,
) -> Callable[[Language, IO[str], IO[str]], Logger]:
    """`output_file` also gets each evaluation, as a line of JSON."""

    def set_up(nlp: Language, stdout: IO[str], stderr: IO[str]) -> Logger:
        # Every spaCy process imports the loggers, and must not pay for the networks.
        from ..tasks.evaluation import FIGURES
        from .component import Coherence

        weights = nlp.config["training"]["score_weights"]
        attributes = [pipe.attribute for _, pipe in nlp.pipeline if isinstance(pipe, Coherence)]
        ours = {f"{attribute}_{figure}" for attribute in attributes for figure in FIGURES}
        table = _Table([name for name, weight in weights.items() if weight is not None], stdout)

        def log(info: Info | None) -> None:
            if info and not table.header:
                _check_weights(weights, info["other_scores"], ours)
            table.log(info)
            if info and output_file:
                row = {key: info[key] for key in ("epoch", "step", "seconds", "score")}
                # A resumed run goes on with its file.
                lines, append = [row | info["other_scores"]], info["step"] > 0
                srsly.write_jsonl(output_file, lines, append=append, append_new_line=False)

        return log, stdout.flush

    return set_up


def _check_weights(weights: dict[str, float | None], scores: Info, ours: set[str]) -> None:
    """spaCy drops a weight without a score in silence, and picks model-best by the others."""
    absent = [name for name, weight in weights.items() if weight is not None and name not in scores]
    chooses = any(weight and name in scores for name, weight in weights.items())
    if unknown := [name for name in absent if name not in ours or not chooses]:
        raise ValueError(
            f"[training.score_weights] names {unknown}. This model and its dev texts give the "
            f"scores {list(scores)}."
        )


class _Table:
    """Losses are means for a step, before weighting. Scores are percentages."""

    def __init__(self, metrics: list[str], stdout: IO[str]) -> None:
        self.metrics, self.stdout = metrics, stdout
        self.steps = 0
        self.losses: list[str] = []
        self.header: list[str] = []

    def log(self, info: Info | None) -> None:
        self.steps += 1
        if info is None:
            return
        if not self.header:
            self._start(info)
        losses = [info["losses"].get(name) for name in self.losses]
        scores = [info["other_scores"].get(name) for name in self.metrics]
        self._write(
            [str(info["epoch"]), str(info["step"]), str(info["seconds"])]
            + ["-" if loss is None else f"{loss / self.steps:.3f}" for loss in losses]
            + ["-" if score is None else f"{100 * score:.2f}" for score in scores]
            + [f"{info['score']:.4f}"]
        )
        self.steps = 0

    def _start(self, info: Info) -> None:
        names = list(info["losses"])
        self.losses = [n for n in names if not any(other.startswith(f"{n}/") for other in names)]
        losses = [f"loss {name.rpartition('/')[2]}" for name in self.losses]
        metrics = [name.removeprefix("coherence_") for name in self.metrics]
        self.header = [name.upper() for name in ["E", "#", "seconds", *losses, *metrics, "score"]]
        self._write(self.header)
        self._write(["-" * max(len(name), 6) for name in self.header])

    def _write(self, cells: list[str]) -> None:
        row = (cell.rjust(max(len(name), 6)) for cell, name in zip(cells, self.header, strict=True))
        print("  ".join(row), file=self.stdout, flush=True)
