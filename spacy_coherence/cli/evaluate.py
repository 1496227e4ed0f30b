"""`spacy-coherence evaluate`"""

import json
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
from ..corpora.prepare import SUMMARY
from ..document import Document
from ..files import replacing
from ..hosts import host_pipeline
from ..output.figures import spell_summary
from ..pipeline.bundle import Bundle, load_bundle
from ..pipeline.locate import locate_bundle
from ..pipeline.mentions import GRID, NO_TEXT
from ..pipeline.reading import read_doc
from ..readers.formats import READERS
from ..readers.listing import list_files, refuse_input_as_output
from ..readers.read import read_records
from ..readers.record import Options, Record
from ..tasks.evaluation import QUICK_TASKS, TASKS, observe
from . import options as option
from .terminal import Failures, note_unread, say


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
    parser: option.Parser = None,
    strict: option.Strict = False,
    gpu_id: option.GpuId = -1,
    text_field: option.TextField = None,
    id_field: option.IdField = None,
    format: Annotated[str | None, option.format_option(list(READERS))] = None,
    encoding: option.Encoding = None,
    max_chars: option.MaxChars = option.DEFAULTS.max_chars,
    max_line_bytes: option.MaxLineBytes = option.DEFAULTS.max_line_bytes,
    max_unpacked_bytes: option.MaxUnpackedBytes = option.DEFAULTS.max_unpacked_bytes,
    max_nesting: option.MaxNesting = option.DEFAULTS.max_nesting,
) -> None:
    """Run the papers' tasks on a model, or on two and tell whether they differ."""
    names = model or ["en_sm"]
    if len(names) > 2:
        raise ValueError(f"Give --model once or twice, not {len(names)} times.")
    if task and "saliency" in task and not documents:
        raise ValueError("Saliency is a value for each word: name a file for it with --documents.")
    if output and documents and output.resolve() == documents.resolve():
        raise ValueError("--output and --documents must name two files.")
    source = corpus / "test" if (corpus / SUMMARY).is_file() else corpus
    paths, others = list_files([source], any_suffix=format is not None)
    for target in filter(None, (output, documents)):
        refuse_input_as_output(target, paths)
    note_unread(others)
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)
    bundles = [load_bundle(locate_bundle(name)) for name in names]
    tasks = [_choose_tasks(task, *named) for named in zip(names, bundles, strict=True)]
    limits = max_chars, max_line_bytes, max_unpacked_bytes, max_nesting
    options, failures = Options(text_field, id_field, format, encoding, *limits), Failures(strict)
    records = failures.watch(record for path in paths for record in read_records(path, options))
    ids, texts = _read(islice(records, limit or None), bundles, parser)
    models = [_observe(*named, texts, gpu_id) for named in zip(names, bundles, tasks, strict=True)]
    summary = summarize(models, list(dict.fromkeys(name for own in tasks for name in own)))
    _refuse_tasks_without_data(task or (), summary)
    if documents:
        _write(documents, _document_rows(ids, texts, models))
    if output:
        _write(output, [summary])
    typer.echo(json.dumps(summary) if as_json else spell_summary(summary))
    failures.conclude("They are left out of the figures.")


def _choose_tasks(wanted: list[str] | None, name: str, bundle: Bundle) -> list[str]:
    if not wanted:
        return [task for task in QUICK_TASKS if not TASKS[task].refusal(bundle.network)]
    for task in wanted:
        if task not in TASKS:
            raise ValueError(f"Expected a --task among {', '.join(TASKS)}, got '{task}'.")
        if reason := TASKS[task].refusal(bundle.network):
            raise ValueError(f"{name} cannot do the task '{task}': {reason}.")
    return list(dict.fromkeys(wanted))


def _read(
    records: Iterable[Record], bundles: list[Bundle], parser: str | None
) -> tuple[list[Any], list[Document]]:
    """Both models get the same sentences. A DocBin's own annotations are kept."""
    needs = [bundle.network.encoder.needs for bundle in bundles]
    nlp = host_pipeline(bundles[0].lang, parser)
    ids, texts, too_short = [], [], 0
    for record in (record for record in records if not record.error):
        doc = record.doc if record.doc is not None and not parser else nlp(record.text)
        doc.cats = record.doc.cats if record.doc else {}
        if GRID in doc.user_data and not all("POS" in own for own in needs):
            raise ValueError(NO_TEXT)
        reading = read_doc(doc, given=False, gold=True, needs=needs[0] | needs[-1])
        if reading.missing:
            raise ValueError(
                f"A model reads a parse, and {record.id} lacks {', '.join(reading.missing)}. "
                "Give --parser en_core_web_sm."
            )
        if len(reading.document) < 2:
            too_short += 1
        else:
            ids.append(record.id)
            texts.append(reading.document)
    if not texts:
        raise ValueError("Found no text of two sentences or more to evaluate on.")
    if too_short:
        say(f"Left out {too_short:,} text(s) of fewer than two sentences.")
    return ids, texts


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
        ("classes", "class_acc", "ratings in doc.cats"),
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
