"""The names that the author sees while the changes of a history are applied in order.

The passes identify a nonterminal by one of its original names, its *internal name*. Its *display
name* is an original name only while it derives no skeleton that this name did not derive.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from skeleta.errors import SkeletaError
from skeleta.grammar import Grammar
from skeleta.grammar.helpers import is_helper
from skeleta.minimization.steps.growth import Redefinition
from skeleta.minimization.steps.name_generation import NameGenerator


class _Identity(NamedTuple):
    """What is known about one nonterminal.

    Attributes:
        members: The original nonterminals whose rules it has, the main one first.
        valid_names: The original names that derived all its skeletons, the preferred one first.
        is_stable: Whether `display_name` remains when the nonterminal gains members. This holds
            for a name that the author chose, and for a new name that does not list its members.
    """

    display_name: str
    members: tuple[str, ...]
    valid_names: tuple[str, ...]
    is_stable: bool = False


class NameTracker:
    """Assigns display names.

    Args:
        grammar: The source grammar.
        generator: The source of new names.

    Attributes:
        display_names: The display name of each internal name that has been redefined.
    """

    def __init__(self, grammar: Grammar, generator: NameGenerator) -> None:
        self._grammar = grammar
        self._generator = generator
        self._original_names = {*grammar.nonterminals, *grammar.undefined_nonterminals}
        self._identities: dict[str, _Identity] = {}
        self.display_names: dict[str, str] = {}

    def get_display_name(self, name: str) -> str:
        return self.display_names.get(name, name)

    def get_members(self, name: str) -> tuple[str, ...]:
        return self._get_identity(name).members

    def is_nameable(self, redefinition: Redefinition) -> bool:
        """Return whether the name can change: it is neither the start symbol nor a helper."""
        return redefinition.name != self._grammar.start and not is_helper(redefinition.name)

    def redefine_names(
        self,
        redefinitions: Sequence[Redefinition],
        chosen_names: Mapping[str, str],
    ) -> None:
        """Update the display names for the `redefinitions` of one change.

        Args:
            chosen_names: By internal name, the author's choice. It outlasts later changes.

        Raises:
            SkeletaError: A chosen name is an original name that would gain a skeleton.
        """
        identities = {
            item.name: self._build_identity(item, chosen_names.get(item.name))
            for item in redefinitions
        }
        self._identities.update(identities)
        self.display_names.update({name: item.display_name for name, item in identities.items()})

    def _build_identity(
        self,
        redefinition: Redefinition,
        chosen_name: str | None,
    ) -> _Identity:
        name = redefinition.name
        supersets = list(map(self._get_identity, redefinition.supersets))
        components = supersets[:1] or map(self._get_identity, redefinition.components)
        members = tuple(dict.fromkeys(old for item in components for old in item.members))
        valid_names = tuple(dict.fromkeys(old for item in supersets for old in item.valid_names))

        def is_valid(candidate: str) -> bool:
            return candidate in valid_names or candidate not in self._original_names

        previous = self._get_identity(name)
        if chosen_name and not is_valid(chosen_name):
            raise SkeletaError(
                f"`{chosen_name}` is the name of a nonterminal with other skeletons; "
                "choose a name that the grammar does not use"
            )
        if not self.is_nameable(redefinition):
            return _Identity(name, members, valid_names)
        if chosen_name:
            return _Identity(chosen_name, members, valid_names, is_stable=True)
        if previous.is_stable and is_valid(previous.display_name):
            return _Identity(previous.display_name, members, valid_names, is_stable=True)
        if valid_names:
            return _Identity(valid_names[0], members, valid_names)
        if supersets:
            return supersets[0]
        text, is_exhaustive = self._generator.generate_name(members)
        return _Identity(text, members, valid_names, is_stable=not is_exhaustive)

    def compute_renames(
        self, internal_renames: Mapping[str, str], grammar: Grammar
    ) -> dict[str, str]:
        """Map each original name to its display name in the final `grammar`, where they differ.

        Raises:
            SkeletaError: The author chose one name for two nonterminals.
        """
        display_names = {name: self.display_names.get(name, name) for name in grammar.nonterminals}
        for name, count in Counter(display_names.values()).items():
            if count > 1:
                raise SkeletaError(f"{count} nonterminals would be named `{name}`")
        renames = {old: display_names.get(new, new) for old, new in internal_renames.items()}
        return {old: new for old, new in (display_names | renames).items() if old != new}

    def _get_identity(self, name: str) -> _Identity:
        return self._identities.get(name) or _Identity(name, (name,), (name,))
