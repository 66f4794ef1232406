"""A teacher that answers both queries exactly, from a given grammar."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain

from skeleta.automata.bitsets import compute_minterms
from skeleta.automata.deterministic import TreeAutomaton
from skeleta.automata.determinization import SubsetAutomaton
from skeleta.automata.equivalence.antichain import find_distinguishing_subtree
from skeleta.automata.equivalence.product import CounterexampleSearch
from skeleta.automata.nondeterministic import NondeterministicAutomaton, Subset
from skeleta.automata.skeleton import Context, Skeleton, Subtree
from skeleta.automata.to_grammar import corresponding_grammar
from skeleta.budget import UNLIMITED, Budget
from skeleta.grammar import Grammar, Rule
from skeleta.learning.protocol import BatchOracle, Row
from skeleta.learning.teachers.context_index import ContextIndex, RowIndex
from skeleta.learning.teachers.rule_sample import build_rule_sample

_AUGMENTED_START = "\n"
"""No name in a file contains a newline, so this name and the root markers are unused."""


class GrammarTeacher:
    """A `BatchTeacher` for the skeletons of `roots`. Weights are ignored.

    Several roots are taught as one set of skeletons: σ(marker, t) for each root's marker leaf and
    each of its skeletons t. That adds one state, for the top node.

    Args:
        grammar: The target grammar.
        roots: The nonterminals to teach. The default is the start symbol.
        budget: The time limit for single queries. The oracle from `lesson` has its own.

    Attributes:
        grammar: The target grammar.
        roots: The first root, followed by the other distinct roots that are defined.
        root_by_marker: The root for each marker leaf. Empty if there is only one root.
        target: `grammar` with a rule for each marker.
        start: The nonterminal whose skeletons are taught.
    """

    def __init__(
        self, grammar: Grammar, roots: Iterable[str] | None = None, budget: Budget = UNLIMITED
    ) -> None:
        self.grammar = grammar
        self._budget = budget
        first_root, *other_roots = dict.fromkeys(roots or [grammar.start])
        self.roots = [first_root]
        self.roots += [root for root in other_roots if root in grammar.rule_indices_by_lhs]

        self.root_by_marker: dict[str, str] = {}
        self.start = first_root
        self.target = grammar
        if len(self.roots) > 1:
            self.root_by_marker = {f"\n{root}": root for root in self.roots}
            self.start = _AUGMENTED_START
            start_rules = [Rule(self.start, rhs) for rhs in self.root_by_marker.items()]
            self.target = Grammar(self.start, (*grammar.rules, *start_rules))
        elif first_root not in grammar.rule_indices_by_lhs:
            # An undefined root would count as a leaf. Make it unproductive instead.
            self.target = Grammar(first_root, (Rule(first_root, (first_root,)),))
        self._automaton: NondeterministicAutomaton | None = None
        self._subsets: SubsetAutomaton | None = None

    def build_nondeterministic_automaton(
        self, budget: Budget = UNLIMITED
    ) -> NondeterministicAutomaton:
        """Return A(G), which is built on the first call. Membership queries use it."""
        if self._automaton is None:
            self._automaton = NondeterministicAutomaton(self.target, [self.start], budget)
        return self._automaton

    def build_subset_automaton(self, budget: Budget = UNLIMITED) -> SubsetAutomaton:
        """Return the determinized A(G), which is built on the first call."""
        if self._subsets is None:
            automaton = self.build_nondeterministic_automaton(budget)
            self._subsets = SubsetAutomaton(automaton, self.start, budget)
        return self._subsets

    def member(self, skeleton: Skeleton) -> bool:
        """Return whether `skeleton` is in S(D(G))."""
        automaton = self.build_nondeterministic_automaton(self._budget)
        return automaton.symbol_ids[self.start] in automaton.run(skeleton)

    def counterexample(
        self, hypothesis: TreeAutomaton, budget: Budget | None = None
    ) -> Skeleton | None:
        """Return a smallest counterexample, or `None`. `budget` overrides the teacher's budget."""
        budget = budget or self._budget
        conjecture = corresponding_grammar(hypothesis, budget)
        roots = [(self.start, conjecture.start)]
        witness = find_distinguishing_subtree(self.target, conjecture, roots, budget)
        if witness is None:
            return None
        assert isinstance(witness.subtree, Skeleton), "both roots are defined"
        return witness.subtree

    def lesson(self, budget: Budget) -> BatchOracle:
        """Return an oracle that gives a skeleton for each rule, and many counterexamples."""
        return _IndexedOracle(self, budget)


class _IndexedOracle:
    """A `BatchOracle` that evaluates membership queries on A(G), with inverted indexes.

    A batch is one subtree in all contexts, or one partial node with all children. It is evaluated
    in one step and counts as one query. The subset automaton serves only equivalence queries.
    """

    def __init__(self, teacher: GrammarTeacher, budget: Budget) -> None:
        self.membership_queries = 0
        self._teacher = teacher
        self._budget = budget
        self._answers: dict[tuple[Context, Subtree], bool] = {}
        self._rows: dict[Subtree, Row] = {}
        self._rows_by_nodes: dict[Subset, Row] = {}
        self._child_count = 0
        # For each source and target node of A(G), the children that lead between them.
        self._children_by_edge: defaultdict[int, defaultdict[int, int]]
        self._children_by_edge = defaultdict(lambda: defaultdict(int))

    # These are lazy so that the learner, not the constructor, handles an expired budget.
    @cached_property
    def _context_index(self) -> ContextIndex:
        automaton = self._teacher.build_nondeterministic_automaton(self._budget)
        return ContextIndex(automaton, self._teacher.start, self._budget)

    @cached_property
    def _row_index(self) -> RowIndex:
        return RowIndex(self._context_index)

    @cached_property
    def _counterexample_search(self) -> CounterexampleSearch:
        subsets = self._teacher.build_subset_automaton(self._budget)
        return CounterexampleSearch(subsets, self._budget)

    def build_sample(self) -> Sequence[Skeleton]:
        return build_rule_sample(self._teacher.target, self._teacher.start, self._budget)

    def add_context(self, context: Context) -> None:
        self._budget.raise_if_expired()
        self._row_index.add_context(context)
        self._rows.clear()
        self._rows_by_nodes.clear()

    def add_child(self, subtree: Subtree) -> None:
        self._budget.raise_if_expired()
        child_bit = 1 << self._child_count
        self._child_count += 1
        for symbol in self._context_index.compute_symbols(subtree):
            for source, target in self._context_index.edges_by_symbol[symbol]:
                self._children_by_edge[source][target] |= child_bit

    def accepts(self, context: Context, subtree: Subtree) -> bool:
        self._budget.raise_if_expired()
        answer = self._answers.get((context, subtree))
        if answer is None:
            self.membership_queries += 1
            answer = self._context_index.accepts(context, subtree)
            self._answers[context, subtree] = answer
        return answer

    def compute_row(self, subtree: Subtree) -> Row:
        self._budget.raise_if_expired()
        if subtree not in self._rows:
            self.membership_queries += 1
            if isinstance(subtree, Skeleton):
                row = self._compute_prefix_row(self._context_index.compute_nodes(subtree))
            else:
                symbols = self._context_index.compute_symbols(subtree)
                row = self._row_index.compute_state_row(symbols)
            self._rows[subtree] = row
        return self._rows[subtree]

    def find_successors(
        self, partial_node: Skeleton, accepting_contexts: Row, first_child: int
    ) -> list[tuple[int, Row]]:
        if not accepting_contexts:
            return []
        self.membership_queries += 1
        nodes = self._context_index.compute_nodes(partial_node)
        edges = chain.from_iterable(self._children_by_edge[node].items() for node in nodes)
        guards = [(target, children >> first_child) for target, children in edges]
        successors = []
        for children, targets in compute_minterms(guards):
            row = self._compute_prefix_row(frozenset(targets))
            if row & accepting_contexts:
                successors.append((children << first_child, row))
        return successors

    def find_counterexamples(self, hypothesis: TreeAutomaton) -> Sequence[Skeleton]:
        return self._counterexample_search.find_counterexamples(hypothesis)

    def _compute_prefix_row(self, nodes: Subset) -> Row:
        if nodes not in self._rows_by_nodes:
            self._rows_by_nodes[nodes] = self._row_index.compute_prefix_row(nodes)
        return self._rows_by_nodes[nodes]
