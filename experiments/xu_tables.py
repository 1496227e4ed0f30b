"""The tables of Xu et al. (2019), and the one that joins both papers."""

from collections import Counter
from collections.abc import Sequence
from math import hypot
from statistics import fmean

import srsly

from .cells import Rows, cell, epoch, percent
from .published import ABLATIONS, CLOSED, NAMES, RECONSTRUCTION, WIKI
from .referee import RATED_SETS
from .results import Result, Results
from .studies import STUDIES
from .xu import DOMAINS, MINIMAL_PAIRS, MODELS, PEOPLE

_OUTSIDE = (*DOMAINS, "WSJ", "whole WSJ")
_SHORT_NAMES = {"EducationalInstitution": "Institution", "WSJ": "WSJ sample"}
_ABLATION_NAMES = {"one_direction": "one direction", "concatenation": "concatenation only"}


def xu_tables(results: Results) -> dict[str, Rows]:
    name, kind = results.study, STUDIES[results.study].kind
    if kind != "domains":
        table = {"closed": _closed, "categories": _categories, "ablations": _ablations}[kind]
        return {name: table(results)}
    models = [variant for variant in results.variants if variant in MODELS]
    return {
        f"{name}-articles": _articles(results, models),
        f"{name}-domains": _domains(results, models),
        f"{name}-reconstruction": _reconstruction(results, models),
        f"{name}-groups": _groups(results, models),
        f"{name}-minimal-pairs": _minimal_pairs(results, models),
        f"{name}-runs": _runs(results),
        f"{name}-both": _both_papers(results),
    }


def outside_domains(results: Results) -> list[str]:
    tests = results.seeds(next(iter(results.variants)))[0]["tests"]
    return [name for name in _OUTSIDE if name in tests]


def mean_figure(figures: Sequence[Result | None]) -> Result:
    """Of independent tests, each weighing the same."""
    found = [figure for figure in figures if figure]
    value = fmean(figure["value"] for figure in found)
    half = hypot(*(figure["high"] - figure["low"] for figure in found)) / 2 / len(found)
    return {"value": value, "low": value - half, "high": value + half}


def mean_outside(results: Results, variant: str) -> Result:
    run = results.final(variant)
    return mean_figure([results.figure(run, name, "pra") for name in outside_domains(results)])


def _spell(figure: Result) -> str:
    return f"{percent(figure['value'])} ({percent(figure['low'])} to {percent(figure['high'])})"


def _paper(table: dict[str, tuple[float, ...]] | Result, model: str, column: int) -> str:
    return f"{table[model][column]:.1f}" if model in table else ""


def _closed(results: Results) -> Rows:
    yield ["model", "discrimination", "paper", "insertion", "paper"]
    for model in results.variants:
        pra, insertion = (cell(results, f"{model}-0", "wsj", n) for n in ("pra", "insertion"))
        yield [NAMES[model], pra, _paper(CLOSED, model, 0), insertion, _paper(CLOSED, model, 1)]


def _articles(results: Results, models: list[str]) -> Rows:
    yield ["model", "Wiki-A", "paper", "Wiki-D", "paper", "A less D", "paper"]
    for model in models:
        inside, outside = results.figure(f"{model}-0", "A", "pra"), mean_outside(results, model)
        assert inside
        yield [
            NAMES[model],
            *(cell(results, f"{model}-0", "A", "pra"), _paper(WIKI, model, 0)),
            *(_spell(outside), _paper(WIKI, model, 2)),
            *(
                percent(inside["value"] - outside["value"]),
                f"{WIKI[model][0] - WIKI[model][2]:.1f}",
            ),
        ]


def _domains(results: Results, models: list[str]) -> Rows:
    domains = outside_domains(results)
    yield ["model", *(_SHORT_NAMES.get(name, name) for name in domains)]
    for model in models:
        cells = (cell(results, f"{model}-0", name, "pra", interval=False) for name in domains)
        yield [NAMES[model], *cells]


def _reconstruction(results: Results, models: list[str]) -> Rows:
    yield ["model", "insertion", "tau: Wiki-A", "paper", "tau: CelestialBody", "paper"]
    for model in models:
        a, d = (cell(results, f"{model}-0", t, "reconstruction") for t in ("A-slow", "D-slow"))
        theirs = [_paper(RECONSTRUCTION, model, column) for column in (0, 1)]
        insertion = cell(results, f"{model}-0", "A-slow", "insertion")
        yield [NAMES[model], insertion, a, theirs[0], d, theirs[1]]


def _categories(results: Results) -> Rows:
    found = [c for c in PEOPLE if any(v.endswith(f"_{c}") for v in results.variants)]
    yield ["model", *found, "mean", "paper"]
    for model in MODELS:
        runs = {c: f"{model}_{c}-0" for c in found if f"{model}_{c}" in results.variants}
        if figures := {c: results.figure(run, c, "pra") or {} for c, run in runs.items()}:
            cells = (percent(figures.get(category, {}).get("value")) for category in found)
            mean = _spell(mean_figure(list(figures.values())))
            yield [NAMES[model], *cells, mean, _paper(WIKI, model, 1)]


def _ablations(results: Results) -> Rows:
    yield ["variant", "Wiki-A", "Wiki-D", "CelestialBody", "paper", "WSJ sample", "paper"]
    for variant in (variant for variant in results.variants if variant in ABLATIONS):
        a, stars, wsj = (
            cell(results, f"{variant}-0", test, "pra", interval=test == "A")
            for test in ("A", "CelestialBody", "WSJ")
        )
        outside = _spell(mean_outside(results, variant))
        theirs = [_paper(ABLATIONS, variant, column) for column in (0, 1)]
        yield [_ABLATION_NAMES.get(variant, variant), a, outside, stars, theirs[0], wsj, theirs[1]]


def _groups(results: Results, models: list[str]) -> Rows:
    tests = {model: results.seeds(model)[0]["tests"]["groups"]["groups"] for model in models}
    bands = tests[models[0]]
    limits = (band["characters"] for band in bands)
    yield ["characters", *(f"{least:,} to {most:,}" if most else "all" for least, most in limits)]
    yield ["essays: low, high", *(f"{b['low']['texts']}, {b['high']['texts']}" for b in bands)]
    for model, own in tests.items():
        cells = ("" if b["t"] is None else _t_test(b["t"], b["p"]) for b in own)
        yield [NAMES[model], *cells]


def _t_test(t: float, p: float) -> str:
    return f"{round(t, 1) + 0:+.1f} " + ("(p < 0.001)" if p < 0.001 else f"(p = {p:.3f})")


def _kind(pair_id: str) -> str:
    return pair_id.partition("-")[0]


def _minimal_pairs(results: Results, models: list[str]) -> Rows:
    kinds = Counter(_kind(row["id"]) for row in srsly.read_jsonl(MINIMAL_PAIRS))
    yield ["model", *(f"{kind}, of {count}" for kind, count in kinds.items()), "all"]
    for model in models:
        won = Counter(map(_kind, results.seeds(model)[0]["tests"]["minimal-pairs"]["won"]))
        share = cell(results, f"{model}-0", "minimal-pairs", "minimal_pairs")
        yield [NAMES[model], *(str(won[kind]) for kind in kinds), share]


def _runs(results: Results) -> Rows:
    yield ["model", "epochs", "best epoch", "minutes"]
    for variant in results.variants:
        (run,) = results.seeds(variant)
        last, best = run["history"][-1], max(run["history"], key=lambda row: row["score"])
        yield [NAMES[variant], epoch(run, last), epoch(run, best), f"{last['seconds'] / 60:.0f}"]


def _both_papers(results: Results) -> Rows:
    yield ["model", "Wiki-A: PRA", "TPRA", "Wiki-D: PRA", "SummEval", "CoheSentia", "ELLIPSE"]
    for variant in results.variants:
        run = results.final(variant)
        shuffles = [cell(results, run, "A", name, interval=False) for name in ("pra", "tpra")]
        judged = results.files.get(f"{run}-judged", {})
        # Ratings that were measured on other weights are not shown.
        is_current = judged.get("id") == results.files[run]["tests"]["A"]["id"]
        rated = (percent(judged[name] if is_current else None) for name in RATED_SETS)
        yield [NAMES[variant], *shuffles, percent(mean_outside(results, variant)["value"]), *rated]
