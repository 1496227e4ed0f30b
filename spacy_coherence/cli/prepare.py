"""`spacy-coherence prepare`"""

from pathlib import Path
from typing import Annotated

import typer

from ..corpora.docbins import load_parser
from ..corpora.manifest import Corpus, read_manifest
from ..corpora.prepare import check_output, write_corpus
from ..corpora.records import Fields, list_files
from ..corpora.sampling import FORMATS, SOURCE_SUFFIXES, Sampler
from .terminal import note_unread


def prepare(
    sources: Annotated[
        list[Path],
        typer.Argument(help="Text, Markdown, JSON Lines, CoNLL-U or DocBin files, or folders."),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The corpus folder to write.")],
    parser: Annotated[
        str | None, typer.Option(help="The spaCy pipeline that gives the dependency labels.")
    ] = None,
    gold: Annotated[
        bool, typer.Option("--gold", help="Keep the treebank's dependency labels instead.")
    ] = False,
    lang: Annotated[str, typer.Option(help="The language, if no parser tells it.")] = "en",
    manifest: Annotated[
        Path | None,
        typer.Option(
            help="Mix this manifest's corpora; SOURCES is the fetched folder.", exists=True
        ),
    ] = None,
    format: Annotated[str, typer.Option(help=f"One of {', '.join(FORMATS)}.")] = "auto",
    text_field: Annotated[str, typer.Option(help="The text's key in JSON Lines.")] = "text",
    max_words: Annotated[int, typer.Option(min=0, help="Words to take; 0 for all.")] = 0,
    parse_words: Annotated[
        int, typer.Option(min=0, help="Parse only about this many words of a split; 0 for all.")
    ] = 0,
    max_sentences: Annotated[
        int, typer.Option(min=0, help="Cut documents into passages this long; 0 never cuts.")
    ] = 16,
    held_out: Annotated[
        float, typer.Option(min=0.001, max=0.34, help="The share of documents in dev, and in test.")
    ] = 0.05,
    workers: Annotated[int, typer.Option(min=1, help="Processes that parse.")] = 1,
) -> None:
    """Clean texts, split them by document, parse them and write DocBins for `spacy train`."""
    if parser and gold:
        raise ValueError("A model learns one scheme of labels: give --parser or --gold, not both.")
    check_output(output)
    if parser:
        lang = str(load_parser(parser).lang)
    sampler = Sampler(max_sentences, held_out, Fields(text=text_field))
    if manifest:
        if len(sources) != 1:
            raise ValueError("With --manifest, give one source: the folder that fetch filled.")
        for corpus in read_manifest(manifest):
            files = [sources[0] / name for name in corpus.digests]
            sampler.add(corpus, files, max_words and max(1, round(max_words * corpus.share)))
    else:
        suffixes = {"wikiextractor": ("",), "cnxml": (".cnxml",)}.get(format, SOURCE_SUFFIXES)
        files, others = list_files(sources, suffixes)
        note_unread(others)
        sampler.add(Corpus("texts", format, licence="", digests={}), files, max_words)
    summary = write_corpus(
        sampler.splits,
        output,
        lang=lang,
        parser=parser,
        gold=gold,
        parse_words=parse_words,
        workers=workers,
    )
    for split, counts in summary["splits"].items():
        typer.echo(
            f"{output / split}: {counts['documents']:,} documents, {counts['passages']:,} "
            f"passages, {sum(counts['words'].values()):,} words"
        )
