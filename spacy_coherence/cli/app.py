"""The commands."""

import typer

from .calibrate import calibrate
from .ensemble import ensemble
from .evaluate import evaluate
from .explain import explain
from .fetch import fetch
from .filter import filter_rows
from .fit import fit
from .prepare import prepare
from .reorder import reorder
from .score import score
from .segment import segment
from .split import split
from .train import train

app = typer.Typer(
    help="Tell how well texts hang together, and train the models that do.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(score)
app.command("filter")(filter_rows)
app.command()(explain)
app.command()(reorder)
app.command()(segment)
app.command()(train)
app.command()(evaluate)
app.command()(fetch)
app.command()(prepare)
app.command()(split)
app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(fit)
app.command()(ensemble)
app.command()(calibrate)
