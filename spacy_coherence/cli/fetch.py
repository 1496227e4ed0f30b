"""`spacy-coherence fetch`"""

from pathlib import Path
from typing import Annotated

import typer

from ..corpora import fetch as fetching
from ..corpora.manifest import read_manifest


def fetch(
    manifest: Annotated[
        Path, typer.Argument(help="A YAML list of corpora.", exists=True, dir_okay=False)
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to fill.")],
    base: Annotated[
        str, typer.Option(help="The address, or the folder, that the manifest's paths are under.")
    ] = fetching.GITHUB,
) -> None:
    """Fetch a manifest's corpora and verify their checksums. A second run resumes."""
    digests = {name: d for corpus in read_manifest(manifest) for name, d in corpus.digests.items()}
    count = fetching.fetch(digests, base, output)
    typer.echo(f"Fetched {count} files. All {len(digests)} in {output} are verified.")
