"""Later releases keep every line of public_surface.txt. Add lines to it; never change one."""

import inspect
from dataclasses import fields
from importlib.metadata import distribution

from support import ROOT
from typer.main import get_command

import spacy_coherence
from spacy_coherence.advice.findings import Finding
from spacy_coherence.batch import BatchScorer
from spacy_coherence.cli.app import app
from spacy_coherence.encoders import SentenceEncoder
from spacy_coherence.pipeline.advice import Advice
from spacy_coherence.pipeline.extensions import extension_names
from spacy_coherence.report import render

KEPT = (ROOT / "tests/public_surface.txt").read_text(encoding="utf-8").splitlines()


def arguments(name, function):
    """A line for each, so that a new argument changes no old line."""
    yield name
    for place, own in enumerate(inspect.signature(function).parameters.values()):
        position = "" if own.kind is own.KEYWORD_ONLY else f"{place}:"
        default = getattr(own.default, "__name__", repr(own.default))
        if own.name != "self":
            yield f"{name} {position}{own.name}" + f"={default}" * (own.default is not own.empty)


def surface():
    for own in (spacy_coherence.register_extensions, BatchScorer, SentenceEncoder, render):
        yield from arguments(f"python {own.__name__}", own)
    for name, method in vars(Advice).items():
        if not name.startswith("_"):
            yield from arguments(f"method {name}", method)
    yield from (f"finding {field.name}" for field in fields(Finding))
    yield from (f"extension {name}" for name in extension_names("coherence"))
    for point in distribution("spacy-coherence").entry_points:
        if point.group != "console_scripts":
            yield from arguments(f"registered {point.name}", point.load())
    for name, command in get_command(app).commands.items():
        yield f"command {name}"
        flags = (flag for option in command.params for flag in option.opts if flag[0] == "-")
        yield from (f"command {name} {flag}" for flag in flags)


def test_the_surface_is_the_one_that_is_listed():
    assert set(surface()) == set(KEPT)


def test_the_docs_name_all_of_it():
    docs = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md"))
    names = {line.split()[1].removesuffix(".v1").rpartition(".")[2] for line in KEPT}
    assert [name for name in sorted(names) if name not in docs] == []
