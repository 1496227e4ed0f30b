"""`spacy-coherence evaluate`"""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import spacy
import torch
import typer
from tqdm import tqdm

from ..comparison import Observed, summarize
from ..corpora.evaluation import EvaluationReader
from ..corpora.prepare import SUMMARY
from ..document import Document
from ..files import replacing
from ..output.figures import spell_summary
from ..pipeline.bundle import Bundle, load_bundle
from ..pipeline.locate import locate_bundle
from ..readers.record import Options, Record
from ..tasks.evaluation import QUICK_TASKS, TASKS, observe
from ..tasks.groups import PAPERS_BANDS, Band, Hypothesis, scored_paragraphs
from . import options as option
from .inputs import Inputs
from .terminal import say


@option.reads_files()
def evaluate(
    corpus: Annotated[
        Path, typer.Argument(help="A prepared corpus, of which `test` is taken, or any texts.")
    ],
    model: Annotated[
        list[str] | None, typer.Option(help="As in `score`. Give two to compare them.")
    ] = None,
    task: Annotated[
        list[str] | None,
        typer.Option(help=f"Any of {', '.join(TASKS)}. By default, the quick ones that apply."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A JSON file to write.", dir_okay=False)
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not a table.")] = False,
    documents: Annotated[
        Path | None, typer.Option(help="JSON Lines to write each text's scores to.", dir_okay=False)
    ] = None,
    limit: Annotated[int, typer.Option(min=0, help="Take only the first texts; 0 for all.")] = 0,
    rating_field: Annotated[
        str | None, typer.Option(help="The column that holds each text's class or group.")
    ] = None,
    groups: Annotated[
        tuple[str, str] | None,
        typer.Option(help="Test whether the first group scores lower.", metavar="LOW HIGH"),
    ] = None,
    band: Annotated[
        list[str] | None,
        typer.Option(help="Lengths to compare --groups within, such as 2000-6000 characters."),
    ] = None,
    contrast_field: Annotated[
        str, typer.Option(help="For minimal_pairs, the column that holds the worse text.")
    ] = "contrast",
    code: option.Code = None,
    parser: option.Parser = None,
    strict: option.Strict = False,
    gpu_id: option.GpuId = -1,
    options: Options = option.DEFAULTS,
) -> None:
    """Run the papers' tasks on a model, or on two and tell whether they differ."""
    names = model or ["en_sm"]
    if len(names) > 2:
        raise ValueError(f"Give --model once or twice, not {len(names)} times.")
    hypothesis = _read_hypothesis(groups, band, task or [])
    if hypothesis:
        task = [*(task or []), "groups"]
    if task and "saliency" in task and not documents:
        raise ValueError("Saliency is a value for each word: name a file for it with --documents.")
    if output and documents and output.resolve() == documents.resolve():
        raise ValueError("--output and --documents must name two files.")
    source = corpus / "test" if (corpus / SUMMARY).is_file() else corpus
    inputs = Inputs([source], options, strict=strict, outputs=[output, documents])
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)
    bundles = [load_bundle(locate_bundle(name)) for name in names]
    tasks = [_choose_tasks(task, *named) for named in zip(names, bundles, strict=True)]
    contrasts = contrast_field if "minimal_pairs" in tasks[0] else None
    read = EvaluationReader(
        bundles, parser=parser, rating_field=rating_field, contrast_field=contrasts
    )
    ids, texts = _read(islice(inputs.records(), limit or None), read)
    if hypothesis:
        _refuse_absent_groups(hypothesis, texts)
    models = [_observe(*named, texts, gpu_id) for named in zip(names, bundles, tasks, strict=True)]
    every_task = list(dict.fromkeys(name for own in tasks for name in own))
    summary = summarize(models, every_task, hypothesis)
    _refuse_tasks_without_data(task or (), summary)
    if documents:
        _write(documents, _document_rows(ids, texts, models))
    if output:
        _write(output, [summary])
    typer.echo(json.dumps(summary) if as_json else spell_summary(summary))
    inputs.failures.conclude("They are left out of the figures.")


def _choose_tasks(wanted: list[str] | None, name: str, bundle: Bundle) -> list[str]:
    if not wanted:
        return [task for task in QUICK_TASKS if not TASKS[task].refusal(bundle.network)]
    for task in wanted:
        if task not in TASKS:
            raise ValueError(f"Expected a --task among {', '.join(TASKS)}, got '{task}'.")
        if reason := TASKS[task].refusal(bundle.network):
            raise ValueError(f"{name} cannot do the task '{task}': {reason}.")
    return list(dict.fromkeys(wanted))


def _read_hypothesis(
    groups: tuple[str, str] | None, bands: list[str] | None, tasks: list[str]
) -> Hypothesis | None:
    if not groups:
        if bands or "groups" in tasks:
            raise ValueError("Name the two groups to compare, the lower first: --groups LOW HIGH")
        return None
    if groups[0] == groups[1]:
        raise ValueError("--groups must name two different groups.")
    return Hypothesis(*groups, [_read_band(band) for band in bands or ()] or PAPERS_BANDS)


def _read_band(band: str) -> Band:
    found = re.fullmatch(r"(\d+)-(\d+)", band.replace(",", ""))
    if not found or int(found[1]) >= int(found[2]):
        raise ValueError(f"Expected a --band such as 2000-6000, in characters, got '{band}'.")
    return int(found[1]), int(found[2])


def _refuse_absent_groups(hypothesis: Hypothesis, texts: list[Document]) -> None:
    found = sorted({text.rating for text in texts if text.rating is not None})
    for group in (hypothesis.low, hypothesis.high):
        if group not in found:
            raise ValueError(
                f"No text is in the group '{group}'. By doc.cats or --rating-field, the groups "
                f"are {found[:20]}."
            )
        if not any(t.rating == group and len(scored_paragraphs(t)) >= 2 for t in texts):
            raise ValueError(
                f"No text of the group '{group}' has two paragraphs of two sentences or more. "
                "A blank line parts paragraphs."
            )


def _read(records: Iterable[Record], read: EvaluationReader) -> tuple[list[Any], list[Document]]:
    every = [(record.id, read(record)) for record in records if not record.error]
    kept = [(id_, text) for id_, text in every if len(text) >= 2]
    if not kept:
        raise ValueError("Found no text of two sentences or more to evaluate on.")
    if too_short := len(every) - len(kept):
        say(f"Left out {too_short:,} text(s) of fewer than two sentences.")
    return [id_ for id_, _ in kept], [text for _, text in kept]


def _observe(
    name: str, bundle: Bundle, tasks: list[str], texts: list[Document], gpu_id: int
) -> Observed:
    network = bundle.network.to(f"cuda:{gpu_id}" if gpu_id >= 0 else "cpu")
    with torch.no_grad():
        rows = observe(network, texts, tasks)
        shown = tqdm(rows, total=len(texts), unit="text", delay=2, disable=not sys.stderr.isatty())
        return Observed(name, bundle.identify(), network.classes, list(shown))


def _refuse_tasks_without_data(tasks: Sequence[str], summary: dict[str, Any]) -> None:
    for task, figure, need in (
        ("classes", "class_acc", "ratings in doc.cats, or a --rating-field"),
        ("reconstruction", "reconstruction", "three sentences or more"),
        ("labels", "dep_acc", "labels of the model's own scheme: give --parser"),
    ):
        if task in tasks and figure not in summary["models"][0]["figures"]:
            raise ValueError(f"The task '{task}' needs texts with {need}.")


def _document_rows(
    ids: list[Any], texts: list[Document], models: list[Observed]
) -> Iterator[dict[str, Any]]:
    for model in models:
        for id_, text, observations in zip(ids, texts, model.documents, strict=True):
            yield {"id": id_, "model": model.model_id, "sentences": len(text), **observations}


def _write(path: Path, rows: Iterable[dict[str, Any]]) -> None:
    with replacing(path) as draft, draft.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(row, default=str) + "\n" for row in rows)
