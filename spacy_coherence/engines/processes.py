"""Batches scored in this process or in several, and given back in their order."""

import atexit
import gc
import os
import signal
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import replace
from multiprocessing import get_context, parent_process
from threading import Thread

from ..output.rows import Row
from ..readers.record import Record
from ..records import RecordScorer, batch_records

_AHEAD = 3  # batches for each worker, which bounds the memory

Scored = tuple[Sequence[Record], list[Row]]


def score_in_order(
    scorer: RecordScorer, records: Iterable[Record], workers: int
) -> Iterator[Scored]:
    batches = batch_records(records)
    if workers == 1:
        yield from ((batch, scorer(batch)) for batch in batches)
        return
    pending: deque[tuple[Sequence[Record], Future[list[Row]]]] = deque()
    pool = ProcessPoolExecutor(workers, get_context("spawn"), _start_worker)
    try:
        for batch in batches:
            pending.append((batch, pool.submit(scorer, [replace(r, doc=None) for r in batch])))
            while pending and (len(pending) > _AHEAD * workers or pending[0][1].done()):
                first, future = pending.popleft()
                yield first, future.result()
        yield from ((batch, future.result()) for batch, future in pending)
    except BrokenProcessPool as error:
        raise OSError("A worker was killed, perhaps for memory. Try fewer --workers.") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    """A worker ends quietly on Ctrl-C, and with its parent, however that dies."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    atexit.register(gc.freeze)  # for a quick end
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)
