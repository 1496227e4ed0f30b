"""`python -m experiments`"""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated

import typer
from spacy.cli._util import parse_config_overrides

from .plan import scaled, without_absent_tests
from .plots import plot_coverage, plot_roles, plot_saliency
from .referee import judge
from .results import load_results
from .runs import Runner
from .significance import compare
from .studies import STUDIES
from .tables import fill_page, make_tables

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def run(
    context: typer.Context,
    study: Annotated[str, typer.Argument(help=", ".join(STUDIES))],
    results: Annotated[Path, typer.Option(help="Where each run's metrics go.")] = Path("metrics"),
    corpora: Annotated[Path, typer.Option(help="Holds the prepared corpora.")] = Path("corpus"),
    training: Annotated[Path, typer.Option(help="Where the models go.")] = Path("training"),
    only: Annotated[list[str] | None, typer.Option(help="Train only these variants.")] = None,
    seeds: Annotated[int, typer.Option(min=1, help="The most seeds of a variant.")] = 10,
    jobs: Annotated[int, typer.Option(min=1, help="Runs at a time, of one thread each.")] = 1,
    referee: Annotated[
        str, typer.Option(help="The outside judge's folder, to add its rated sets.")
    ] = "",
    gpu_id: int = -1,
) -> None:
    """Train, evaluate and compare a study's models. Other options override every config."""
    if study not in STUDIES:
        raise ValueError(f"Expected a study among {', '.join(STUDIES)}, got '{study}'.")
    plan = scaled(STUDIES[study], parse_config_overrides(context.args), seeds, only or ())
    plan = without_absent_tests(plan, corpora)
    runner = Runner(study, plan, corpora, training, results, gpu_id)
    with ThreadPoolExecutor(jobs) as pool:
        runs = [(variant, seed) for variant in plan.variants for seed in range(variant.seeds)]
        for waits in (False, True):  # for another run's encoder
            wave = [run for run in runs if bool(run[0].encoder) == waits]
            list(pool.map(lambda run: runner.train(*run), wave))
        list(pool.map(runner.join, (variant for variant in plan.variants if variant.seeds > 1)))
        if referee:
            list(pool.map(lambda v: judge(runner, v.final, Path(referee)), plan.variants))
    names = {variant.name for variant in plan.variants}
    if plan.has_figures and {"stl", "mtl"} <= names:
        runner.save("saliency", {name: runner.attribute(f"{name}-0") for name in ("stl", "mtl")})
    if plan.reference is None or plan.reference in names:
        seed_counts = {variant.name: variant.seeds for variant in plan.variants}
        runner.save("differences", {"seeds": seed_counts, "tests": compare(runner)})


@app.command()
def report(
    results: Annotated[Path, typer.Argument(help="The folder that `run` wrote metrics to.")],
    figures: Annotated[Path | None, typer.Option(help="Where plots go, if not there.")] = None,
    page: Annotated[Path | None, typer.Option(help="A page whose tables to fill in.")] = None,
) -> None:
    """Write the tables and plots of the finished studies: by default, to RESULTS/tables.md."""
    if not (studies := load_results(results)):
        raise FileNotFoundError(f"{results} holds no finished study.")
    tables, figures = make_tables(studies), figures or results
    if page:
        text = fill_page(page.read_text(encoding="utf-8"), tables)
    else:
        text = "\n".join(f"## {name}\n\n{table}" for name, table in tables.items())
    (page or results / "tables.md").write_text(text, encoding="utf-8")
    figures.mkdir(parents=True, exist_ok=True)
    for name, found in studies.items():
        if STUDIES[name].has_figures and {"stl", "mtl"} <= set(found.variants):
            plot_roles(found, figures / f"{name}-roles.png")
            plot_saliency(found, figures / f"{name}-saliency.png")
        if STUDIES[name].kind == "ablations":
            plot_coverage(found, figures / f"{name}-coverage.png")


if __name__ == "__main__":
    try:
        app()
    except (OSError, ValueError) as error:
        sys.exit(f"Error: {error}")
