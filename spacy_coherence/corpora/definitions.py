"""An encyclopaedia article's category, from the definition that opens it. Names are DBpedia's."""

import re

from .passages import split_text

_PEOPLE = {
    "Artist": "painter sculptor engraver artist musician composer singer soprano actor actress "
    "comedian cartoonist photographer guitarist pianist songwriter singer-songwriter filmmaker "
    "director entertainer rapper",
    "Athlete": "athlete footballer cricketer player boxer cyclist golfer wrestler swimmer sprinter "
    "racer pitcher outfielder baseman shortstop quarterback grandmaster",
    "MilitaryPerson": "general admiral officer commander soldier marshal",
    "OfficeHolder": "president minister governor chancellor emperor empress king queen duke pope "
    "sultan pharaoh ruler monarch",
    "Politician": "politician statesman diplomat revolutionary senator activist",
    "Scientist": "scientist physicist chemist biologist mathematician astronomer naturalist "
    "botanist geologist economist psychologist linguist anthropologist sociologist engineer "
    "inventor physician logician",
    "Writer": "writer author novelist poet playwright dramatist essayist journalist historian",
}
_THINGS = {
    "CelestialBody": "planet star constellation galaxy asteroid comet moon nebula",
    "City": "city town",
    "Company": "company corporation manufacturer conglomerate",
    "EducationalInstitution": "university college academy",
    "Film": "film",
    "Language": "language",
    "Plant": "plant shrub herb grass cereal conifer",
}
CATEGORIES = (*_PEOPLE, *_THINGS)

_OPENING_CHARACTERS = 1000
_BRACKETS = re.compile(r"\([^()]*\)")
# The noun phrase after the verb, with any others that "and" or a comma joins to it.
_DEFINITION = re.compile(
    r"\b(?:is|was) (?:(?:one of the|an?|the) |(?=[A-Z]))(?:(?:\w+ )?(?:species|genus) of )?(.*?)"
    r"(?:[.;:]\s|\.$| (?:of|in|on|at|by|for|from|to|with|as|who|whose|which|that|about|"
    r"known|located|based|used|written|directed|spoken|headquartered|founded)\b)"
)
_JOINS = re.compile(r", | and ")


def category_by_definition(article: str) -> str | None:
    """By the first head noun that tells one: "a French poet and painter" is a Writer."""
    sentences = split_text(_BRACKETS.sub("", article[:_OPENING_CHARACTERS]))
    found = _DEFINITION.search(sentences[0].text) if sentences else None
    phrases = (phrase.split() for phrase in _JOINS.split(found[1] if found else ""))
    heads = [words[-1].strip(",").lower() for words in phrases if words]
    # People first, or "a film and stage actor" would be a film.
    for kinds in (_PEOPLE, _THINGS):
        for head in heads:
            for category, nouns in kinds.items():
                if {head, head.removesuffix("s")} & set(nouns.split()):
                    return category
    return None
