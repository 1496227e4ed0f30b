"""Files scored on a Ray cluster. Each task reads one, and writes its rows whole or not at all.

A task that runs twice thus leaves the same file, and rows are those of a single process.
"""

import json
import logging
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from ..files import replacing
from ..output.rows import Writer
from ..readers.read import read_records
from ..readers.record import Options
from ..records import RecordScorer, batch_records

# For a cluster that is started here. Even without its statistics, Ray would ask the clouds'
# metadata addresses where it runs. Under a proxy of no known kind, plain HTTP fails unsent.
LOCAL_ONLY = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # one node, at 127.0.0.1, on any system
    **dict.fromkeys(("http_proxy", "HTTP_PROXY"), "none://none"),
    **dict.fromkeys(("no_proxy", "NO_PROXY"), "127.0.0.1,localhost"),
}


@dataclass(frozen=True)
class FileScorer:
    """Every node must see `folder`, which paths are relative to."""

    scorer: RecordScorer
    model_id: str
    options: Options
    strict: bool
    folder: Path

    def __call__(self, job: dict[str, Any]) -> dict[str, Any]:
        os.chdir(self.folder)
        source, target = Path(job["source"]), Path(job["target"])
        try:
            is_fresh = target.is_file() and target.stat().st_mtime >= source.stat().st_mtime
            # A file that ends in an error may have been cut short by its storage.
            if not is_fresh or (errors := _errors_in(target))[-1:] not in ([], [None]):
                self._score(source, target)
                errors = _errors_in(target)
        except (OSError, ValueError) as error:
            return {"failure": str(error), "unreadable": 0, "cause": ""}
        causes = list(filter(None, errors))
        return {"failure": "", "unreadable": len(causes), "cause": "".join(causes[:1])}

    def _score(self, source: Path, target: Path) -> None:
        torch.set_num_threads(1)
        if not source.is_file() or not target.parent.is_dir():
            raise OSError(f"A node cannot see {source} or {target.parent}. They must be shared.")
        if (found := self.scorer.pipe.model_id) != self.model_id:
            raise ValueError(f"A node has the model {found}, not {self.model_id}.")
        with replacing(target) as draft, draft.open("wb") as file:
            for batch in batch_records(read_records(source, self.options)):
                if self.strict and (error := next((r.error for r in batch if r.error), None)):
                    raise ValueError(error)
                file.write(Writer("jsonl").spell(self.scorer(batch)).encode())


def _errors_in(path: Path) -> list[str | None]:
    with path.open("rb") as rows:
        return [json.loads(row).get("error") for row in rows]


def score_files(
    address: str, score_file: FileScorer, jobs: Sequence[tuple[Path, Path]]
) -> Iterator[tuple[int, str]]:
    """For each source and target, as it is done: its unreadable records, and the first's cause."""
    try:
        import ray.data
    except ImportError as error:
        raise OSError('--ray needs an extra: pip install "spacy-coherence[ray]"') from error
    if address == "local":
        os.environ.update(LOCAL_ONLY)
    dashboard = False if address == "local" else None
    ray.init(address, logging_level=logging.ERROR, log_to_driver=False, include_dashboard=dashboard)
    try:
        logging.getLogger("ray.data").setLevel(logging.ERROR)
        ray.data.DataContext.get_current().enable_progress_bars = False
        items = [{"source": str(source), "target": str(target)} for source, target in jobs]
        files = ray.data.from_items(items, override_num_blocks=len(items))
        for done in files.map(score_file, num_cpus=1).iter_rows():
            if done["failure"]:
                raise OSError(done["failure"])
            yield done["unreadable"], done["cause"]
    except ray.exceptions.RayError as error:
        raise OSError(f"Ray failed: {error}") from error
    finally:
        ray.shutdown()
