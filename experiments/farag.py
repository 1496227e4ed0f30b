"""The studies of Farag & Yannakoudakis (2019)."""

from .plan import BATCH, DEV, EPOCHS, MODEL, Overrides, Study, Test, Variant

_HIERARCHICAL = ("stl", "mtl", "mtl_sox", "concat_grs")
_TEXT_MODELS = ("lc", "parseq", *_HIERARCHICAL)
_GRIDS = ("grid", "grid_extended", "grid_lexical")
_SHUFFLES = ("discrimination", "insertion")
_PAPER_SIZE = {DEV: 0}


def _seeds(name: str) -> int:
    return 3 if name in ("stl", "mtl") else 1


def _on_wikipedia(name: str) -> Variant:
    if name in _GRIDS:
        return Variant(name, name, overrides={EPOCHS: 2})
    objective = "cliques" if name == "lc" else "document"
    smaller = {EPOCHS: 4, BATCH: 8, f"{MODEL}.objectives.{objective}.count": 5}
    return Variant(name, name, _seeds(name), smaller)


def _on_published_grids(config: str, *, published_order: bool) -> Variant:
    overrides = {EPOCHS: 12, f"{MODEL}.encoder.published_order": published_order}
    return Variant(f"{config}_published" if published_order else config, config, 1, overrides)


def _ud_roles(name: str) -> Overrides:
    return {f"{MODEL}.objectives.labels.roles": "ud"} if name.startswith("mtl") else {}


def _on_gcdc(domain: str, *, sentence_width: int, label_weight: float) -> Study:
    """Table 3."""
    variants = []
    for name in _TEXT_MODELS:
        overrides: Overrides = dict(_PAPER_SIZE)
        if name in _HIERARCHICAL:
            overrides[f"{MODEL}.scorer.hidden_width"] = sentence_width
        if name.startswith("mtl"):
            overrides[f"{MODEL}.objectives.labels.weight"] = label_weight
        variants.append(Variant(name, f"{name}_rated", 10, overrides))
    return Study("rated", domain, {domain: Test(domain, ("classes",))}, variants, "mtl")


FARAG = {
    "wikipedia": Study(
        "shuffles",
        "wikipedia",
        {"wikipedia": Test("wikipedia", _SHUFFLES), "wsj-sample": Test("wsj-sample")},
        [_on_wikipedia(name) for name in (*_GRIDS, *_TEXT_MODELS)],
        "mtl",
    ),
    "wsj-grids": Study(
        "grids",
        "wsj-grids",
        {"wsj-grids": Test("wsj-grids", _SHUFFLES)},
        [_on_published_grids(c, published_order=p) for c in _GRIDS[:2] for p in (True, False)],
        "grid",
    ),
    "ellipse": Study(
        "rated",
        "ellipse",
        {"ellipse": Test("ellipse", ("classes",))},
        [
            Variant(name, f"{name}_rated", _seeds(name), {EPOCHS: 5, BATCH: 16})
            for name in _TEXT_MODELS
        ],
        "mtl",
    ),
    "wsj": Study(
        "shuffles",
        "wsj",
        {"wsj": Test("wsj", _SHUFFLES)},
        [Variant(name, name, 5, _PAPER_SIZE) for name in (*_GRIDS, *_TEXT_MODELS)],
        "mtl",
    ),
    "wsj-conllu": Study(
        "shuffles",
        "wsj-conllu",
        {"wsj-conllu": Test("wsj-conllu", _SHUFFLES)},
        [Variant(name, name, 5, _PAPER_SIZE | _ud_roles(name)) for name in _TEXT_MODELS],
        "mtl",
    ),
    "yahoo": _on_gcdc("yahoo", sentence_width=100, label_weight=0.1),
    "clinton": _on_gcdc("clinton", sentence_width=200, label_weight=0.1),
    "enron": _on_gcdc("enron", sentence_width=100, label_weight=0.2),
}
