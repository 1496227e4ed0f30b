"""Whole documents that no shipped model learnt from, out of a mirror of the public corpora."""

import csv
import io
import re
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from spacy_coherence.corpora.benchmarks import ELLIPSE_PASSWORD

Item = TypeVar("Item")


def spread(items: Sequence[Item], most: int) -> list[Item]:
    count = min(most, len(items))
    return [items[i * len(items) // count] for i in range(count)]


def _find(mirror: Path, pattern: str) -> list[Path]:
    if not (found := sorted(mirror.glob(pattern))):
        raise FileNotFoundError(f"{mirror} holds no {pattern}.")
    return found


def freshwiki(mirror: Path, split: str) -> list[str]:
    """In Markdown. Half are the dev split. Some repeat whole paragraphs, which is a true fault,
    so the copies are dropped."""
    articles = []
    for path in _find(mirror, "stanford-oval/storm/*/FreshWiki/txt/*.txt")[split == "test" :: 2]:
        lines = dict.fromkeys(line.strip() for line in path.read_text("utf-8").splitlines()[1:])
        articles.append("\n\n".join(filter(None, lines)))
    return articles


def sections_of(article: str) -> list[str]:
    return [part for part in re.split(r"(?m)^#.*$", article) if part.strip()]


def essays(mirror: Path) -> list[tuple[str, float]]:
    """ELLIPSE's, each with its rating of cohesion."""
    with zipfile.ZipFile(
        _find(mirror, "scrosseye/*/*/ELLIPSE_Final_github_test.zip")[0]
    ) as archive:
        sheet = archive.read(archive.namelist()[0], ELLIPSE_PASSWORD).decode()
    rows = csv.DictReader(io.StringIO(sheet, newline=""))
    return [(row["full_text"], float(row["Cohesion"])) for row in rows]
