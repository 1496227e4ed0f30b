"""Farag & Yannakoudakis's Figures 2 and 3, and Xu et al.'s Figure 2."""

from pathlib import Path

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure

from .published import NAMES
from .results import Results
from .xu import COVERAGES
from .xu_tables import mean_outside

_COLOURS = {"mtl": "#1f5fa8", "mtl_sox": "#d9741a"}
_LINES = {"subject": "-", "object": "--"}
_LINE_CHARACTERS = 96


def plot_roles(results: Results, path: Path) -> None:
    """F1 on the dev split after each epoch, as a mean over seeds."""
    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    for variant, colour in ((v, c) for v, c in _COLOURS.items() if v in results.variants):
        histories = [run["history"][1:] for run in results.seeds(variant)]
        for role, line in _LINES.items():
            scores = np.mean([[r[f"coherence_{role}_f"] for r in h] for h in histories], axis=0)
            epochs, label = range(1, len(scores) + 1), f"{NAMES[variant]}, {role}"
            axes.plot(epochs, 100 * scores, line, color=colour, marker="o", ms=3, label=label)
    axes.set(xlabel="epoch", ylabel="F1 on the dev split")
    axes.xaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.3)
    axes.legend(frameon=False, loc="lower right")
    figure.savefig(path, dpi=120)


def plot_saliency(results: Results, path: Path) -> None:
    """Each text under both models. A word's shade is its share of that text's largest norm."""
    saliency, cells, line = results.files["saliency"], [], 0.0
    for texts in zip(saliency["stl"], saliency["mtl"], strict=True):
        for variant, text in zip(("stl", "mtl"), texts, strict=True):
            words = [word for sentence in text["words"] for word in sentence]
            norms = np.concatenate(text["norms"])
            cells.append((-5, line, NAMES[variant], 0.0))
            column = 0
            for word, share in zip(words, norms / norms.max(), strict=True):
                if column + len(word) > _LINE_CHARACTERS:
                    column, line = 0, line + 1
                cells.append((column, line, word, share))
                column += len(word) + 1
            line += 1.4
        line += 0.8
    # At ten points, a monospaced letter is a twelfth of an inch wide.
    figure = Figure(figsize=((_LINE_CHARACTERS + 8) / 12, line / 4))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-6, _LINE_CHARACTERS + 2), ylim=(line - 1, -1))
    axes.axis("off")
    for x, y, word, share in cells:
        shade = colormaps["OrRd"](0.9 * share) if share else "none"
        axes.text(
            *(x, y, word),
            family="monospace",
            size=10,
            color="white" if share > 0.7 else "black",
            bbox={"facecolor": shade, "edgecolor": "none", "pad": 2},
            parse_math=False,
        )
    figure.savefig(path, dpi=110)


def plot_coverage(results: Results, path: Path) -> None:
    """Discrimination, with its interval, by the share of triplets that training could meet."""
    variants = {100 * share: f"coverage_{share}" for share in COVERAGES} | {100: "full"}
    variants = {share: name for share, name in variants.items() if name in results.variants}
    curves = {
        "Wiki-A": [results.figure(f"{v}-0", "A", "pra") or {} for v in variants.values()],
        "Wiki-D": [mean_outside(results, variant) for variant in variants.values()],
    }
    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    for (label, points), colour, marker in zip(
        curves.items(), _COLOURS.values(), "os", strict=True
    ):
        value, low, high = ([100 * p[key] for p in points] for key in ("value", "low", "high"))
        axes.plot(list(variants), value, color=colour, marker=marker, ms=4, label=label)
        axes.fill_between(list(variants), low, high, color=colour, alpha=0.15, linewidth=0)
    axes.set(xscale="log", xlabel="share of a passage's triplets", ylabel="discrimination")
    axes.set_xticks(list(variants), [f"{share:g}%" for share in variants])
    axes.minorticks_off()
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.3)
    axes.legend(frameon=False, loc="lower right")
    figure.savefig(path, dpi=120)
