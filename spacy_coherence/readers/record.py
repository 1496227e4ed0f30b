"""What a reader is told, and what it gives."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from spacy.tokens import Doc


@dataclass(frozen=True)
class Record:
    """A text, or in `error` the place and the cause of a failure to read one."""

    id: Any
    text: str = ""
    columns: Mapping[str, Any] = field(default_factory=dict)
    error: str | None = None
    doc: Doc | None = None  # a DocBin's own, with its annotations

    @classmethod
    def failed(cls, place: str, cause: object) -> "Record":
        return cls(place, error=f"{place}: {cause}")


@dataclass(frozen=True)
class Options:
    """The limits lie well above real use. They turn a hang or a crash into a refusal."""

    text_field: str | None = None
    id_field: str | None = None
    format: str | None = None
    encoding: str | None = None
    max_chars: int = 2_000_000
    max_line_bytes: int = 50_000_000
    max_unpacked_bytes: int = 200_000_000
    max_nesting: int = 500

    def over(self, limit: str, what: str) -> ValueError:
        setting = "--" + limit.replace("_", "-")
        return ValueError(f"{what} is over the limit of {getattr(self, limit):,}. See {setting}.")
