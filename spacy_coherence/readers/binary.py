"""Parquet files and spaCy's DocBins."""

import io
import zlib
from collections.abc import Iterator

from spacy.tokens import DocBin
from spacy.vocab import Vocab

from .columns import to_records
from .record import Record
from .source import Source, is_packed

_BATCH_ROWS = 64


def read_parquet(source: Source) -> Iterator[Record]:
    try:
        from pyarrow.parquet import ParquetFile
    except ImportError:
        raise ValueError("Parquet needs the extra [parquet]: pip install pyarrow") from None
    is_plain_file = source.path.is_file() and not is_packed(source.path)
    file = ParquetFile(
        source.path if is_plain_file else io.BytesIO(source.read_bytes()),
        buffer_size=2**20,  # a page at a time, not a row group
        pre_buffer=False,
    )
    with file:
        rows = (row for batch in file.iter_batches(_BATCH_ROWS) for row in batch.to_pylist())
        places = ((f"{source.name}:{number}", row) for number, row in enumerate(rows, start=1))
        yield from to_records(places, source.options)


def read_docbin(source: Source) -> Iterator[Record]:
    data, limit = source.read_bytes(), source.options.max_unpacked_bytes
    if len(zlib.decompressobj().decompress(data, limit + 1)) > limit:
        raise source.options.over("max_unpacked_bytes", "The DocBin's unpacked size")
    for number, doc in enumerate(DocBin().from_bytes(data).get_docs(Vocab()), start=1):
        # A prepared corpus names each passage's document.
        id_ = doc.user_data.get("id", doc.user_data.get("document", f"{source.name}:{number}"))
        yield Record(id_, doc.text, doc=doc)
