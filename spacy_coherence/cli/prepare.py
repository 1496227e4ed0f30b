"""`spacy-coherence prepare`"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from ..corpora.benchmarks import BENCHMARKS
from ..corpora.categories import choose_categories
from ..corpora.manifest import Corpus, read_manifest
from ..corpora.passages import Cutting
from ..corpora.prepare import SUMMARY, check_output, write_corpus
from ..corpora.sampling import FORMATS, Sampler
from ..hosts import load_parser
from ..readers.listing import list_files
from ..readers.record import Options
from . import options as option
from .terminal import Failures, note_unread


def _categories(help: str) -> Any:
    return typer.Option(help=help, rich_help_panel="Categories")


@option.reads_files(FORMATS)
def prepare(
    sources: Annotated[
        list[Path],
        typer.Argument(help="What `score` reads, or CoNLL-U treebanks."),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The corpus folder to write.")],
    parser: Annotated[
        str | None, typer.Option(help="The spaCy pipeline that gives the dependency labels.")
    ] = None,
    gold: Annotated[
        bool, typer.Option("--gold", help="Keep the treebank's dependency labels instead.")
    ] = False,
    entities: Annotated[
        bool, typer.Option("--entities", help="Also keep the parser's nouns and names, for grids.")
    ] = False,
    benchmark: Annotated[
        str | None,
        typer.Option(help=f"SOURCES hold a published data set: {', '.join(BENCHMARKS)}."),
    ] = None,
    lang: Annotated[str, typer.Option(help="The language, if no parser tells it.")] = "en",
    manifest: Annotated[
        Path | None,
        typer.Option(
            help="Mix this manifest's corpora; SOURCES is the fetched folder.", exists=True
        ),
    ] = None,
    max_words: Annotated[int, typer.Option(min=0, help="Words to take; 0 for all.")] = 0,
    parse_words: Annotated[
        int, typer.Option(min=0, help="Parse only about this many words of a split; 0 for all.")
    ] = 0,
    max_sentences: Annotated[
        int, typer.Option(min=0, help="Cut documents into passages this long; 0 never cuts.")
    ] = 16,
    min_sentences: Annotated[
        int, typer.Option(min=0, help="Take only passages this long, each opening a paragraph.")
    ] = 0,
    single_paragraphs: Annotated[
        bool, typer.Option("--single-paragraphs", help="Each passage is one whole paragraph.")
    ] = False,
    whole_paragraphs: Annotated[
        bool, typer.Option("--whole-paragraphs", help="Cut passages at paragraph breaks.")
    ] = False,
    held_out: Annotated[
        float, typer.Option(min=0.001, max=0.34, help="The share of documents in dev, and in test.")
    ] = 0.05,
    category: Annotated[
        list[str] | None, _categories("Take only these, and record each passage's for `split`.")
    ] = None,
    category_field: Annotated[str | None, _categories("The column that holds them.")] = None,
    types: Annotated[
        list[str] | None,
        _categories("DBpedia's instance types: files or a folder. Else, opening definitions tell."),
    ] = None,
    workers: Annotated[int, typer.Option(min=1, help="Processes that parse.")] = 1,
    strict: option.Strict = False,
    options: Options = option.DEFAULTS,
) -> None:
    """Clean texts, split them by document, parse them and write DocBins for `spacy train`."""
    if parser and gold:
        raise ValueError("A model learns one scheme of labels: give --parser or --gold, not both.")
    if entities and not parser:
        raise ValueError("--entities needs a --parser.")
    if benchmark and (benchmark not in BENCHMARKS or manifest):
        raise ValueError(f"--benchmark takes one of {list(BENCHMARKS)}, and no --manifest.")
    if benchmark and (category or category_field or types):
        raise ValueError("A --benchmark has no categories.")
    cut = Cutting(min_sentences, max_sentences, whole_paragraphs, single_paragraphs)
    check_output(output, sources)
    if parser:
        lang = str(load_parser(parser, entities).lang)
    failures, unreadable = Failures(strict), []

    def on_error(error: str) -> None:
        failures.note(error)
        unreadable.append(error)

    format, options = options.format, replace(options, format=None)  # each corpus names its own
    type_files = [Path(path) for path in types or () if path]
    categorise = choose_categories(category or [], category_field, type_files, options)
    sampler = Sampler(cut, categorise, held_out, options, on_error)
    if benchmark:
        sampler.splits = BENCHMARKS[benchmark](sources, options)
    elif manifest:
        if len(sources) != 1:
            raise ValueError("With --manifest, give one source: the folder that fetch filled.")
        failures.strict = True  # a recipe that lacks a file is another recipe
        for corpus in read_manifest(manifest):
            files = [sources[0] / name for name in corpus.digests]
            sampler.add(corpus, files, max_words and max(1, round(max_words * corpus.share)))
    else:
        files, others = list_files(sources, also=[".conllu"], any_suffix=format is not None)
        note_unread(others)
        files = [file for file in files if file.name != SUMMARY]
        sampler.add(Corpus("texts", format or "auto", licence="", digests={}), files, max_words)
    if categorise and not any(sampler.splits.values()):
        raise ValueError(
            "No text that is long enough has one of these categories. Check --category, "
            "--category-field and --types."
        )
    summary = write_corpus(
        sampler.splits,
        output,
        lang=lang,
        parser=parser,
        gold=gold,
        entities=entities,
        parse_words=parse_words,
        workers=workers,
        unreadable=unreadable,
    )
    for split, counts in summary["splits"].items():
        typer.echo(
            f"{output / split}: {counts['documents']:,} documents, {counts['passages']:,} "
            f"passages, {sum(counts['words'].values()):,} words"
        )
    failures.conclude(f"They are left out, and {output / SUMMARY} gives each cause.")
