"""The tables, in Markdown. Figures are percentages, and correlations are times 100."""

import re
from collections.abc import Iterator, Sequence

from .published import DOMAINS, GCDC, GRIDS, NAMES, WSJ
from .results import Result, Results
from .studies import STUDIES

Rows = Iterator[Sequence[str]]

_CORPORA = {"wsj": "WSJ", "wsj-conllu": "WSJ", "wsj-sample": "WSJ sample", "ellipse": "ELLIPSE"}
_FIGURES = {"pra": "PRA", "tpra": "TPRA", "class_acc": "accuracy"}
_BLOCK = re.compile(r"(<!-- (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)


def make_tables(studies: dict[str, Results]) -> dict[str, str]:
    tables: dict[str, Rows] = {"runs": _runs(studies)}
    for name, results in studies.items():
        if name == "wsj-grids":
            tables[name] = _grids(results)
        elif STUDIES[name].is_rated:
            tables |= {name: _rated(results), f"{name}-confusion": _confusion(results)}
        else:
            tables |= {name: _shuffles(results), f"{name}-more": _insertion_and_distance(results)}
        if "stl" in results.variants and len(results.seeds("stl")) > 1:
            tables[f"{name}-seeds"] = _seeds(results)
    return {name: _markdown(rows) for name, rows in tables.items()}


def fill_page(page: str, tables: dict[str, str]) -> str:
    """Put each table between `<!-- its name -->` and `<!-- end -->`."""
    if missing := {block[2] for block in _BLOCK.finditer(page)} - set(tables):
        raise FileNotFoundError(f"There are no results for the tables {sorted(missing)}.")
    return _BLOCK.sub(lambda block: f"{block[1]}\n{tables[block[2]]}\n{block[3]}", page)


def _markdown(rows: Rows) -> str:
    header, *body = rows
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *body))


def _percent(value: float | None) -> str:
    return "" if value is None else f"{100 * value:.1f}"


def _title(corpus: str) -> str:
    return _CORPORA.get(corpus, corpus.title())


def _cell(results: Results, run: str, corpus: str, name: str, *, interval: bool = True) -> str:
    """A star marks a figure that differs from the reference model's."""
    if not (figure := results.figure(run, corpus, name)):
        return ""
    star = r"\*" if (results.difference(run, corpus, name) or {}).get("significant") else ""
    limits = f" ({_percent(figure['low'])} to {_percent(figure['high'])})" if interval else ""
    return f"{_percent(figure['value'])}{star}{limits}"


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
        ours = (_cell(results, run, c, name, interval=name == "pra") for c, name in columns)
        yield [_model(results, variant), *map(_percent, map(paper.get, ("pra", "tpra"))), *ours]


def _insertion_and_distance(results: Results) -> Rows:
    corpus = results.study
    yield ["model", "insertion", "correlation", "paper: correlation"]
    for variant in results.variants:
        ours = (
            _cell(results, results.final(variant), corpus, n) for n in ("insertion", "correlation")
        )
        yield [_model(results, variant), *ours, _percent(WSJ.get(variant, {}).get("correlation"))]


def _grids(results: Results) -> Rows:
    yield ["model", "order of entities", "PRA", "published", "insertion", "published", "TPRA"]
    for variant in results.variants:
        config, run = variant.removesuffix("_published"), results.final(variant)
        pra, insertion, tpra = (
            _cell(results, run, results.study, name, interval=name != "tpra").replace(r"\*", "")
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
        paper = (_percent(GCDC[variant][i]) if variant in GCDC else "" for i in domains)
        ours = _cell(results, results.final(variant), corpus, "class_acc")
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
    name = "class_acc" if study.is_rated else "pra"
    for corpus in study.tests:
        for seed in (*range(len(results.seeds("mtl"))), "ensemble"):
            both = (results.figure(f"{v}-{seed}", corpus, name) or {} for v in ("stl", "mtl"))
            gap = results.difference(f"stl-{seed}", corpus, name) or {}
            figures = (_percent(figure["value"]) for figure in both)
            test = f"{_title(corpus)}, {_FIGURES[name]}"
            yield [test, str(seed), *figures, f"{100 * gap['value']:+.1f}", f"{gap['p']:.4f}"]


def _runs(studies: dict[str, Results]) -> Rows:
    yield ["study", "variant", "epochs", "steps", "best epoch of each seed"]
    for name, results in studies.items():
        for variant in results.variants:
            runs = results.seeds(variant)
            best = (_epoch(run, max(run["history"], key=lambda row: row["score"])) for run in runs)
            last = runs[0]["history"][-1]
            yield [name, variant, _epoch(runs[0], last), f"{last['step']:,}", ", ".join(best)]


def _epoch(run: Result, row: Result) -> str:
    return str(round(row["step"] / run["steps_per_epoch"]))
