"""The semantics of a notation that expresses nothing but a context-free grammar."""

from dataclasses import dataclass

from skeleta.grammar import Tree
from skeleta.syntax.protocol import Precision


@dataclass(frozen=True)
class ContextFreeSemantics:
    """A `Semantics` without actions, imports or disambiguating declarations."""

    precision: Precision = "exact"
    allows_weights: bool = True
    has_relative_weights: bool = False

    def is_protected(self, rule_index: int) -> bool:
        return False

    def is_name_significant(self, name: str) -> bool:
        return False

    def get_node_kind(self, name: str) -> str:
        return ""

    def resolves_ambiguity(self, first: Tree, second: Tree) -> bool:
        return False
