from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import DRAFT, SENTENCES, TEXTS

from spacy_coherence.advice.tiling import choose_cuts

PARTS = [
    *SENTENCES,
    " ",
    " ",
    "\n",
    "\n\n",
    "\r\n",
    "# Title\n",
    "- ",
    "**",
    "```\n",
    "x" * 70,
    "猫。",
]
LENGTHS = [len, lambda text: len(text.split()) + 2, lambda text: len(text) ** 2 // 40]


@pytest.mark.filterwarnings("ignore:The coherence model knows")
@settings(max_examples=150)
@given(st.lists(st.sampled_from(PARTS), max_size=25), st.integers(3, 150), st.sampled_from(LENGTHS))
def test_segments_lose_no_character_and_keep_to_the_maximum(en_sm, parts, most, length):
    doc = en_sm("".join(parts))
    spans = en_sm.get_pipe("coherence").segments(doc, max_size=most, length=length)
    assert "".join(span.text_with_ws for span in spans) == doc.text
    assert all(len(span) == 1 or length(span.text_with_ws) <= most for span in spans if span.text)


@pytest.mark.parametrize("seed", range(10))
def test_the_cuts_are_the_best_that_fit(seed):
    rng = np.random.default_rng(seed)
    sizes, worths = rng.integers(1, 4, size=9), rng.normal(size=9)
    every = ([0, *cuts] for count in range(9) for cuts in combinations(range(1, 9), count))
    fitting = [c for c in every if all(3 <= sizes[a:b].sum() <= 8 for a, b in pairwise([*c, 9]))]
    assert choose_cuts(sizes, worths, 3, 8) == max(fitting, key=lambda cuts: worths[cuts].sum())


def test_a_text_is_cut_where_its_subject_changes(nlp, pipe):
    moons = "Saturn has many moons. Its largest moon is Titan. A probe landed on that moon."
    first = " ".join(DRAFT.split("\n\n")[1].split()) + " "
    spans = pipe.segments(nlp(first + moons), min_size=20, max_size=1000)
    assert [span.text_with_ws for span in spans] == [first, moons]


def test_headings_and_markers_stay_with_what_follows(nlp, pipe):
    sections = [
        f"# One\n\n{TEXTS[0]}\n\n```\ncode\n```\n\n",
        f"Two\n===\n\n## Part\n{TEXTS[1]}\n\n",
        f"- **So.** {TEXTS[2]}\n",
    ]
    spans = pipe.segments(nlp("".join(sections)), max_size=max(map(len, sections)) + 40)
    assert [span.text_with_ws for span in spans] == sections


@pytest.mark.parametrize("prose_at", [0, 1, 3])
def test_sections_without_prose_are_cut_at_their_headings(prose_at, nlp, pipe):
    sections = [f"## Part {i}\n\n```\n# set up\n\n{'x = 1; ' * 14}\n```\n\n" for i in range(4)]
    sections[prose_at] = f"## Leak\n\n{' '.join(SENTENCES)}\n\n"
    spans = pipe.segments(nlp("".join(sections)), max_size=200)
    assert [span.text_with_ws for span in spans] == sections


def test_a_paragraph_that_fits_is_kept_whole(nlp, pipe):
    assert [span.text[-2:] for span in pipe.segments(nlp(DRAFT), max_size=500)[:-1]] == ["\n\n"] * 2


def test_sizes_that_cannot_be_met_are_refused(nlp, pipe):
    with pytest.raises(ValueError, match="min_size <= max_size"):
        pipe.segments(nlp(DRAFT), min_size=9, max_size=8)
