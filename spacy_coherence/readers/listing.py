"""From the paths that a user names to the files to read."""

from collections.abc import Collection, Sequence
from pathlib import Path

from .formats import FORMAT_OF_SUFFIX, UNREAD, refusal, suffix_of
from .source import STANDARD_INPUT

_NOT_CONTENT = (".", "~$", "__MACOSX")  # hidden files, Word's lock files, a Mac's metadata


def list_files(
    sources: Sequence[Path], *, also: Collection[str] = (), any_suffix: bool = False
) -> tuple[list[Path], list[Path]]:
    """Expand folders, in order of name. Returns the files to read, and those passed over.

    A PDF in a folder is somebody's text, so it is listed, and gets a row that says it is not read.
    """
    files, others = [], []
    wanted = {*FORMAT_OF_SUFFIX, *UNREAD, *also}
    for source in sources:
        if source.is_dir():
            inside = [path for path in sorted(source.rglob("*")) if _is_content(path, source)]
            found = [
                path
                for path in inside
                if not path.is_dir() and (any_suffix or suffix_of(path) in wanted)
            ]
            if not found:
                raise ValueError(f"{source} holds no file of a type that is read. See --format.")
            files += found
            others += sorted(set(inside).difference(found))
        elif source != STANDARD_INPUT and not source.exists():
            raise FileNotFoundError(f"{source} does not exist.")
        elif (suffix := suffix_of(source)) in UNREAD and suffix not in also and not any_suffix:
            raise ValueError(f"{source}: {refusal(suffix)}")
        else:
            files.append(source)
    return files, others


def _is_content(path: Path, folder: Path) -> bool:
    parts = path.relative_to(folder).parts
    return (path.is_symlink() or not path.is_dir()) and not any(
        part.startswith(_NOT_CONTENT) for part in parts
    )


def refuse_input_as_output(output: Path, inputs: list[Path]) -> None:
    streams = (Path("/dev/stdin") if path == STANDARD_INPUT else path for path in inputs)
    if output.exists() and any(path.exists() and path.samefile(output) for path in streams):
        raise ValueError(f"{output} is also an input. Name another output.")
