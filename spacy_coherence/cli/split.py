"""`spacy-coherence split`"""

from pathlib import Path
from typing import Annotated

import typer

from ..corpora.prepare import check_output
from ..corpora.protocols import PROTOCOLS, write_protocols
from ..output.rows import printable


def split(
    corpus: Annotated[Path, typer.Argument(help="Prepared with categories.", exists=True)],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder of corpora to write.")],
    train_on: Annotated[
        list[str], typer.Option(help="A category of the training domain. Give it for each.")
    ],
    min_passages: Annotated[
        int, typer.Option(min=1, help="Test only on categories with so many passages.")
    ] = 200,
) -> None:
    """Make corpora that test on unseen documents (A), categories (C) and domains (D)."""
    check_output(output, [corpus], PROTOCOLS)
    summary = write_protocols(corpus, output, list(dict.fromkeys(train_on)), min_passages)
    typer.echo(printable(f"{output / 'A'}: {', '.join(summary['domain'])}"))
    for name, size in summary["passages"].items():
        if folder := summary["C"].get(name) or summary["D"].get(name):
            typer.echo(f"{output / folder}: {size:,} test passages")
        elif size < min_passages:
            typer.echo(printable(f"No test on {name}, which has {size:,} passages."))
