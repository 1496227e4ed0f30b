import pytest

from spacy_coherence.roles import Roles


@pytest.mark.parametrize(
    ("setting", "labels"),
    [
        ("spacy", "nsubj dobj dative nsubjpass pobj"),
        ("ud", "nsubj obj iobj nsubj:pass obl"),
        ("ud", "nsubj dobj iobj nsubjpass nmod"),
        ({"sb": "S", "oa": "O", "da": "O", "sbp": "O"}, "sb oa da sbp mo"),
    ],
)
def test_a_passive_subject_is_an_object(setting, labels):
    assert "".join(map(Roles.from_setting(setting), labels.split())) == "SOOOX"


@pytest.mark.parametrize("setting", ["stanford", {"nsubj": "subject"}])
def test_an_unknown_setting_is_refused(setting):
    with pytest.raises(ValueError, match="`roles` must"):
        Roles.from_setting(setting)
