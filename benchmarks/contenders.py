"""Each way of scoring raw text. One imports only what it needs, as its start is timed."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import pairwise
from typing import Any

Score = Callable[[Iterable[str]], Iterator[float | None]]

PLAIN = "en_trf in plain float32"
QUICKEST = "TextDescriptives, sentencizer"
_MINILM = "sentence-transformers/all-MiniLM-L6-v2"
_GPT2 = "openai-community/gpt2"
_GPT2_TOKENS = 1023


def pipeline(model: str) -> Any:
    import spacy

    nlp = spacy.blank("en")
    nlp.add_pipe("coherence", config={"model": model})
    return nlp


def ours(model: str) -> Score:
    nlp = pipeline(model)
    return lambda texts: (doc._.coherence for doc in nlp.pipe(texts))


def plain_en_trf() -> Score:
    """The same weights and windows, with torch's own layers, a document at a time."""
    from torch.nn import Linear

    nlp = pipeline("en_trf")
    encoder = nlp.get_pipe("coherence")._bundle.network.encoder
    encoder.integers = False
    for module in encoder.modules():
        if isinstance(module, Linear):
            module.__class__ = Linear
    return lambda texts: (nlp(text)._.coherence for text in texts)


def core_web_sm() -> Score:
    import spacy

    nlp = spacy.load("en_core_web_sm")
    return lambda texts: (None for _ in nlp.pipe(texts, batch_size=32))


def textdescriptives(*, parser: bool) -> Score:
    import spacy
    import textdescriptives  # noqa: F401

    unused = ["tagger", "attribute_ruler", "lemmatizer", "ner", "senter"]
    nlp = spacy.load("en_core_web_md", exclude=unused + ([] if parser else ["tok2vec", "parser"]))
    if not parser:
        nlp.add_pipe("sentencizer")
    nlp.add_pipe("textdescriptives/coherence")
    return lambda texts: (
        doc._.coherence["first_order_coherence"] for doc in nlp.pipe(texts, batch_size=32)
    )


def sentence_embedder() -> Callable[[list[str]], Any]:
    """MiniLM's vector of each sentence."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer, model = AutoTokenizer.from_pretrained(_MINILM), AutoModel.from_pretrained(_MINILM)

    @torch.inference_mode()
    def embed(sentences: list[str]) -> Any:
        vectors = torch.empty(len(sentences), model.config.hidden_size)
        for rows in torch.tensor(list(map(len, sentences))).argsort().split(8):
            texts = [sentences[i] for i in rows]
            batch = tokenizer(texts, padding=True, truncation=True, return_tensors="pt")
            vectors[rows] = (model(**batch)[0] * batch["attention_mask"][..., None]).sum(dim=1)
        return torch.nn.functional.normalize(vectors)

    return embed


def minilm_cosine() -> Score:
    import spacy

    nlp, embed = spacy.blank("en"), sentence_embedder()
    nlp.add_pipe("sentencizer")

    def score(doc: Any) -> float | None:
        cosines = [float(a @ b) for a, b in pairwise(embed([s.text for s in doc.sents]))]
        return sum(cosines) / len(cosines) if cosines else None

    return lambda texts: map(score, nlp.pipe(texts))


def gpt2() -> Score:
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(_GPT2)
    model = AutoModelForCausalLM.from_pretrained(_GPT2)

    @torch.inference_mode()
    def score(text: str) -> float:
        parts = torch.tensor(tokenizer(text, verbose=False)["input_ids"]).split(_GPT2_TOKENS)
        rows = [torch.cat([torch.tensor([tokenizer.bos_token_id]), part])[None] for part in parts]
        losses = (float(model(row, labels=row).loss) * (row.shape[1] - 1) for row in rows)
        return -sum(losses) / sum(map(len, parts))

    return lambda texts: map(score, texts)


# With the share of the text that each is timed on.
CONTENDERS: dict[str, tuple[Callable[[], Score], float]] = {
    "en_sm": (partial(ours, "en_sm"), 1),
    "en_trf": (partial(ours, "en_trf"), 0.02),
    PLAIN: (plain_en_trf, 0.02),
    "en_core_web_sm": (core_web_sm, 0.25),
    "TextDescriptives, parser": (partial(textdescriptives, parser=True), 0.25),
    QUICKEST: (partial(textdescriptives, parser=False), 1),
    "MiniLM cosine": (minilm_cosine, 0.1),
    "GPT-2 likelihood": (gpt2, 0.02),
}
