"""Recognize names that split one category, such as `NP_sg` and `NP_pl`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

_FEATURE_VALUES = {
    "number": "sg|sing|singular pl|plu|plur|plural du|dual",
    "gender": "masc|masculine fem|feminine neut|neuter",
    "case": "nom|nominative acc|accusative dat|dative gen|genitive",
    "role": "subj|subject obj|object",
    "person": "1st|p1 2nd|p2 3rd|p3",
    "tense": "past pres|present fut|future",
    "countability": "count mass",
    "animacy": "anim|animate inan|inanim|inanimate",
    "transitivity": "trans|transitive intrans|intransitive",
}
"""The values of each grammatical feature. The spellings of one value are separated by `|`."""

_SELECTED_FEATURES = frozenset({"role", "transitivity"})
"""The features whose value a rule selects, instead of requiring two phrases to agree in it."""

_LETTER_VALUES = {"s": "sg", "p": "pl", "m": "masc", "f": "fem", "n": "neut"}
"""Abbreviations that count only as the last segment of a name."""

_SPELLINGS = {
    spelling: (feature, value.partition("|")[0])
    for feature, values in _FEATURE_VALUES.items()
    for value in values.split()
    for spelling in value.split("|")
}
_FEATURE_VALUE = re.compile(
    "|".join(sorted(_SPELLINGS, key=len, reverse=True)), re.IGNORECASE | re.ASCII
)
_SEPARATORS = "_-.^/"
_LAST_SEGMENT = re.compile(
    r"(?:(?<=[_\-.^/])[^\W_]+|(?<=[a-z])[A-Z][a-z]*|(?<=\D)\d+|(?<=[A-Z])[a-z])\Z"
)


class NameFamily(NamedTuple):
    """Two or more names that consist of `prefix`, a value and `suffix`.

    Attributes:
        feature: The grammatical feature that the values belong to, or None if they are unknown.
        members: The name for each value, in order of definition. A known value is normalized.
    """

    prefix: str
    suffix: str
    feature: str | None
    members: Mapping[str, str]

    @property
    def has_agreement(self) -> bool:
        """Whether phrases can be expected to agree in the feature."""
        return self.feature not in _SELECTED_FEATURES

    @property
    def stem(self) -> str:
        """The name of the category without a value: `NP`."""
        if not self.prefix:
            return self.suffix.lstrip(_SEPARATORS)
        return self.prefix.rstrip(_SEPARATORS) + self.suffix

    def build_name(self, stem: str, value: str) -> str:
        """Return the name for `value` of another category `stem`, in the style of this family."""
        name = self.members[value]
        spelling = name[len(self.prefix) : len(name) - len(self.suffix)]
        if not self.prefix:
            return spelling + self.suffix.removesuffix(self.stem) + stem
        return stem + self.prefix[len(self.prefix.rstrip(_SEPARATORS)) :] + spelling


def find_name_families(names: Iterable[str]) -> list[NameFamily]:
    """Return the families among `names`. Those with a known feature come first."""
    members_by_key: defaultdict[tuple[str, str, str | None], dict[str, str]] = defaultdict(dict)
    for name in names:
        for prefix, suffix, feature, value in _iter_decompositions(name):
            if (prefix + suffix).strip(_SEPARATORS):
                members_by_key[prefix, suffix, feature].setdefault(value, name)
    families: dict[frozenset[str], NameFamily] = {}
    for key, members in sorted(members_by_key.items(), key=lambda item: item[0][2] is None):
        if len(members) > 1:
            families.setdefault(frozenset(members.values()), NameFamily(*key, members))
    return list(families.values())


def is_feature_value(segment: str) -> bool:
    """Return whether the lowercase `segment` of a name is a value of a grammatical feature."""
    return segment in _SPELLINGS


def _iter_decompositions(name: str) -> Iterator[tuple[str, str, str | None, str]]:
    """Yield each way to read `name` as a prefix, a suffix, and a feature with its value."""
    for match in _FEATURE_VALUE.finditer(name):
        yield name[: match.start()], name[match.end() :], *_SPELLINGS[match[0].lower()]
    if match_at_end := _LAST_SEGMENT.search(name):
        prefix, segment = name[: match_at_end.start()], match_at_end[0]
        if value := _LETTER_VALUES.get(segment.lower()):
            yield prefix, "", *_SPELLINGS[value]
        yield prefix, "", None, segment
