"""Published data sets, with their own splits. Their documents are neither cleaned nor cut."""

import csv
import io
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from random import Random

from ..readers.read import read_records
from ..readers.record import Options
from ..readers.source import open_source
from .grids import read_grid_files
from .passages import Passage, SourceSentence, split_text
from .penn import read_columns, read_trees
from .sampling import SPLITS
from .treebanks import read_conllu, sentences_of

Splits = dict[str, list[Passage]]

_CLASSES = ("low", "medium", "high")
_ARTICLE = re.compile(r"wsj_\d{4}", re.IGNORECASE)
_FIRST_TEST_ARTICLE = "wsj_1400"
ELLIPSE_PASSWORD = b"ellipse_test"  # published in its README


def _find(sources: Sequence[Path], pattern: str, what: str) -> list[Path]:
    paths = (p for s in sources for p in (sorted(s.rglob("*")) if s.is_dir() else [s]))
    found = [path for path in paths if re.fullmatch(pattern, path.name, re.IGNORECASE)]
    if not found:
        raise FileNotFoundError(f"Found no {what} in {', '.join(map(str, sources))}.")
    return found


def _read(path: Path, options: Options) -> str:
    with open_source(path, options) as source:
        return source.read_text()


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, zipfile.BadZipFile) as error:
        raise ValueError(f"{path}: {error}") from error


def _listed(sources: Sequence[Path], split: str, options: Options) -> list[str]:
    """The articles in one of Nguyen & Joty's lists."""
    what = f"wsj.{split}, Nguyen & Joty's list (`spacy project run fetch-benchmarks` gets it),"
    return _ARTICLE.findall(_read(_find(sources, rf"wsj\.{split}", what)[0], options))


def _as_sentences(texts: Iterator[str]) -> list[SourceSentence]:
    return [SourceSentence(text, opens_paragraph=False) for text in texts]


def _read_article(path: Path, options: Options) -> list[SourceSentence]:
    with _naming(path), open_source(path, options) as source:
        if path.suffix.lower() == ".mrg":
            return _as_sentences(read_trees(source.read_text()))
        records = read_conllu(source)
        return [s for r in records for s in (sentences_of(r.doc) if r.doc else split_text(r.text))]


def _wsj(sources: Sequence[Path], options: Options) -> Splits:
    """Sections 14 to 24 are the test split. Nguyen & Joty's dev split is part of 00 to 13."""
    dev = set(_listed(sources, "dev", options))
    files = _find(sources, r"wsj_\d{4}\.(mrg|conllu)", "wsj_NNNN.mrg or wsj_NNNN.conllu")
    splits: Splits = {split: [] for split in SPLITS}
    # Of an article in both formats, the one with labels is taken.
    for name, path in {p.stem.lower(): p for p in sorted(files, key=_has_labels)}.items():
        split = "test" if name >= _FIRST_TEST_ARTICLE else "dev" if name in dev else "train"
        if len(sentences := _read_article(path, options)) >= 2:
            splits[split].append(Passage("wsj", name, sentences, {}))
    return splits


def _has_labels(path: Path) -> bool:
    return path.suffix.lower() == ".conllu"


def _wsj_sample(sources: Sequence[Path], options: Options) -> Splits:
    path = _find(sources, r"dependency_treebank\.zip", "dependency_treebank.zip")[0]
    with _naming(path), zipfile.ZipFile(path) as archive:
        names = sorted(name for name in archive.namelist() if name.endswith(".dp"))
        texts = {Path(name).stem: _unpack(archive, name, options) for name in names}
    passages = (Passage("wsj", n, _as_sentences(read_columns(t)), {}) for n, t in texts.items())
    return {"test": [passage for passage in passages if len(passage.sentences) >= 2]}


def _unpack(
    archive: zipfile.ZipFile, name: str, options: Options, password: bytes | None = None
) -> str:
    if archive.getinfo(name).file_size > options.max_unpacked_bytes:
        raise options.over("max_unpacked_bytes", f"The unpacked size of {name}")
    return archive.read(name, password).decode("utf-8-sig")


def _grids(sources: Sequence[Path], options: Options) -> Splits:
    files = {p.name.split(".")[0]: p for p in _find(sources, r"wsj_.*\.EGrid", ".EGrid file")}
    splits: Splits = {}
    for split in SPLITS:
        for name in _listed(sources, split, options):
            if name not in files:
                raise FileNotFoundError(f"wsj.{split} lists {name}, which has no .EGrid file.")
            with _naming(path := files[name]):
                texts = _read(path, options), _read(path.with_suffix(".Feats"), options)
                grid = read_grid_files(*texts)
            passage = Passage("wsj", name, [SourceSentence(name, True)], {}, grid)
            splits.setdefault(split, []).append(passage)
    return splits


def _rated(corpus: str, id_: object, text: str, rating: int) -> Passage:
    cats = {label: float(i == rating) for i, label in enumerate(_CLASSES)}
    return Passage(corpus, str(id_), split_text(text), cats)


def _gcdc(sources: Sequence[Path], options: Options) -> Splits:
    """One domain's two files. A tenth of the training file is the dev split."""
    splits: Splits = {}
    for split in ("train", "test"):
        path, *others = _find(sources, rf".*_{split}\.csv", f"DOMAIN_{split}.csv")
        if others:
            raise ValueError(f"Name one domain's two files, not both {path} and {others[0]}.")
        for record in read_records(path, replace(options, text_field="text")):
            label = str(record.columns.get("labelA")).strip()
            if record.error or label not in ("1", "2", "3"):
                raise ValueError(record.error or f"{path}: {record.id} needs a labelA of 1 to 3.")
            text = re.sub(r"\s*\n\s*", "\n\n", record.text)  # a paragraph a line
            splits.setdefault(split, []).append(_rated("gcdc", record.id, text, int(label) - 1))
    train = Random(0).sample(splits["train"], len(splits["train"]))
    tenth = -(-len(train) // 10)
    return {"train": train[tenth:], "dev": train[:tenth], "test": splits["test"]}


def _ellipse(sources: Sequence[Path], options: Options) -> Splits:
    """Cohesion under 3 is low, and over 3 is high. A tenth is the dev split, and a fifth test."""
    path = _find(sources, r"ELLIPSE_Final_github_test\.zip", "ELLIPSE_Final_github_test.zip")[0]
    with _naming(path), zipfile.ZipFile(path) as archive:
        text = _unpack(archive, archive.namelist()[0], options, ELLIPSE_PASSWORD)
    essays = []
    for row in csv.DictReader(io.StringIO(text, newline="")):
        rating = (float(row["Cohesion"]) >= 3) + (float(row["Cohesion"]) > 3)
        essays.append(_rated("ellipse", row["text_id_kaggle"], row["full_text"], rating))
    Random(0).shuffle(essays)
    dev, test = len(essays) // 10, 3 * len(essays) // 10
    return {"train": essays[test:], "dev": essays[:dev], "test": essays[dev:test]}


BENCHMARKS: dict[str, Callable[[Sequence[Path], Options], Splits]] = {
    "wsj": _wsj,
    "wsj-sample": _wsj_sample,
    "wsj-grids": _grids,
    "gcdc": _gcdc,
    "ellipse": _ellipse,
}
