"""The pages of one run of `explain`: a single page, or an overview beside a folder of them."""

import re
from base64 import b64encode
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

from spacy.tokens import Doc

from ..advice.findings import Finding
from ..files import replacing
from ..output.rows import Row
from ..pipeline.component import Coherence
from .page import fill, fill_page

_MARK = '<meta name="generator" content="spacy-coherence">'
_INDEX = "index.html"
_ENDINGS = (".html", ".htm")


class Site:
    """`target` is a page's name, or else a folder, which gets an index.html."""

    def __init__(self, target: Path, coherence: Coherence, drafts: Path) -> None:
        is_page = target.suffix.lower() in _ENDINGS
        self.page = target if is_page else target / _INDEX
        self.folder = target.with_name(f"{target.stem}_pages") if is_page else target
        self.coherence, self.drafts = coherence, drafts
        self.rows: list[Row] = []
        for path in (self.page, *self._old_pages()):
            if path.exists() and not is_report(path):
                raise ValueError(f"{path} is no earlier report, and would be lost. Name another.")

    def _old_pages(self) -> list[Path]:
        return (
            sorted(self.folder.glob("[0-9][0-9][0-9][0-9]*-*.html")) if self.folder.is_dir() else []
        )

    def add(self, row: Row, doc: Doc, findings: Sequence[Finding], min_confidence: float) -> None:
        name, file = str(row["id"]), None
        if "error" not in row:
            stem = re.sub(r"[^A-Za-z0-9]+", "-", Path(name).name)[-40:].strip("-")
            file = f"{len(self.rows) + 1:04}-{stem}.html"
            page = fill_page(self.coherence, doc, name, findings, min_confidence)
            (self.drafts / file).write_text(page, encoding="utf-8", newline="")
        kinds = Counter(finding.kind for finding in findings)
        self.rows.append(row | {"name": name, "file": file, "findings": kinds, "pairs": None})

    def publish(self, *, overview: bool) -> None:
        if not self.rows:
            raise ValueError("The input holds no text, so there is no page to write.")
        if not overview and len(self.rows) == 1:
            if self.rows[0]["file"] is None:
                raise ValueError(self.rows[0]["error"])
            _write(self.page, (self.drafts / self.rows[0]["file"]).read_bytes())
            return
        old = self._old_pages()
        for draft in self.drafts.iterdir():
            _write(self.folder / draft.name, draft.read_bytes())
        prefix = "" if self.page.parent == self.folder else f"{quote(self.folder.name)}/"
        rows = sorted(self.rows, key=lambda row: _natural(row["name"]))
        script = (Path(__file__).with_name("templates") / "sort.js").read_text(encoding="utf-8")
        digest = b64encode(sha256(script.encode()).digest()).decode()  # no other script may run
        values = {"rows": rows, "prefix": prefix, "script": script, "script_hash": digest}
        _write(self.page, fill("overview.html", self.coherence, **values).encode())
        for path in old:
            if not (self.drafts / path.name).exists():
                path.unlink()


@contextmanager
def open_site(target: Path, coherence: Coherence, *, overview: bool) -> Iterator[Site]:
    """Nothing is replaced until every page is made. Several texts always get an `overview`."""
    with TemporaryDirectory() as drafts:
        site = Site(target, coherence, Path(drafts))
        yield site
        site.publish(overview=overview)


def is_report(path: Path) -> bool:
    if path.suffix.lower() not in _ENDINGS or not path.is_file():
        return False
    with path.open("rb") as file:
        return _MARK.encode() in file.read(500)


def _write(path: Path, data: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(data)


def _natural(name: str) -> list[Any]:
    """So that essay 2 comes before essay 10."""
    parts = re.split(r"([0-9]{1,30})", name.casefold())
    return [int(part) if i % 2 else part for i, part in enumerate(parts)]
