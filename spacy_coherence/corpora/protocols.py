"""The three protocols of Xu et al. (2019), section 5.2, each as an ordinary prepared corpus.

A: train and test on the categories of one domain, split by document.
C: test on one of those categories, and train on the others.
D: test A's model on a category outside the domain.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import srsly
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from ..files import replacing
from .categories import CATEGORY
from .prepare import FORMAT_VERSION, SUMMARY
from .sampling import SPLITS

PROTOCOLS = "protocols.json"


@dataclass(frozen=True)
class _Plan:
    domain: Sequence[str]
    folders: dict[str, str]  # by the category that each of the C and D corpora tests on

    def places(self, category: str, split: str) -> Iterator[tuple[str, str]]:
        """The corpora and splits that a passage goes to."""
        if category in self.folders:
            yield self.folders[category], "test"
        if category in self.domain:
            yield "A", split
            others = (c for c in self.domain if c != category and c in self.folders)
            yield from ((self.folders[other], split) for other in others if split != "test")


def write_protocols(
    corpus: Path, output: Path, domain: Sequence[str], least_passages: int
) -> dict[str, Any]:
    """Returns the summary. A category is tested on only if it has `least_passages`."""
    if not (corpus / SUMMARY).is_file():
        raise FileNotFoundError(f"{corpus} has no {SUMMARY}. Make it with spacy-coherence prepare.")
    source = srsly.read_json(corpus / SUMMARY)
    sizes: Counter[str] = Counter()
    for counts in source["splits"].values():
        sizes.update(counts.get("categories", {}))
    if not sizes:
        raise ValueError(f"{corpus} has no categories. Prepare it with --category(-field).")
    if unknown := [name for name in domain if name not in sizes]:
        raise ValueError(f"{corpus} has no text of {unknown}, only of {sorted(sizes)}.")
    tested = sorted(name for name, size in sizes.items() if size >= least_passages)
    folders = _name_folders([name for name in tested if [name] != list(domain)], domain)
    with replacing(output) as draft:
        written = _copy(corpus, draft, _Plan(domain, folders))
        for folder, splits in written.items():
            _check_splits(folder, splits)
            srsly.write_json(draft / folder / SUMMARY, source | {"splits": splits})
        summary = {
            "format": FORMAT_VERSION,
            "domain": list(domain),
            "passages": dict(sorted(sizes.items())),
            "C": {name: folder for name, folder in folders.items() if name in domain},
            "D": {name: folder for name, folder in folders.items() if name not in domain},
        }
        srsly.write_json(draft / PROTOCOLS, summary)
    return summary


def _name_folders(categories: Sequence[str], domain: Sequence[str]) -> dict[str, str]:
    """A category is any text, and some file systems ignore case."""
    folders: dict[str, str] = {}
    for name in categories:
        folder = ("C-" if name in domain else "D-") + re.sub(r"[^\w-]+", "_", name)[:60]
        while folder.casefold() in map(str.casefold, folders.values()):
            folder += "_"
        folders[name] = folder
    return folders


def _check_splits(folder: str, splits: dict[str, Any]) -> None:
    if not folder.startswith("D-") and (empty := [s for s in SPLITS if s not in splits]):
        raise ValueError(
            f"Too few documents for the {' and '.join(empty)} split of {folder}. Prepare more "
            "text, or with a larger --held-out."
        )


def _copy(corpus: Path, output: Path, plan: _Plan) -> dict[str, dict[str, Any]]:
    """Shard by shard, which bounds the memory. Returns each corpus's counts by split."""
    documents = defaultdict(set)
    words: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    categories: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for number, path in enumerate(sorted(corpus.glob("*/*.spacy"))):
        shard, parts = DocBin(store_user_data=True).from_disk(path), {}
        for doc in shard.get_docs(Vocab()):
            origin, category = doc.user_data["corpus"], doc.user_data.get(CATEGORY, "")
            size = len(doc.text.split())
            for place in plan.places(category, path.parent.name):
                if place not in parts:
                    parts[place] = DocBin(shard.attrs, store_user_data=True)
                parts[place].add(doc)
                documents[place].add((origin, doc.user_data["document"]))
                words[place][origin] += size
                categories[place][category] += 1
        for (folder, split), part in parts.items():
            (output / folder / split).mkdir(parents=True, exist_ok=True)
            part.to_disk(output / folder / split / f"{number:05}.spacy")
    written: dict[str, dict[str, Any]] = {"A": {}}
    for place, counts in sorted(categories.items()):
        written.setdefault(place[0], {})[place[1]] = {
            "documents": len(documents[place]),
            "passages": counts.total(),
            "words": dict(words[place]),
            "categories": dict(counts.most_common()),
        }
    return written
