"""Documents that come with sentences and labels: CoNLL-U treebanks and DocBins."""

from collections.abc import Iterator
from pathlib import Path

import conllu
from conllu.exceptions import ParseException
from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

from .passages import SourceSentence, split_text
from .records import decode

SourceDocument = tuple[str, list[SourceSentence]]


def read_conllu(path: Path) -> Iterator[SourceDocument]:
    """Documents start at `# newdoc`; a file without that comment is one document."""
    try:
        trees = conllu.parse(decode(path.read_bytes(), str(path)))
    except ParseException as error:
        raise ValueError(f"{path} is not CoNLL-U: {error}") from error
    name, sentences = path.stem, list[SourceSentence]()
    for number, tree in enumerate(trees):
        comments = tree.metadata
        if "newdoc" in comments or "newdoc id" in comments:
            if sentences:
                yield name, sentences
            name, sentences = comments.get("newdoc id") or f"{path.stem}:{number}", []
        sentences.append(_from_tree(tree, "newpar" in comments or "newpar id" in comments))
    yield name, sentences


def _from_tree(tree: conllu.TokenList, opens_paragraph: bool) -> SourceSentence:
    # Other ids mark a contraction, whose parts follow it, or an elided word.
    tokens = [token for token in tree if isinstance(token["id"], int)]
    words = tuple(token["form"] for token in tokens)
    text = tree.metadata.get("text") or " ".join(words)
    if "".join(text.split()) != "".join("".join(words).split()):
        text = " ".join(words)
    if any(token.get("head") is None or token.get("deprel") in (None, "_") for token in tokens):
        return SourceSentence(text, opens_paragraph)
    return SourceSentence(
        text,
        opens_paragraph,
        words,
        labels=tuple("ROOT" if token["head"] == 0 else token["deprel"] for token in tokens),
        heads=tuple(token["head"] - 1 if token["head"] else i for i, token in enumerate(tokens)),
    )


def read_docbin(path: Path) -> Iterator[SourceDocument]:
    for number, doc in enumerate(DocBin().from_disk(path).get_docs(Vocab()), start=1):
        yield doc.user_data.get("document", f"{path}:{number}"), _from_doc(doc)


def _from_doc(doc: Doc) -> list[SourceSentence]:
    if not doc.has_annotation("SENT_START"):
        return split_text(doc.text)
    sentences, gap = [], ""
    for span in doc.sents:
        text = span.text_with_ws
        gap += text[: len(text) - len(text.lstrip())]
        if text.strip():
            sentences.append(_from_span(span, opens_paragraph="\n" in gap))
            gap = text[len(text.rstrip()) :]
    return sentences


def _from_span(span: Span, *, opens_paragraph: bool) -> SourceSentence:
    text = " ".join(span.text.split())
    tokens = [token for token in span if not token.text.isspace()]
    if not all(token.has_dep() for token in tokens):
        return SourceSentence(text, opens_paragraph)
    places = {token.i: place for place, token in enumerate(tokens)}
    return SourceSentence(
        text,
        opens_paragraph,
        words=tuple(token.text for token in tokens),
        labels=tuple(token.dep_ for token in tokens),
        heads=tuple(places.get(token.head.i, places[token.i]) for token in tokens),
    )
