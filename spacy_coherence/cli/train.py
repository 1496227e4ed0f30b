"""`spacy-coherence train`"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from time import monotonic
from typing import Annotated, Any

import typer
from spacy.cli._util import setup_gpu

from ..corpora.prepare import check_output
from ..corpora.treebanks import read_conllu
from ..readers.listing import list_files
from ..readers.read import read_records
from ..readers.record import Options, Record
from ..tailoring.folders import REPORT, Folders
from ..tailoring.ratings import check_classes, choose_fields, rate, with_cats
from ..tailoring.sheets import join_sheet
from ..tailoring.starts import Start
from ..tailoring.texts import read_texts, sift
from . import options as option
from .terminal import Failures, note_unread, say


def _start(help: str, **settings: Any) -> Any:
    return typer.Option(help=help, rich_help_panel="Start", **settings)


def _ratings(help: str, *names: str, **settings: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel="Ratings", **settings)


@option.reads_files()
def train(
    sources: Annotated[list[Path], typer.Argument(help="What `score` reads, or CoNLL-U.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model's folder.")],
    minutes: Annotated[float, typer.Option(min=0.1, help="The time to fit the run into.")] = 15,
    steps: Annotated[
        int | None, typer.Option(min=1, help="Train so many steps, however long they take.")
    ] = None,
    model: Annotated[
        str | None, _start("The model to adapt, or none. For English, en_sm by default.")
    ] = None,
    encoder: Annotated[str | None, _start("A Hugging Face name or folder to build on.")] = None,
    trained_layers: Annotated[
        int, _start("How many of that encoder's last layers learn. Slow without a GPU.", min=0)
    ] = 0,
    lang: Annotated[str | None, _start("The language's code, if it is not en.")] = None,
    parser: Annotated[str | None, _start("A spaCy pipeline that gives dependency labels.")] = None,
    rating_field: Annotated[
        list[str] | None, _ratings("The ratings' column. Give it once for each rater.")
    ] = None,
    grades: Annotated[
        Path | None, _ratings("A CSV sheet of ratings by file name.", exists=True, dir_okay=False)
    ] = None,
    classes: Annotated[str, _ratings("The ratings' order, as in low,medium,high.")] = "",
    no_ratings: Annotated[bool, _ratings("Learn from the texts alone.", "--no-ratings")] = False,
    name: Annotated[str, typer.Option(help="The model's name, as in its id.")] = "custom",
    corpus: Annotated[
        Path | None, typer.Option(help="Keep the prepared texts here, for `spacy train`.")
    ] = None,
    max_words: Annotated[int, typer.Option(min=0, help="Words to take; 0 for all.")] = 3_000_000,
    overwrite: Annotated[
        bool,
        typer.Option("--overwrite", help="Replace the model, the corpus, or another run's work."),
    ] = False,
    strict: option.Strict = False,
    code: option.Code = None,
    gpu_id: option.GpuId = -1,
    options: Options = option.DEFAULTS,
) -> None:
    """Make a model of your own texts, or of your ratings. A killed run resumes."""
    began, folders = monotonic(), Folders(output, overwrite)
    if no_ratings and (rating_field or grades or classes):
        raise ValueError("--no-ratings goes with none of --rating-field, --grades and --classes.")
    folders.check(sources)
    if corpus:
        folders.check_corpus(corpus, sources)
        check_output(corpus, sources)
    if gpu_id >= 0:
        setup_gpu(gpu_id)
    start, failures = Start.choose(model, encoder, trained_layers, lang, parser), Failures(strict)
    if start.source and Path(start.source).resolve().is_relative_to(output.resolve()):
        raise ValueError(f"{output} is also the model to start from. Name a new folder.")
    texts = read_texts(failures.watch(_records(sources, grades, options)), max_words, say)
    if not texts:
        raise ValueError("Found no text to train on.")
    texts, order = with_cats(texts)
    order = [own.strip() for own in classes.split(",")] if classes else order
    if grades:
        texts = join_sheet(texts, grades, options, say)
    scale, required = None, bool(grades or classes)
    if not no_ratings and (fields := choose_fields(texts, rating_field or (), required=required)):
        say(f"Learning the ratings in {', '.join(map(repr, fields))}. See --no-ratings.")
        texts, scale = rate(texts, fields, order, say)
    texts = sift(texts, say)
    if scale:
        check_classes(texts, scale, say)
    recipe = start.recipe(texts, is_rated=bool(scale), tell=say)

    from ..tailoring.job import Job  # SciPy is slow to import
    from ..tailoring.verdict import spell_report

    job = Job(
        texts=texts,
        scale=scale,
        recipe=recipe,
        folders=folders,
        parser=parser if recipe.has_labels else None,
        minutes=minutes,
        steps=steps,
        began=began,
        name=name,
        keep_corpus=corpus,
        gpu_id=gpu_id,
        tell=say,
    )
    report = job.run()
    typer.echo(spell_report(report))
    say(f"Saved {report['model']} to {output}, and these figures to {output / REPORT}.")
    failures.conclude("The model was trained without them.")


def _records(sources: Sequence[Path], sheet: Path | None, options: Options) -> Iterator[Record]:
    files, others = list_files(sources, also=[".conllu"], any_suffix=bool(options.format))
    note_unread(others)
    for path in files:
        if not (sheet and path.exists() and path.samefile(sheet)):
            is_treebank = path.suffix.lower() == ".conllu"
            yield from read_records(path, options, read_conllu if is_treebank else None)
