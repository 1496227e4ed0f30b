"""Documents that come with sentences and labels: CoNLL-U treebanks, and Docs."""

from collections.abc import Iterator, Sequence

import conllu
from conllu.exceptions import ParseException
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ..readers.record import Record
from ..readers.source import Source
from .docbins import gold_doc, sentence_texts
from .passages import SourceSentence, split_text


def read_conllu(source: Source) -> Iterator[Record]:
    """Documents start at `# newdoc`; a file without that comment is one document."""
    try:
        trees = conllu.parse(source.read_text().replace("\r\n", "\n"))
    except ParseException as error:
        raise ValueError(f"This is not CoNLL-U: {error}") from error
    name, sentences = source.name, list[SourceSentence]()
    for number, tree in enumerate(trees, start=1):
        comments = {key.replace("_", " "): value for key, value in tree.metadata.items()}
        if "newdoc" in comments or "newdoc id" in comments:
            if sentences:
                yield _to_record(name, sentences)
            name, sentences = comments.get("newdoc id") or f"{source.name}:{number}", []
        sentences.append(_from_tree(tree, "newpar" in comments or "newpar id" in comments))
    yield _to_record(name, sentences)


def _to_record(name: str, sentences: Sequence[SourceSentence]) -> Record:
    if not all(sentence.labels for sentence in sentences):
        return Record(name, "".join(sentence_texts(sentences)))
    doc = gold_doc(Vocab(), sentences)
    return Record(name, doc.text, doc=doc)


def _from_tree(tree: conllu.TokenList, opens_paragraph: bool) -> SourceSentence:
    written = list(_as_written(tree))
    words = tuple(form for form, _ in written)
    text = tree.metadata.get("text") or " ".join(words)
    if "".join(text.split()) != "".join("".join(words).split()):
        text = " ".join(words)
    places = {token["id"]: i for i, (_, parts) in enumerate(written) for token in parts}
    every = (token for _, parts in written for token in parts)
    if any(t.get("head") not in (0, *places) or t.get("deprel") in (None, "_") for t in every):
        return SourceSentence(text, opens_paragraph)
    # A contraction takes the label of the part that hangs on another word.
    tokens = [
        min(parts, key=lambda token: (token["head"] != 0, places.get(token["head"]) == i))
        for i, (_, parts) in enumerate(written)
    ]
    return SourceSentence(
        text,
        opens_paragraph,
        words,
        labels=tuple("ROOT" if token["head"] == 0 else token["deprel"] for token in tokens),
        heads=tuple(places.get(token["head"], i) for i, token in enumerate(tokens)),
    )


def _as_written(tree: conllu.TokenList) -> Iterator[tuple[str, list[conllu.Token]]]:
    """Each word with its tokens: several where those do not spell it, as "de o" for "do"."""
    tokens = {token["id"]: token for token in tree if isinstance(token["id"], int)}
    for token in tree:
        if isinstance(id_ := token["id"], tuple) and id_[1] == "-":
            ids = [i for i in tokens if id_[0] <= i <= id_[2]]
            if ids and "".join(tokens[i]["form"] for i in ids) != token["form"]:
                yield token["form"], [tokens.pop(i) for i in ids]
        elif id_ in tokens:
            yield token["form"], [token]


def sentences_of(doc: Doc) -> list[SourceSentence]:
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
