import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import SENTENCES, TEXTS, T

from spacy_coherence.corpora.passages import split_text
from spacy_coherence.text.blocks import read_layout
from spacy_coherence.text.sentences import boundaries_by_rule, cut_sentences


def split(text):
    return [sentence.text for sentence in split_text(text)]


@pytest.mark.parametrize(
    "marked",
    [
        "Dr. Lee paid $3.50 in the U.S. last May.|She wants it back.",
        "They moved to the U.S.|He stayed.",
        "The U.S. Senate met at 5 p.m. on Monday.|It adjourned.",
        "J. A. Smith wrote it.|See Fig. 3 and No. 5, e.g. The Times.",
        '"Stop!" she said.|"Why?"|He left (at last).|So did I.',
        "He said no.|She said yes.",
        "Wait... what?|Really?!|Yes.",
        "it rained .|we stayed in .",
        "Acme Inc. is large.|It sells pens, ink, etc.|The rest is small.",
        '"Home!" Mara said.|Use torch.Tensor for it.',
        "There are two reasons.|1. It is cheap.|2. It is fast.",
        "Pi is 3.14.|Version 2.0 is out.",
    ],
)
def test_boundaries(marked):
    assert split(marked.replace("|", " ")) == marked.split("|")


def test_boundaries_without_a_space():
    assert split("It rained.We stayed in.") == ["It rained.", "We stayed in."]
    assert split("雨です。家にいます。") == ["雨です。", "家にいます。"]


@given(st.sampled_from(TEXTS), st.integers(15, 120), st.sampled_from(["\n", "\r\n", "\r", "\n  "]))
def test_wrapping_changes_no_sentence(text, width, line_end):
    assert split(line_end.join(textwrap.wrap(text, width, break_on_hyphens=False))) == split(text)


@pytest.mark.parametrize(
    "frame",
    [
        "# A leak\n\n{}",
        "A leak at home\n\n{}",
        "A leak at home\n{}",
        "A leak\n======\n{}",
        "**Summary:**\n{}",
        "---\ntitle: A leak. A story.\n---\n{}",
        "{}\n\n```python\nprint('Hello. World.')\n\nx = 1\n```\n",
        "{}\n\n| part | price |\n|---|---|\n| A pipe. | Ten. |",
        "{}\n\npart | price\n--- | ---\nA pipe. | Ten.",
        "{}\n\n* * *\n\nhttps://example.org/leak",
        "Dear Mr. Okafor,\n\n{}\n\nKind regards,\nTomas\nFlat 4",
        "    {}",
        "Anna Smith\nMr Okafor\nEnglish 101\n3 May 2024\n\nThe Leak\n\n{}",
        "From: anna@example.org\nSubject: a leak\n\nhi tomas,\n\n{}\n\nThanks!\nAnna",
        "{}\n\nBest regards, Anna Smith",
        "Assistant:\n{}",
        "{}\n\n    x = fix(pipe)\n    print(x)",
        "- ```python\n  x = 1\n  ```\n\n{}",
        "The leak\n~~~~~~~~\n\n{}",
        "~~~\n\n{}\n\n~~~\n",
        "<h1>A leak.</h1><p>{}</p>",
        "{}\n\n![a pipe](data:image/png;base64," + "A" * 9000 + ")",
        "> {}",
        "\x1b[1;31m{}\x1b[0m",
        "1. Introduction\n\n{}",
        "Introduction:\n\n{}",
        "Should Students Wear Uniforms?\n\n{}",
        "What to look for\n\n{}",
        "Why water is dear\n{}",
        "A title that goes on for far more than twelve words, as some of them do\n=====\n{}",
        "{}\n---\n",
        "{}\n\n## References\n\nLee, A. (2019). Pipes. Penguin.\n\nRoy, B. (n.d.). Sinks. Virago.",
        "Works Cited\nLee, Ann. Pipes. Penguin, 2019.\n\n{}",
        "On Mon, 3 May 2024 at 10:01, Anna <anna@example.org> wrote:\n> {}",
        "Speaker 1  0:03\n{}",
    ],
)
def test_structure_around_prose_is_passed_over(frame):
    assert split(frame.format(T)) == SENTENCES


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I went out. We had fun\n\nThen I slept.", "I went out.|We had fun|Then I slept."),
        ("We got the keys! 🎉\n\nIt needs work.", "We got the keys!|It needs work."),
        ("It leaks.\nShe rang a plumber\nHe came.", None),
        ("My school is very big\nI like my teacher\nWe play after class.", None),
        ("He said:\n\nIt leaks.", "He said:|It leaks."),
        ("Did you ring the plumber?\n\nYes.", "Did you ring the plumber?|Yes."),
        ("Getting started\n\niPhone users wait. Others go.", "iPhone users wait.|Others go."),
        ("1. **Find it**  \n   Look down.\n2. Mend it", "Look down.|Mend it"),
        ("A. Lee rang.\nA. Lee left.", None),
        ("It leaks._x000D_\nShe rang._x000D_\nHe came.", "It leaks.|She rang.|He came."),
        ("i like dogs\n\nthey are nice.", "i like dogs|they are nice."),
        (
            "Mara found a\n\nleak and rang\n\nthe plumber.",
            "Mara found a leak and rang the plumber.",
        ),
        ("are you coming tonight\ni think so\nbring the keys", None),
        ("I lost my keys today\nThey were not here\nI rang the front desk\nThey had them.", None),
        ("Hey, that is my bike!\nI ran after him.", None),
        ("# of cases rose in May. We worry.", "# of cases rose in May.|We worry."),
        ("\tIt leaks.\tShe rang.\tHe came.", "It leaks.|She rang.|He came."),
        ("- We met Senator\n  Warren\n- She left", "We met Senator Warren|She left"),
        ("It ended.\n\nRegards,\nAnna\n\nP.S. Do ring me.", "It ended.|P.S. Do ring me."),
        (
            "I like school .My aunt is kind.she helps.",
            "I like school .|My aunt is kind.|she helps.",
        ),
    ],
)
def test_prose_is_neither_lost_nor_glued(text, expected):
    assert split(text) == (expected.split("|") if expected else text.split("\n"))


@pytest.mark.parametrize("marker", ["- ", "* ", "  + ", "•", "1. ", "(2) ", "a) ", "- [x] "])
def test_a_list_item_is_a_sentence_without_its_marker(marker):
    items = [sentence.rstrip(".") for sentence in SENTENCES]
    assert split("\n".join(marker + item for item in items)) == items


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    "markers", ["A. |B. |C. ", "i. |ii. |iii. ", "✅ |✅ |⚠\ufe0f ", "o\t|o\t|o\t"]
)
def test_letters_and_emoji_mark_items_too(markers, gap):
    items = ["Fast to fit", "Cheap to run", "Safe to use"]
    lines = [marker + item for marker, item in zip(markers.split("|"), items, strict=True)]
    assert split(gap.join(["Here is why:", *lines, "Try it."])) == [
        "Here is why:",
        *items,
        "Try it.",
    ]


@pytest.mark.parametrize(
    "form", ["[10:01] {}: ", "00:01:02 {}: ", "{} (00:01): ", "12/03/2024, 10:01 - {}: "]
)
def test_a_turns_time_is_hidden(form):
    turns = zip(["Ann", "Bo"] * 2, SENTENCES, strict=True)
    assert split("\n".join(form.format(name) + turn for name, turn in turns)) == SENTENCES


def test_a_chat_turn_is_a_sentence_without_its_speaker():
    chat = "User: is the ferry late\n**Assistant:** Yes. Fog closed the harbour\nUser: thanks"
    assert split(chat) == ["is the ferry late", "Yes.", "Fog closed the harbour", "thanks"]


@pytest.mark.parametrize(
    ("marked", "plain"),
    [
        ("**Mara** found a _small_ `leak`.", "Mara found a small leak."),
        ("See [the note](https://example.org/a_(b)) now.", "See the note now."),
        ("It leaks [1], badly.[2, 3]", "It leaks, badly."),
        ("So 2*3 is 6 and snake_case stays.", "So 2*3 is 6 and snake_case stays."),
        ("Zoe\u0308’s\u00a0“ca\u200bfé”.", 'Zoë\'s "café".'),
    ],
)
def test_markers_are_hidden(marked, plain):
    assert split(f"{marked} It ended.") == [plain, "It ended."]


@pytest.mark.parametrize("gap", ["\n\n", "\r\n \r\n", "\n", "\n## Later\n"])
def test_paragraphs(gap):
    opens = [sentence.opens_paragraph for sentence in split_text(TEXTS[0] + gap + T)]
    assert [i for i, flag in enumerate(opens) if flag] == [0, 7]


MARKUP = st.lists(
    st.sampled_from(
        [
            *'\n\r\t .!?"*_-|#>[]():`\0\u200b',
            "1. ",
            "Ab",
            "cd",
            "```",
            "~~~",
            "<li>",
            "&amp;",
            "Ã©",
            "Hi A,",
            "Best,",
        ]
    )
)


@given(st.text() | MARKUP.map("".join))
def test_any_text_gives_ordered_sentences_inside_it(text):
    layout = read_layout(text)
    assert len(layout.masked) == len(text)
    edges = [
        edge
        for block in cut_sentences(layout, boundaries_by_rule(layout))
        for edge in (block.start, block.end)
    ]
    assert [0, *edges, len(text)] == sorted([0, *edges, len(text)])


@pytest.mark.parametrize(
    "marked", ["**Bold** start.", "*All of it.*", "[A link](to.md) opens.", "`A` is."]
)
def test_a_marker_stays_with_the_sentence_that_it_opens(marked, en_sm):
    sentences = ["It poured.[1]", marked, "Umbrellas sold out."]
    assert [sentence.text for sentence in en_sm(" ".join(sentences))._.coherence_sents] == sentences
