"""The options of every command that reads users' files."""

import codecs
from pathlib import Path
from typing import Annotated, Any

import typer
from spacy.util import import_file

from ..readers.record import Options

DEFAULTS = Options()


def _input(help: str, **settings: Any) -> Any:
    return typer.Option(help=help, rich_help_panel="Input", **settings)


def _limit(help: str) -> Any:
    return typer.Option(help=help, min=1, rich_help_panel="Limits")


def _known_encoding(name: str | None) -> str | None:
    try:
        return name and codecs.lookup(name).name
    except LookupError as error:
        raise typer.BadParameter(str(error)) from error


def _import_code(path: Path | None) -> Path | None:
    if path:
        if path.suffix != ".py":
            raise typer.BadParameter("Expected a Python file, ending in .py.")
        import_file("python_code", path)
    return path


Code = Annotated[
    Path | None,
    typer.Option(
        help="A Python file that registers your own functions.",
        exists=True,
        dir_okay=False,
        callback=_import_code,
    ),
]
TextField = Annotated[str | None, _input("The text's column, if it has no usual name.")]
IdField = Annotated[str | None, _input("The id's column, if it has no usual name.")]
Encoding = Annotated[
    str | None, _input("If not UTF-8, UTF-16 or Windows-1252.", callback=_known_encoding)
]
Strict = Annotated[bool, typer.Option("--strict", help="Stop at the first unreadable record.")]
MaxChars = Annotated[int, _limit("Characters in a text.")]
MaxLineBytes = Annotated[int, _limit("Bytes in a line or row.")]
MaxUnpackedBytes = Annotated[int, _limit("Unpacked bytes of a file that is read whole.")]
MaxNesting = Annotated[int, _limit("Depth of JSON and HTML.")]
Parser = Annotated[
    str | None, typer.Option(help="A spaCy pipeline to run first, for a model that reads a parse.")
]
GpuId = Annotated[int, typer.Option(help="The GPU to use, or -1 for the CPU.")]


def format_option(names: list[str]) -> Any:
    def check(name: str | None) -> str | None:
        if name is not None and name not in names:
            raise typer.BadParameter(f"Expected one of {', '.join(names)}.")
        return name

    return _input(f"If a file's ending does not tell: {', '.join(names)}.", callback=check)
