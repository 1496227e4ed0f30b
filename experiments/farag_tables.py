"""The tables of Farag & Yannakoudakis (2019)."""

from .cells import Rows, cell, epoch, percent
from .published import DOMAINS, GCDC, GRIDS, NAMES, WSJ
from .results import Results
from .studies import STUDIES

_CORPORA = {"wsj": "WSJ", "wsj-conllu": "WSJ", "wsj-sample": "WSJ sample", "ellipse": "ELLIPSE"}
_FIGURES = {"pra": "PRA", "tpra": "TPRA", "class_acc": "accuracy"}


def farag_tables(results: Results) -> dict[str, Rows]:
    name = results.study
    if STUDIES[name].kind == "grids":
        tables = {name: _grids(results)}
    elif STUDIES[name].kind == "rated":
        tables = {name: _rated(results), f"{name}-confusion": _confusion(results)}
    else:
        tables = {name: _shuffles(results), f"{name}-more": _insertion_and_distance(results)}
    if "stl" in results.variants and len(results.seeds("stl")) > 1:
        tables[f"{name}-seeds"] = _seeds(results)
    return tables


def _title(corpus: str) -> str:
    return _CORPORA.get(corpus, corpus.title())


def _model(results: Results, variant: str) -> str:
    seeds = len(results.seeds(variant)) if variant in results.variants else 1
    return NAMES[variant] + (f", ensemble of {seeds}" if seeds > 1 else "")


def _shuffles(results: Results) -> Rows:
    columns = [(c, name) for c in STUDIES[results.study].tests for name in ("pra", "tpra")]
    yield [
        "model",
        "paper: PRA",
        "TPRA",
        *(f"{_title(c)}: PRA" if n == "pra" else "TPRA" for c, n in columns),
    ]
    for variant in results.variants:
        paper, run = WSJ.get(variant, {}), results.final(variant)
        ours = (cell(results, run, c, name, interval=name == "pra") for c, name in columns)
        yield [_model(results, variant), *map(percent, map(paper.get, ("pra", "tpra"))), *ours]


def _insertion_and_distance(results: Results) -> Rows:
    corpus = results.study
    yield ["model", "insertion", "correlation", "paper: correlation"]
    for variant in results.variants:
        ours = (
            cell(results, results.final(variant), corpus, n) for n in ("insertion", "correlation")
        )
        yield [_model(results, variant), *ours, percent(WSJ.get(variant, {}).get("correlation"))]


def _grids(results: Results) -> Rows:
    yield ["model", "order of entities", "PRA", "published", "insertion", "published", "TPRA"]
    for variant in results.variants:
        config, run = variant.removesuffix("_published"), results.final(variant)
        pra, insertion, tpra = (
            cell(results, run, results.study, name, interval=name != "tpra").replace(r"\*", "")
            for name in ("pra", "insertion", "tpra")
        )
        order = "by name" if config == variant else "as published"
        theirs = [f"{100 * value:.2f}" for value in GRIDS[config]]
        yield [NAMES[config], order, pra, theirs[0], insertion, theirs[1], tpra]


def _rated(results: Results) -> Rows:
    corpus = results.study
    domains = [i for i, domain in enumerate(DOMAINS) if corpus == domain or corpus not in DOMAINS]
    yield ["model", *(f"paper: {_title(DOMAINS[i])}" for i in domains), _title(corpus)]
    for variant in ("majority", "word_count", *results.variants):
        paper = (percent(GCDC[variant][i]) if variant in GCDC else "" for i in domains)
        ours = cell(results, results.final(variant), corpus, "class_acc")
        yield [_model(results, variant), *paper, ours]


def _confusion(results: Results) -> Rows:
    variants = [variant for variant in ("stl", "mtl") if variant in results.variants]
    matrices = [
        results.files[results.final(variant)]["tests"][results.study]["confusion"]
        for variant in variants
    ]
    labels = list(matrices[0])
    yield ["rated", *(f"{NAMES[v]} says {label}" for v in variants for label in labels)]
    for label in labels:
        yield [label, *(str(count) for matrix in matrices for count in matrix[label].values())]


def _seeds(results: Results) -> Rows:
    study = STUDIES[results.study]
    yield ["test", "seed", "STL", "MTL", "MTL - STL", "p"]
    name = "class_acc" if study.kind == "rated" else "pra"
    for corpus in study.tests:
        for seed in (*range(len(results.seeds("mtl"))), "ensemble"):
            both = (results.figure(f"{v}-{seed}", corpus, name) or {} for v in ("stl", "mtl"))
            gap = results.difference(f"stl-{seed}", corpus, name) or {}
            figures = (percent(figure["value"]) for figure in both)
            test = f"{_title(corpus)}, {_FIGURES[name]}"
            yield [test, str(seed), *figures, f"{100 * gap['value']:+.1f}", f"{gap['p']:.4f}"]


def runs(studies: dict[str, Results]) -> Rows:
    yield ["study", "variant", "epochs", "steps", "best epoch of each seed"]
    for name, results in studies.items():
        for variant in results.variants:
            runs = results.seeds(variant)
            best = (epoch(run, max(run["history"], key=lambda row: row["score"])) for run in runs)
            last = runs[0]["history"][-1]
            yield [name, variant, epoch(runs[0], last), f"{last['step']:,}", ", ".join(best)]
