"""Records of what a pass changes and why the change preserves the skeletons.

The records hold symbols and rules, and no text: `source.messages` formats them in the notation of
the document. Each has a `symbols` property with the nonterminals whose rules or uses it affects,
the most relevant one first.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from fractions import Fraction
from typing import NamedTuple, Self

from skeleta.grammar import Rule

type Coefficient = Fraction | int
"""A factor on weights. It is 1 throughout an unweighted grammar."""


class StepKind(StrEnum):
    """The category of a change, from the point of view of the grammar's author."""

    DUPLICATE = auto()
    """Nonterminals with the same skeletons are merged, or a repeated rule is deleted."""

    SUBSUMED = auto()
    """A rule that adds no skeleton is deleted."""

    INTERCHANGEABLE = auto()
    """Nonterminals that differ, but are allowed in the same contexts, are merged."""

    RESTRUCTURE = auto()
    """Rules move between nonterminals."""


class RuleDelta(NamedTuple):
    """The rules that a change removes and adds, without weights."""

    removed: tuple[Rule, ...] = ()
    added: tuple[Rule, ...] = ()

    @classmethod
    def from_rules(cls, old_rules: Iterable[Rule], new_rules: Iterable[Rule]) -> Self:
        """Return the rules that are only in `old_rules`, and those only in `new_rules`."""
        old = dict.fromkeys(Rule(rule.lhs, rule.rhs) for rule in old_rules)
        new = dict.fromkeys(Rule(rule.lhs, rule.rhs) for rule in new_rules)
        return cls(
            tuple(rule for rule in old if rule not in new),
            tuple(rule for rule in new if rule not in old),
        )


class MergeCriterion(Enum):
    """The relation between the members of a merge."""

    BACKWARD_BISIMULATION = auto()
    """They have the same rules, up to the relation itself."""

    FORWARD_BISIMULATION = auto()
    """They occur in the same contexts, up to the relation itself."""

    SAME_STATES = auto()
    """Their skeletons reach the same states of the minimal tree automaton."""

    CLOSED_UNDER_SUBSTITUTION = auto()
    """Substituting one for another gives only skeletons that the grammar already has."""


@dataclass(frozen=True)
class Merge:
    """The `sources` are renamed to `target`.

    Attributes:
        coefficients: The members whose rules `target` has afterward, each with the factor on the
            weights of those rules. The rules of the other members are deleted.
    """

    target: str
    sources: tuple[str, ...]
    coefficients: Mapping[str, Coefficient]
    criterion: MergeCriterion

    @classmethod
    def from_members(cls, members: Iterable[str], criterion: MergeCriterion) -> Self:
        """Return a merge into the first of `members` that retains the rules of all of them."""
        target, *sources = members
        return cls(target, tuple(sources), dict.fromkeys([target, *sources], 1), criterion)

    @property
    def members(self) -> tuple[str, ...]:
        return self.target, *self.sources

    @property
    def symbols(self) -> tuple[str, ...]:
        return self.members


class DeletionCriterion(Enum):
    """The reason why a rule contributes no skeleton."""

    DOWNWARD_SIMULATION = auto()
    """Another rule of its nonterminal has right-hand side symbols that simulate its own."""

    UPWARD_SIMULATION = auto()
    """A nonterminal that occurs in more contexts has the same right-hand side."""

    JOINTLY_SUBSUMED = auto()
    """Several other rules together produce its skeletons."""

    DUPLICATE = auto()
    """The grammar contains the rule more than once, and retains one copy."""


@dataclass(frozen=True)
class RuleDeletion:
    """`rule` is deleted. `subsuming_rule` is set for the two simulation criteria."""

    rule: Rule
    criterion: DeletionCriterion
    subsuming_rule: Rule | None = None

    @property
    def symbols(self) -> tuple[str, ...]:
        return (self.rule.lhs,)

    @property
    def delta(self) -> RuleDelta:
        return RuleDelta(removed=(self.rule,))


class FactoringDirection(Enum):
    """What one nonterminal has a superset of."""

    RULES = auto()
    CONTEXTS = auto()


@dataclass(frozen=True)
class Factoring:
    """`superset` loses the rules or contexts that it has in common with `subsets`.

    Attributes:
        deleted_rule_count: The number of rules that this deletes, before others are copied.
        eliminates_superset: Whether `superset` has no rule or context left, and is removed.
    """

    superset: str
    subsets: tuple[str, ...]
    direction: FactoringDirection
    deleted_rule_count: int
    eliminates_superset: bool
    delta: RuleDelta = field(default_factory=RuleDelta)

    @property
    def symbols(self) -> tuple[str, ...]:
        return self.superset, *self.subsets


@dataclass(frozen=True)
class NonterminalElimination:
    """`nonterminal` is removed, and its rules and uses are distributed among `substitutes`."""

    nonterminal: str
    substitutes: tuple[str, ...]
    delta: RuleDelta = field(default_factory=RuleDelta)

    @property
    def symbols(self) -> tuple[str, ...]:
        return self.nonterminal, *self.substitutes


@dataclass(frozen=True)
class LearnedReplacement:
    """The rules of all `symbols` are replaced by the grammar of the learned automaton."""

    symbols: tuple[str, ...]
    delta: RuleDelta = field(default_factory=RuleDelta)


type Change = Merge | RuleDeletion | Factoring | NonterminalElimination | LearnedReplacement


def get_step_kind(change: Change) -> StepKind:
    match change:
        case Merge(criterion=MergeCriterion.BACKWARD_BISIMULATION):
            return StepKind.DUPLICATE
        case Merge():
            return StepKind.INTERCHANGEABLE
        case RuleDeletion(criterion=DeletionCriterion.DUPLICATE):
            return StepKind.DUPLICATE
        case RuleDeletion():
            return StepKind.SUBSUMED
    return StepKind.RESTRUCTURE


def has_local_proof(change: Change) -> bool:
    """Return whether the validity of `change` follows from the rules that contain its symbols."""
    if isinstance(change, Merge):
        return change.criterion in (
            MergeCriterion.BACKWARD_BISIMULATION,
            MergeCriterion.FORWARD_BISIMULATION,
        )
    return isinstance(change, Factoring)


def may_add_parse_trees(change: Change) -> bool:
    """Return whether `change` can add parse trees, and skeletons to names outside its symbols."""
    return not (has_local_proof(change) or isinstance(change, RuleDeletion))


def collect_renames(changes: Iterable[Change]) -> dict[str, str]:
    """Map each source of the merges among `changes` to its target."""
    merges = (change for change in changes if isinstance(change, Merge))
    return {source: merge.target for merge in merges for source in merge.sources}
