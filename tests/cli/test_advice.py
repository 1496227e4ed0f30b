"""`explain`, `reorder` and `segment`."""

import pytest
from pytest import approx
from support import DRAFT, EQUAL, SENTENCES, TEXTS, T, json_rows
from tokenizers import Tokenizer

from spacy_coherence.output.rewriting import find_fences, with_sentence


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_finding_points_at_its_line_and_column(line_end, cli, tmp_path):
    (path := tmp_path / "a.md").write_bytes(DRAFT.replace("\n", line_end).encode("utf-8-sig"))
    status, output, _ = cli("explain", path)
    assert status == 0 and output.startswith(f"{path}:8:21: off_topic: This sentence")
    assert DRAFT.splitlines()[7][20:].startswith("Saturn")
    (row,) = json_rows(cli("explain", path, "--json")[1])
    assert [(f["kind"], f["line"], f["text"][:7]) for f in row["findings"]] == [
        ("off_topic", 8, "Saturn "),
        ("repeat", 13, "A night"),
    ]


def test_check_fails_on_a_finding_and_on_a_text_that_was_not_read(cli, tmp_path):
    (tmp_path / "a.md").write_text(DRAFT)
    (tmp_path / "b.txt").write_text(T)
    (tmp_path / "c.pdf").write_text(T)
    assert [cli("explain", tmp_path / n, "--check")[0] for n in ("a.md", "b.txt", "")] == [3, 0, 1]
    assert cli("explain", tmp_path / "b.txt", "--check", "--min-confidence", 0)[0] == 3


@pytest.mark.parametrize("command", ["explain", "reorder", "segment"])
def test_a_text_cannot_steer_the_terminal(command, cli, tmp_path):
    (tmp_path / "a\x1b[2J.txt").write_text(DRAFT.replace("Saturn has", "Saturn \x1b]0;x\x07 has"))
    status, output, messages = cli(command, tmp_path)
    assert status == 0 and "Saturn" in output and not {"\x1b", "\x07"} & set(output + messages)


@pytest.mark.parametrize("layout", ["# Leak\n\n{} **{}** {}\n\n{}\n", "1. {}\n2. {}\n3. {}\n4. {}"])
def test_reordering_keeps_the_layout_and_reports_the_true_gain(layout, cli, en_sm, tmp_path):
    (tmp_path / "a.md").write_text(text := layout.format(*(SENTENCES[i] for i in (0, 3, 2, 1))))
    (row,) = json_rows(cli("reorder", tmp_path, "--json")[1])
    sentences = [sentence.text for sentence in en_sm(text)._.coherence_sents]
    assert row["text"] == layout.replace("**", "").format(*(sentences[i] for i in row["order"]))
    assert 0 < row["gain"] == approx(en_sm(row["text"])._.coherence - row["coherence"], abs=EQUAL)
    _, output, verdict = cli("reorder", tmp_path)
    assert output.strip() == row["text"].strip() and f"(gain {row['gain']:+.2f})" in verdict


@pytest.mark.parametrize(
    ("text", "fences"),
    [
        ("It poured. We ran.\n\nWe hid. Then we went home", [0, 3]),
        ("It poured. **We ran. We hid.** It stopped. We left.", [0, 1, 2, 3]),
        ("Ann: It poured.\nBo: We ran.\nAnn: We hid.\nBo: It stopped.", [0, 1, 2, 3]),
        ("It poured. So:\n- we ran\n- we hid\n  - we sat\n\n# Later\n\nIt stopped.", [0, 2, 4, 5]),
    ],
)
def test_no_sentence_moves_where_it_would_harm_the_text(text, fences, en_sm):
    offsets = [(s.start_char, s.end_char) for s in en_sm(text)._.coherence_sents]
    assert find_fences(text, offsets) == fences


def test_a_sentence_that_joins_a_list_is_an_item():
    made = [with_sentence("- a b\n- c d", [(2, 5), (8, 11)], "x y", i) for i in range(3)]
    assert made == ["- x y\n- a b\n- c d", "- a b\n- x y\n- c d", "- a b\n- c d\n- x y"]


def test_a_new_sentence_is_put_in_its_place(cli, en_sm, tmp_path):
    (tmp_path / "a.txt").write_text(" ".join(SENTENCES[:3]))
    (row,) = json_rows(cli("reorder", tmp_path, "--insert", SENTENCES[3], "--json")[1])
    doc = en_sm(row["text"])
    assert doc._.coherence_sents[row["position"]].text == SENTENCES[3]
    assert row["new_coherence"] == approx(doc._.coherence, abs=EQUAL)


def test_segments_count_all_of_a_tokenizers_tokens(cli, overrides, tmp_path):
    tokenizer = Tokenizer.from_file(f"{overrides['paths.transformer']}/tokenizer.json")
    (tmp_path / "a.txt").write_text(text := "\n\n".join(TEXTS[:5]))
    tokenizer.enable_truncation(8), tokenizer.enable_padding(length=8)
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    tokenizer.no_truncation(), tokenizer.no_padding()
    rows = json_rows(
        cli("segment", tmp_path / "a.txt", "--max-size", 40, "--tokenizer", tmp_path)[1]
    )
    assert "".join(text[row["start_char"] : row["end_char"]] for row in rows) == text
    assert all(8 < len(tokenizer.encode(row["text"])) == row["size"] <= 40 for row in rows)
    assert (
        "Cannot load the tokenizer"
        in cli("segment", tmp_path / "a.txt", "--tokenizer", __file__)[2]
    )
