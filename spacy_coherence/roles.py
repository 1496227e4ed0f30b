"""From dependency labels to the three roles of an entity grid: subject, object and other."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

SUBJECT, OBJECT, OTHER = ROLES = "S", "O", "X"

# The subject of a passive counts as an object. "ud" has the names of both its versions.
_PRESETS = {
    "spacy": ("nsubj csubj", "dobj dative nsubjpass csubjpass"),
    "ud": ("nsubj csubj nsubj:outer", "obj dobj iobj nsubj:pass csubj:pass nsubjpass csubjpass"),
}


@dataclass(frozen=True)
class Roles:
    of_label: Mapping[str, str]

    @classmethod
    def from_setting(cls, setting: str | Mapping[str, str]) -> "Roles":
        """A preset's name, or a map from labels to roles."""
        if not isinstance(setting, str) and set(setting.values()) <= set(ROLES):
            return cls(dict(setting))
        if not isinstance(setting, str) or setting not in _PRESETS:
            raise ValueError(
                f"`roles` must be one of {list(_PRESETS)}, or map labels to {ROLES}. Got {setting}."
            )
        subjects, objects = map(str.split, _PRESETS[setting])
        return cls(dict.fromkeys(subjects, SUBJECT) | dict.fromkeys(objects, OBJECT))

    def __call__(self, label: str) -> str:
        return label if label in ROLES else self.of_label.get(label, OTHER)

    def fit(self, labels: Collection[str]) -> bool:
        return {SUBJECT, OBJECT} <= set(map(self, labels))

    def check(self, labels: Collection[str]) -> None:
        if not self.fit(labels):
            raise ValueError(
                f"The `roles` setting finds no subject or no object among the corpus's labels "
                f'{sorted(labels)}. Use "spacy" for spaCy\'s English parsers, "ud" for Universal '
                "Dependencies, or a map of your own."
            )


@dataclass(frozen=True)
class LabelScheme:
    """What a network learns of each word: its dependency label, or only its role."""

    roles: Roles
    only_roles: bool

    def target(self, label: str) -> str:
        return self.roles(label) if self.only_roles else label
