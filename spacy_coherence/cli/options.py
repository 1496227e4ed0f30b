"""The options of every command that reads users' files."""

import codecs
from collections.abc import Callable, Iterable
from inspect import Signature, signature
from pathlib import Path
from typing import Annotated, Any

import typer

from ..hosts import import_code
from ..readers.formats import READERS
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
        import_code(path)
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
Files = Annotated[
    list[Path] | None, typer.Argument(help="Files, folders, or - for standard input.")
]
Model = Annotated[
    str, typer.Option(help="A shipped model, a bundle, or a pipeline that holds one.")
]
Strict = Annotated[bool, typer.Option("--strict", help="Stop at the first unreadable record.")]
Parser = Annotated[
    str | None, typer.Option(help="A spaCy pipeline to run first, for a model that reads a parse.")
]
GpuId = Annotated[int, typer.Option(help="The GPU to use, or -1 for the CPU.")]
Workers = Annotated[int, typer.Option(min=1, help="Processes that score, with a thread each.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON Lines.")]

Command = Callable[..., None]


def _format_option(names: list[str]) -> Any:
    def check(name: str | None) -> str | None:
        if name is not None and name not in names:
            raise typer.BadParameter(f"Expected one of {', '.join(names)}.")
        return name

    return _input(f"If a file's ending does not tell: {', '.join(names)}.", callback=check)


def reads_files(formats: Iterable[str] = READERS) -> Callable[[Command], Command]:
    """Give a command an option for each field of `Options`, in place of its parameter `options`."""
    declared = {
        "text_field": _input("The text's column, if it has no usual name."),
        "id_field": _input("The id's column, if it has no usual name."),
        "format": _format_option(list(formats)),
        "encoding": _input("If not UTF-8, UTF-16 or Windows-1252.", callback=_known_encoding),
        "max_chars": _limit("Characters in a text."),
        "max_line_bytes": _limit("Bytes in a line or row."),
        "max_unpacked_bytes": _limit("Unpacked bytes of a file that is read whole."),
        "max_nesting": _limit("Depth of JSON and HTML."),
    }
    added = [
        field.replace(annotation=Annotated[field.annotation, declared[field.name]])
        for field in signature(Options).parameters.values()
    ]

    def decorate(command: Command) -> Command:
        def call(**values: Any) -> None:
            command(options=Options(**{name: values.pop(name) for name in declared}), **values)

        own = [p for p in signature(command).parameters.values() if p.name != "options"]
        vars(call)["__signature__"] = Signature(own + added)
        call.__annotations__ = {parameter.name: parameter.annotation for parameter in own + added}
        call.__name__, call.__doc__ = command.__name__, command.__doc__
        return call

    return decorate
