"""The YAML file that lists a training mix: where each file is, its digest, and how to read it."""

from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import srsly


@dataclass(frozen=True)
class Corpus:
    name: str
    format: str
    licence: str
    digests: dict[str, str]  # SHA-256 by path under the base address
    share: float = 1.0  # of the words asked for; a small corpus gives what it has
    words_per_document: int = 0  # 0 takes each document whole
    skip: tuple[str, ...] = ()  # documents, by id or by their file's name


def read_manifest(path: Path) -> list[Corpus]:
    corpora = []
    for name, entry in srsly.read_yaml(path).items():
        try:
            digests = _read_digests(path.parent / entry.pop("checksums"))
            skip = tuple(entry.pop("skip", ()))
            corpora.append(Corpus(name=name, digests=digests, skip=skip, **entry))
        except (KeyError, TypeError) as error:
            raise ValueError(
                f"{path}: corpus '{name}' needs format, licence and checksums, and may have "
                f"share, words_per_document and skip ({error})."
            ) from error
    return corpora


def _read_digests(path: Path) -> dict[str, str]:
    """Read `sha256sum`'s output. A line `[folder]` puts that folder before the paths under it."""
    digests, folder = {}, PurePosixPath()
    for line in filter(None, path.read_text(encoding="utf-8").splitlines()):
        if line.startswith("["):
            folder = PurePosixPath(line.strip("[]"))
            continue
        digest, _, name = line.partition("  ")
        file = folder / name
        if not name or file.is_absolute() or ".." in file.parts:
            raise ValueError(f"{path}: expected a digest and a path inside the folder: {line!r}")
        digests[str(file)] = digest
    return digests
