import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from support import TEXTS

from spacy_coherence.readers.record import Options, Record
from spacy_coherence.ridge import fit_ridge
from spacy_coherence.tailoring.scale import read_ratings
from spacy_coherence.tailoring.sheets import join_sheet
from spacy_coherence.tailoring.splits import deal
from spacy_coherence.tailoring.texts import Text, read_texts, sift
from spacy_coherence.tasks.agreement import Ratings, quadratic_kappa, spearman


@pytest.mark.parametrize(
    ("cells", "order", "classes"),
    [
        (["10", "9", "2,5", "2.5", "n/a", "9.0"], [], ["2.5", "9", "10"]),
        (["2.5E+00", "1E+01"], [], ["2.5", "10"]),
        (["80%", "65 %"], [], ["65", "80"]),
        (["4/5", "3 / 5"], [], ["3", "4"]),
        (["High", "low", "high", "Medium"], [], ["low", "Medium", "High"]),
        (["A-", "B+", "A", "F"], [], ["F", "B+", "A-", "A"]),
        (["1", "2", "none"], ["none", "2", "1"], ["none", "2", "1"]),
        (list(map(str, range(20))), [], ["0 to 3", "4 to 7", "8 to 11", "12 to 15", "16 to 19"]),
    ],
)
def test_ratings_as_people_write_them(cells, order, classes):
    assert read_ratings(cells, order)[1].classes == classes


@given(st.lists(st.integers(-20, 100), min_size=1))
def test_classes_keep_the_order_of_numbers_and_none_is_empty(numbers):
    values, scale = read_ratings(list(map(str, numbers)), [])
    places = [scale.place(value) for value in sorted(values.values())]
    assert places == sorted(places)
    assert set(places) == set(range(len(scale.classes)))
    assert min(2, len(values)) <= len(scale.classes) <= 10


@given(st.integers(20, 900), st.integers(20, 900), st.booleans())
def test_no_document_is_in_two_parts_and_each_is_judged_once_at_most(count, documents, is_rated):
    texts = [Text(Record(i), [], str(i % documents), rating=i % 3) for i in range(count)]
    splits = deal(texts, is_rated=is_rated)
    for split in splits:
        assert sorted(i for part in split.values() for i in part) == list(range(count))
        names = [{texts[i].document for i in part} for part in split.values()]
        assert sum(map(len, names)) == min(count, documents)
        assert min(map(len, split.values())) >= 2
    judged = [i for split in splits for i in split.get("test", [])]
    assert len(set(judged)) == len(judged)
    assert len(splits) == 1 or len(judged) == count


def test_a_draft_stays_with_its_revision():
    revised = f"{TEXTS[0]} {TEXTS[1].replace(' ', ' so ')}"
    records = [Record(i, text) for i, text in enumerate([*TEXTS, revised])]
    texts = sift(read_texts(records, 0, print), print)
    assert [text.document for text in texts] == [*map(str, range(30)), "0"]


def test_a_row_number_is_not_taken_for_a_file_name(tmp_path):
    texts = [Text(Record(f"{i}.txt"), []) for i in (1, 2)]
    (sheet := tmp_path / "grades.csv").write_text("no,file,grade\n1,2.txt,A\n2,1.txt,B\n")
    with pytest.raises(ValueError, match="--id-field"):
        join_sheet(texts, sheet, Options(), print)
    assert (
        join_sheet(texts, sheet, Options(id_field="file"), print)[0].record.columns["grade"] == "B"
    )


def join(tmp_path, sheet):
    texts = [Text(Record(id_), []) for id_ in ("a/Ana.docx", "b/Ana.docx", "a/J. Bo.txt")]
    (tmp_path / "grades.csv").write_text(sheet, "utf-8")
    joined = join_sheet(texts, tmp_path / "grades.csv", Options(), print)
    return [text.record.columns["grade"] for text in joined]


def test_a_sheet_names_files_by_any_tail_of_their_path(tmp_path):
    sheet = "Year 9\n\nno,file,grade\n1,b\\ana,3\n2,j. bo,4\n"
    assert join(tmp_path, sheet) == [None, "3", "4"]
    assert join(tmp_path, "file;grade\nJ.\xa0Bo.txt;2,5\n") == [None, None, "2,5"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [("Ana,3", "could be"), ("J. Bo,3\nJ. Bo.txt,4", "earlier row"), ("Cy,3", "No column")],
)
def test_a_doubtful_sheet_is_refused(tmp_path, rows, message):
    with pytest.raises(ValueError, match=message):
        join(tmp_path, f"file,grade\n{rows}\n")


def test_kappa_and_rho_by_their_textbook_forms():
    a, b = np.array([0, 0, 1, 2, 2, 1, 2]), np.array([0, 1, 1, 2, 1, 0, 2])
    seen = np.histogram2d(a, b, bins=3)[0]
    expected = np.outer(seen.sum(axis=1), seen.sum(axis=0)) / len(a)
    weights = np.subtract.outer(range(3), range(3)) ** 2
    kappa = 1 - (weights * seen).sum() / (weights * expected).sum()
    assert quadratic_kappa(Ratings(a, a), Ratings(b, b)) == approx(kappa)
    assert spearman(Ratings(a, a), Ratings(a, -np.exp(a))) == approx(-1)


def test_ridge_finds_a_line_and_is_not_fooled_by_noise():
    rng = np.random.default_rng(0)
    features = np.column_stack([rng.normal(size=(60, 3)), np.ones(60)])
    assert fit_ridge(features, 2 * features[:, 0] + 5)(np.array([[1, 0, 0, 1]])) == approx(7, 0.01)
    noise = rng.normal(size=60)
    assert (noise - fit_ridge(rng.normal(size=(60, 200)), noise).left_out).std() > 0.8
