"""The state that all methods share: causes, the checked length and the proof."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import islice
from typing import NamedTuple

from skeleta.ambiguity.causes import build_cause, find_divergence
from skeleta.ambiguity.reduced_grammar import ReducedGrammar
from skeleta.ambiguity.result import (
    AmbiguityCause,
    AmbiguityKind,
    AmbiguityResult,
    AmbiguityVerdict,
)
from skeleta.ambiguity.scheduler import CostGenerator
from skeleta.budget import UNLIMITED, Budget
from skeleta.grammar import Grammar, Tree
from skeleta.grammar.helpers import splice_helpers
from skeleta.limits import MAX_WITNESS_NODES
from skeleta.parsing import parse
from skeleta.parsing.printer import DEFAULT_PRINTER, MessagePrinter

# These limits count only causes that the author has not accepted.
_MAX_RETAINED_CAUSES = 50
_MAX_RETAINED_CAUSES_PER_GROUP = 10
_MAX_EXAMINED_CAUSES = 2_000


class _RetainedCause(NamedTuple):
    """A cause to report, with two trees of its witness in the order of `cause.derivations`."""

    cause: AmbiguityCause
    sentence_trees: tuple[Tree, ...]


class SearchState:
    """What the methods have established about `grammar`.

    Attributes:
        proof: The name of the method that proved the grammar unambiguous, or None.
        best_cause: The cause with the shortest witness, or None.
        is_exhausted: Whether some search has visited its entire search space.
    """

    def __init__(
        self,
        grammar: ReducedGrammar,
        is_accepted: Callable[[str], bool] | None = None,
        printer: MessagePrinter = DEFAULT_PRINTER,
        budget: Budget = UNLIMITED,
    ) -> None:
        self.grammar = grammar
        self.proof: str | None = None
        self.best_cause: AmbiguityCause | None = None
        self.is_exhausted = False
        self._is_accepted = is_accepted or (lambda _: False)
        self._printer = printer
        self._budget = budget
        self._checked_length = -1
        self._examined_causes: dict[frozenset[int], AmbiguityCause] = {}
        """The shortest example of each set of competing rules, whether or not it is retained."""
        self._unaccepted_rule_sets: set[frozenset[int]] = set()
        self._retained_causes: dict[str, _RetainedCause] = {}
        """By `AmbiguityCause.key`."""
        self._group_sizes: Counter[tuple[str, AmbiguityKind]] = Counter()
        """The number of retained, unaccepted causes for each `AmbiguityCause.group`."""

    @property
    def has_shortest_witness(self) -> bool:
        """Whether there is a witness, and no shorter one can exist."""
        if self.best_cause is None:
            return False
        return len(self.best_cause.witness) <= self._checked_length + 1

    @property
    def has_enough_causes(self) -> bool:
        return (
            self._group_sizes.total() >= _MAX_RETAINED_CAUSES
            or len(self._unaccepted_rule_sets) >= _MAX_EXAMINED_CAUSES
        )

    @property
    def examined_cause_count(self) -> int:
        return len(self._examined_causes)

    def is_decided(self) -> bool:
        return self.best_cause is not None or self.proof is not None

    def record_checked_length(self, length: int) -> None:
        """Record that every ambiguity in a sentence of up to `length` tokens has been found."""
        self._checked_length = max(self._checked_length, min(length, MAX_WITNESS_NODES.maximum))

    def record_exhausted_search(self, method_name: str) -> None:
        """Record that a search has ended. Without a witness, that is a proof by `method_name`."""
        self.is_exhausted = True
        if self.best_cause is None:
            self.proof = method_name

    def record_ambiguity(self, first: Tree, second: Tree) -> CostGenerator[bool]:
        """Record two different parse trees of one string, and return whether the cause is accepted.

        Raises:
            LimitError: A tree has more nodes than `MAX_WITNESS_NODES`.
        """
        cost = 100 + 5 * (_count_nodes(first) + _count_nodes(second))
        subtrees = find_divergence(first, second)
        competing_rules = frozenset(subtree.rule_index for subtree in subtrees)
        previous_cause = self._examined_causes.get(competing_rules)
        if previous_cause is None or len(subtrees[0].words()) < len(previous_cause.tokens):
            shortest_trees = [self.grammar.build_sentence_tree(subtree) for subtree in subtrees]
            cost += 20 * sum(_count_nodes(tree) for tree in shortest_trees)
            first, second = map(self.grammar.terminal_classes.diversify_tokens, shortest_trees)
            cause = build_cause(self.grammar.grammar, first, second, self._printer)
            if self._has_best_witness(cause) or self._should_retain(cause):
                self._retain_cause(cause, (first, second), previous_cause)
                cost += 500 + 100 * len(cause.witness)
            self._examined_causes[competing_rules] = cause
            if not self._is_accepted(cause.key):
                self._unaccepted_rule_sets.add(competing_rules)
        yield cost
        return self._is_accepted(self._examined_causes[competing_rules].key)

    def build_result(self) -> AmbiguityResult:
        if self.proof:
            return AmbiguityResult(AmbiguityVerdict.UNAMBIGUOUS, proof=self.proof)
        checked_length = self._checked_length
        if self.best_cause is None:
            return AmbiguityResult(
                AmbiguityVerdict.UNDECIDED,
                checked_length=checked_length if checked_length >= 0 else None,
            )
        causes = sorted(
            (retained.cause for retained in self._retained_causes.values()),
            key=lambda cause: (len(cause.witness), cause.rule_indices, cause.key),
        )
        witness = causes[0].witness
        checked_length = min(checked_length, len(witness) - 1)
        return AmbiguityResult(
            AmbiguityVerdict.AMBIGUOUS,
            witness=witness,
            trees=tuple(map(splice_helpers, self._retained_causes[causes[0].key].sentence_trees)),
            shortest=self.has_shortest_witness,
            checked_length=checked_length if checked_length >= 0 else None,
            causes=tuple(causes),
        )

    def _has_best_witness(self, cause: AmbiguityCause) -> bool:
        return self.best_cause is None or len(cause.witness) < len(self.best_cause.witness)

    def _should_retain(self, cause: AmbiguityCause) -> bool:
        if (retained := self._retained_causes.get(cause.key)) is not None:
            return len(cause.witness) < len(retained.cause.witness)
        if self._is_accepted(cause.key):
            return True
        is_group_full = self._group_sizes[cause.group] >= _MAX_RETAINED_CAUSES_PER_GROUP
        return not is_group_full and not self.has_enough_causes

    def _retain_cause(
        self,
        cause: AmbiguityCause,
        sentence_trees: tuple[Tree, Tree],
        superseded_cause: AmbiguityCause | None,
    ) -> None:
        """Retain `cause` in place of `superseded_cause`, a longer example of the same rules.

        The longer example is removed even if it was classified differently and has another key.
        """
        self._verify_witness(sentence_trees)
        self._retained_causes = {
            key: retained
            for key, retained in self._retained_causes.items()
            if retained.cause is not superseded_cause
        }
        first, second = sentence_trees
        if cause.derivations[0] is not find_divergence(first, second)[0]:
            sentence_trees = second, first
        self._retained_causes[cause.key] = _RetainedCause(cause, sentence_trees)
        self._group_sizes = Counter(
            retained.cause.group
            for key, retained in self._retained_causes.items()
            if not self._is_accepted(key)
        )
        if self._has_best_witness(cause):
            self.best_cause = cause

    def _verify_witness(self, trees: Sequence[Tree]) -> None:
        """Assert that the parser also finds two trees. For speed it gets only their rules."""
        grammar = self.grammar.grammar
        rule_indices = {
            node.rule_index
            for tree in trees
            for node in tree.iter_preorder()
            if isinstance(node, Tree)
        }
        rules = tuple(grammar.rules[index] for index in sorted(rule_indices))
        subgrammar = Grammar(grammar.start, rules).strip_weights()
        if parse(subgrammar, trees[0].words(), budget=self._budget).count < 2:
            raise AssertionError(f"the parser finds no second parse tree besides {trees[0]}")


def _count_nodes(tree: Tree) -> int:
    """Count the nodes of `tree`, whose shared subtrees can make it exponentially large.

    Raises:
        LimitError: The count exceeds `MAX_WITNESS_NODES`.
    """
    node_count = sum(1 for _ in islice(tree.iter_preorder(), MAX_WITNESS_NODES.maximum + 1))
    MAX_WITNESS_NODES.check_size(node_count)
    return node_count
