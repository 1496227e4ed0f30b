"""The studies of Xu et al. (2019): `wiki` on our sample of Wikipedia, and `dump` at full size."""

from dataclasses import replace
from pathlib import Path

from .farag import FARAG
from .plan import DEV, EPOCHS, MODEL, Overrides, Study, Test, Variant

MINIMAL_PAIRS = Path(__file__).with_name("minimal_pairs.jsonl")
PEOPLE = (
    "Artist",
    "Athlete",
    "Politician",
    "Writer",
    "MilitaryPerson",
    "OfficeHolder",
    "Scientist",
)
PAPERS_DOMAINS = ("Plant", "EducationalInstitution", "CelestialBody")
DOMAINS = (*PAPERS_DOMAINS, "City", "Company", "Film", "Language")
MODELS = ("clique3", "clique7", "seq2seq", "vae_seq2seq", "lm", "lcd", "lcd_i", "lcd_l")
COVERAGES = (0.01, 0.03, 0.1, 0.2, 0.5)

_ABLATIONS: dict[str, Overrides] = {
    "full": {},
    "one_direction": {f"{MODEL}.scorer.bidirectional": False},
    "concatenation": {f"{MODEL}.scorer.concatenation_only": True},
    **{f"coverage_{share}": {f"{MODEL}.objectives.pairs.coverage": share} for share in COVERAGES},
}
_SLOW_TASKS = ("insertion", "reconstruction")
_BANDS = ("--band=0-1500", "--band=1500-2000", "--band=2000-3000", "--band=3000-6000")
_ANALYSES = {
    "groups": Test("ellipse", ("groups",), ("--groups", "low", "high", *_BANDS)),
    "minimal-pairs": Test(MINIMAL_PAIRS, ("minimal_pairs",)),
}

# About a quarter of an hour of one core each.
_BUDGETS: dict[str, Overrides] = {
    "clique3": {EPOCHS: 3, DEV: 200},
    "clique7": {EPOCHS: 3, DEV: 200},
    "seq2seq": {EPOCHS: 1, DEV: 20},
    "vae_seq2seq": {EPOCHS: 1, DEV: 20},
    "lm": {EPOCHS: 4, DEV: 100, f"{MODEL}.scorer.context": 1},
    "lcd": {EPOCHS: 10},
    "lcd_i": {EPOCHS: 5, DEV: 200, "corpora.train.limit": 3000},
    "lcd_l": {EPOCHS: 5, DEV: 200},
}
_SHORT: Overrides = {EPOCHS: 1, DEV: 20}


def _model(config: str, study: str, suffix: str = "") -> Variant:
    encoder = f"{study}/lm{suffix}-0" if config == "lcd_l" else None
    return Variant(config + suffix, config, encoder=encoder)


def _domains(folder: str, names: tuple[str, ...], *options: object) -> dict[str, Test]:
    return {name: Test(f"{folder}/D-{name}", options=options) for name in names}


def _held_out(variant: Variant, folder: str, category: str) -> Variant:
    corpus = f"{folder}/C-{category}"
    return replace(variant, corpus=corpus, tests={category: Test(corpus)})


def _ablations(model: Variant) -> list[Variant]:
    return [
        replace(model, name=name, overrides=model.overrides | overrides)
        for name, overrides in _ABLATIONS.items()
    ]


def _halved(budget: Overrides) -> Overrides:
    return budget | {EPOCHS: budget[EPOCHS] // 2, DEV: 100}


def _on_the_sample() -> dict[str, Study]:
    tests = {"A": Test("wiki/A", options=("--limit", 500))}
    tests |= _domains("wiki", DOMAINS, "--limit", 100)
    tests["WSJ"] = Test("wsj-sample")
    slow = {"A-slow": Test("wiki/A", _SLOW_TASKS, ("--limit", 100))}
    slow["D-slow"] = Test("wiki/D-CelestialBody", ("reconstruction",), ("--limit", 100))
    xu = [replace(_model(name, "wiki"), overrides=_BUDGETS[name]) for name in MODELS]
    farag = [
        replace(v, seeds=1, tests=tests, overrides=_halved(v.overrides))
        for v in FARAG["wikipedia"].variants
    ]
    short = Variant("lcd", "lcd", overrides=_SHORT)
    held_out = [_held_out(replace(short, name=f"lcd_{c}"), "wiki", c) for c in PEOPLE]
    return {
        "wiki": Study("domains", "wiki/A", tests | slow | _ANALYSES, [*xu, *farag], "lcd"),
        "wiki-c": Study("categories", "wiki/A", {}, held_out),
        "wiki-ablations": Study("ablations", "wiki/A", tests, _ablations(short), "full"),
    }


def _at_full_size() -> dict[str, Study]:
    tests = {"A": Test("dump/A"), **_domains("dump", PAPERS_DOMAINS), "WSJ": Test("wsj-sample")}
    tests["whole WSJ"] = Test("wsj", is_optional=True)
    slow = {"A-slow": Test("dump/A", _SLOW_TASKS)}
    slow["D-slow"] = Test("dump/D-CelestialBody", ("reconstruction",))
    models = [_model(name, "dump") for name in MODELS]
    held_out = [_held_out(_model(m, "dump-c", f"_{c}"), "dump", c) for c in PEOPLE for m in MODELS]
    on_wsj = [_model(name, "xu-wsj") for name in ("grid", "grid_extended", *MODELS)]
    return {
        "xu-wsj": Study("closed", "wsj", FARAG["wsj"].tests, on_wsj, "lcd"),
        "dump": Study("domains", "dump/A", tests | slow | _ANALYSES, models, "lcd"),
        "dump-c": Study("categories", "dump/A", {}, held_out),
        "dump-ablations": Study("ablations", "dump/A", tests, _ablations(models[-1]), "full"),
    }


XU = _on_the_sample() | _at_full_size()
