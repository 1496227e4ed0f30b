"""An output file that takes its name only once it is whole, and that a later run can go on with."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from itertools import islice
from pathlib import Path

from ..files import replacing
from ..readers.record import Record
from .rows import Row, Writer


@dataclass
class Progress:
    """`digest` stands for the records that the first `size` bytes answer."""

    settings: str
    records: int = 0
    failures: int = 0
    size: int = 0
    digest: str = ""
    header: list[str] = field(default_factory=list)


class ResumableOutput:
    """`settings` spells all else that the rows depend on, which a resumed run must share."""

    def __init__(self, path: Path, format: str, settings: str) -> None:
        self.path = path.resolve()
        self.draft = self.path.with_name(f"{self.path.name}.partial")
        self.record = self.path.with_name(f".{self.path.name}.progress")
        self.progress = Progress(settings)
        self.writer = Writer(format)

    def start(self, records: Iterator[Record], *, resume: bool) -> None:
        """With `resume`, takes the records that already have rows out of `records`."""
        if resume and self.record.is_file() and self.draft.is_file():
            saved = Progress(**json.loads(self.record.read_text(encoding="utf-8")))
            if saved.settings != self.progress.settings:
                raise self._cannot_resume("was made with another model or other options")
            if self.draft.stat().st_size < saved.size:
                raise self._cannot_resume("has lost rows")
            if _digest("", islice(records, saved.records)) != saved.digest:
                raise self._cannot_resume(f"answers another {saved.records:,} first records")
            self.progress, self.writer.header = saved, saved.header
            os.truncate(self.draft, saved.size)
        else:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.record.unlink(missing_ok=True)
            self.draft.write_bytes(b"")

    def _cannot_resume(self, reason: str) -> ValueError:
        return ValueError(f"{self.draft} {reason}. Run without --resume to start anew.")

    def write(self, records: Sequence[Record], rows: Sequence[Row]) -> None:
        progress = self.progress
        # Without the mark, Excel would read the sheet as Windows-1252.
        encoding = "utf-8-sig" if self.writer.format == "csv" and not progress.size else "utf-8"
        with self.draft.open("ab") as file:
            progress.size += file.write(self.writer.spell(rows).encode(encoding))
        progress.records += len(records)
        progress.failures += sum(record.error is not None for record in records)
        progress.digest, progress.header = _digest(progress.digest, records), self.writer.header
        with replacing(self.record) as draft:
            draft.write_text(json.dumps(asdict(progress)), encoding="utf-8")

    def finish(self) -> None:
        self.write([], [])  # a sheet without rows still has its header
        with self.draft.open("ab") as file:
            os.fsync(file.fileno())
        self.draft.replace(self.path)
        self.record.unlink()


def _digest(digest: str, records: Iterable[Record]) -> str:
    for record in records:
        parts = [digest, record.id, record.text, record.columns, record.error]
        digest = hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()
    return digest
