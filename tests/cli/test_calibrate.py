import spacy
from support import TEXTS


def test_calibration_changes_the_scale_and_no_ranking(cli, trained, corpus, tmp_path):
    for _ in range(2):  # the second run replaces the first
        assert cli("calibrate", trained("lcd"), corpus / "dev", "-o", tmp_path)[0] == 0
    before, after = (
        [doc._.coherence for doc in spacy.load(folder).pipe(TEXTS[:5])]
        for folder in (trained("lcd"), tmp_path)
    )
    assert before != after
    assert sorted(range(5), key=before.__getitem__) == sorted(range(5), key=after.__getitem__)


def test_a_folder_that_only_resembles_a_pipeline_is_not_replaced(cli, trained, corpus, tmp_path):
    for name in ("config.cfg", "meta.json", "thesis.txt"):
        (tmp_path / name).touch()
    assert cli("calibrate", trained("lcd"), corpus / "dev", "-o", tmp_path)[0] == 1
    assert (tmp_path / "thesis.txt").exists()
