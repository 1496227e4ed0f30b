"""The model cards' results by genre, under changes that should not matter, and on minimal pairs."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from typing import Annotated

import numpy as np
import spacy
import srsly
import typer
from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokens import Doc

from shipping.batches import mistype_text
from shipping.corpus import read_passages
from spacy_coherence.damage import intruder, shuffle, swap

Passages = Sequence[Sequence[str]]

_SENTENCES = 8
_MINIMAL_PAIRS = Path(__file__).parents[1] / "experiments/minimal_pairs.jsonl"
_FEMININE = {"he": "she", "him": "her", "his": "her", "himself": "herself", "mr": "ms"}
_NAMES = {
    "English": "Peter Thomas George Henry Edward Simon Arthur Mark",
    "women's": "Anna Susan Helen Emily Laura Alice Sarah Mary",
    "Arabic": "Ahmed Khalid Omar Yusuf Tariq Hassan Karim Samir",
    "Chinese": "Wei Jianguo Hao Zhiqiang Lei Ming Xiaolong Tao",
    "West African": "Chinedu Kwame Olumide Emeka Kofi Babatunde Sekou Femi",
}


def score(nlp: Language, passages: Passages, join: str = " ") -> NDArray[np.float64]:
    texts = (join.join(["", *passage]).strip() for passage in passages)
    return np.array([doc._.coherence for doc in nlp.pipe(texts)], dtype=np.float64)


def accuracies(nlp: Language, passages: Passages, join: str = " ") -> list[float]:
    """How often a passage beats its shuffle, a swap and an intruder from the same set."""
    rng, written = Random(0), score(nlp, passages, join)
    pool = [sentence for passage in passages for sentence in passage]
    runs = [range(start, start + _SENTENCES) for start in range(0, len(pool), _SENTENCES)]
    damaged = (
        [[pool[i] for i in damage(run, run, len(pool), rng) or ()] for run in runs]
        for damage in (shuffle, swap, intruder)
    )
    return [float((written > score(nlp, version, join)).mean()) for version in damaged]


def rename(doc: Doc, names: str) -> str:
    """Every person gets one of these names. With women's, the pronouns change too."""
    words, given = [token.text_with_ws for token in doc], dict[str, str]()
    for person in (entity for entity in doc.ents if entity.label_ == "PERSON"):
        pool = _NAMES[names].split()
        name = given.setdefault(person[-1].text, pool[len(given) % len(pool)])
        words[person.start : person.end] = [name + person[-1].whitespace_, *[""] * len(person[1:])]
    for token in doc:
        if names == "women's" and words[token.i] and (word := _FEMININE.get(token.lower_)):
            words[token.i] = (word.title() if token.is_title else word) + token.whitespace_
    return "".join(words)


def about_men(passages: Passages) -> list[Doc]:
    def fits(doc: Doc) -> bool:
        words, labels = {t.lower_ for t in doc}, {entity.label_ for entity in doc.ents}
        return "PERSON" in labels and "he" in words and not words & {"she", "her"}

    nlp = spacy.load("en_core_web_sm", enable=["ner"])
    return list(filter(fits, nlp.pipe(" ".join(passage) for passage in passages)))


def show(name: str, *figures: float) -> None:
    print(f"{name:24}", *(f"{figure:6.3f}" for figure in figures), flush=True)


def main(
    referee: Annotated[Path, typer.Argument(help="The folder of referee.py.", exists=True)],
    corpus: Annotated[Path, typer.Argument(help="The training mix, prepared.", exists=True)],
    model: str = "en_sm",
    passages: Annotated[int, typer.Option(help="The most of each genre.")] = 200,
    gpu_id: int = -1,
) -> None:
    genres: dict[str, list[list[str]]] = defaultdict(list)
    for passage in read_passages(corpus / "test"):
        if len(passage.text) >= _SENTENCES:
            genres[passage.corpus].append([s.text for s in passage.text.sentences[:_SENTENCES]])
    for name in ("gum", "onestop"):
        rows = srsly.read_jsonl(referee / f"sets/{name}.dev.jsonl")
        genres[name] = [row["sentences"] for row in rows]
    men = about_men(genres["gum"] + genres["onestop"] + genres["wikipedia"])[:passages]
    genres = {k: Random(0).sample(own, min(len(own), passages)) for k, own in genres.items()}
    unseen = genres["gum"] + genres["onestop"]
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)
    nlp = spacy.blank("en")
    nlp.add_pipe("coherence", config={"model": model})

    print("By genre: median score; share that beat a shuffle, a swap, an intruder")
    for name, own in genres.items():
        show(f"{name} ({len(own)})", float(np.nanmedian(score(nlp, own))), *accuracies(nlp, own))

    print("Changed: mean shift of the score, and its mean size; the same three shares")
    rng, written = Random(0), score(nlp, unseen)
    changes: dict[str, tuple[Callable[[str], str], str]] = {
        "as written": (str, " "),
        "typos": (lambda text: mistype_text(text, rng), " "),
        "lower case": (str.lower, " "),
        "bullets": (lambda text: text.rstrip("."), "\n- "),
    }
    for name, (change, join) in changes.items():
        changed = [list(map(change, passage)) for passage in unseen]
        shifts = score(nlp, changed, join) - written
        show(name, shifts.mean(), abs(shifts).mean(), *accuracies(nlp, changed, join))

    print(f"Names, in {len(men)} passages about men: shift from English ones, and its mean size")
    named = {names: score(nlp, [[rename(doc, names)] for doc in men]) for names in _NAMES}
    for names, own_scores in named.items():
        show(names, (shifts := own_scores - named["English"]).mean(), abs(shifts).mean())

    print("Minimal pairs whose worse half scores no lower")
    for row in srsly.read_jsonl(_MINIMAL_PAIRS):
        better, worse = score(nlp, [[row["text"]], [row["contrast"]]])
        if worse >= better:
            show(row["id"], better, worse)


if __name__ == "__main__":
    typer.run(main)
