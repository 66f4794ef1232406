"""The corresponding grammar G(A) of a tree automaton (Sakakibara 1988, Proposition 2).

G(A) has one rule for each transition. It is a wide-sense context-free grammar: every final state
is a start symbol. Joining them with rules `S -> Q` would add a node to each skeleton, so a new
start symbol receives copies of their right-hand sides instead.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import count, product

from skeleta.automata.bitsets import BitsetKey, get_lowest_bit, iter_bits, make_hash_key
from skeleta.automata.deterministic import INITIAL_PREFIX, TreeAutomaton
from skeleta.budget import UNLIMITED, Budget
from skeleta.grammar import Grammar, Rhs, Rule, Symbol
from skeleta.grammar.analysis.fixpoints import compute_productive_with_leaves
from skeleta.grammar.graph import find_sccs
from skeleta.limits import MAX_OUTPUT_RULES, MAX_OUTPUT_SYMBOLS


def corresponding_grammar(automaton: TreeAutomaton, budget: Budget = UNLIMITED) -> Grammar:
    """Return G(A), whose skeletons are exactly the trees that `automaton` accepts.

    Args:
        automaton: A. The rank of the nodes that it accepts must be bounded.
        budget: The time limit.

    Returns:
        An unweighted grammar with the start symbol `Q0` and the nonterminals `Q1`, `Q2`, ….

    Raises:
        LimitError: The grammar would exceed `MAX_OUTPUT_RULES` or `MAX_OUTPUT_SYMBOLS`.
        OutOfBudgetError: `budget` expired.

    Example:
        >>> from skeleta.automata.minimization import minimum_automaton
        >>> from skeleta.syntax import read
        >>> automaton = minimum_automaton(read("S -> 'a' S | 'b'").grammar)
        >>> [str(rule) for rule in corresponding_grammar(automaton).rules]
        ["Q0 -> 'a' Q0", "Q0 -> 'b'"]
    """
    candidate_names = (f"Q{number}" for number in count())
    names = (name for name in candidate_names if name not in automaton.leaf_states)
    builder = GrammarBuilder(automaton, {next(names): automaton.final_states}, budget)
    return builder.build_grammar({state: next(names) for state in automaton.states})


class GrammarBuilder:
    """Counts the rules of G(A) without building them, and builds them on request.

    Args:
        automaton: A. Its prefixes must be acyclic, which means that its rank is bounded.
        root_states: The bitset of the states of each root. The first root is the start symbol.
        budget: The time limit for counting and building.

    Attributes:
        rule_count: The number of rules, which can be exponential in the size of `automaton`.
    """

    def __init__(
        self, automaton: TreeAutomaton, root_states: Mapping[str, int], budget: Budget = UNLIMITED
    ) -> None:
        self._automaton = automaton
        self._budget = budget
        self._roots = list(root_states)
        self._inner_states = sum(1 << state for state in automaton.states)
        self._leaves_by_state: defaultdict[int, list[Symbol]] = defaultdict(list)
        for leaf, state in automaton.leaf_states.items():
            self._leaves_by_state[state].append(leaf)
        self._rule_counts: defaultdict[int | None, int] = defaultdict(int)
        self._symbol_counts: defaultdict[int | None, int] = defaultdict(int)
        child_states = self._count_rules() & self._inner_states

        # A root with one state becomes the name of that state. Any other root copies rules.
        self._root_by_state: dict[int, str] = {}
        self._copied_states_by_root: dict[str, list[int]] = {}
        for root, states in root_states.items():
            states &= self._inner_states
            if states.bit_count() == 1 and get_lowest_bit(states) not in self._root_by_state:
                self._root_by_state[get_lowest_bit(states)] = root
            else:
                self._copied_states_by_root[root] = sorted(iter_bits(states))
        self._named_states = {*iter_bits(child_states), *self._root_by_state}

        # Each state, once for every nonterminal that receives its rules.
        self._emitted_states = sorted(self._named_states)
        for copied_states in self._copied_states_by_root.values():
            self._emitted_states += copied_states
        self.rule_count = sum(self._rule_counts[state] for state in self._emitted_states)

    def build_grammar(self, state_names: Mapping[int, str]) -> Grammar:
        """Build the rules: those of the roots, then those of the states in `state_names` order.

        A root without skeletons gets the rule `S -> S`, so that it is defined and unproductive.

        Raises:
            LimitError: The grammar would exceed `MAX_OUTPUT_RULES` or `MAX_OUTPUT_SYMBOLS`.
            OutOfBudgetError: The budget expired.
        """
        MAX_OUTPUT_RULES.check_size(self.rule_count)
        symbol_count = sum(self._symbol_counts[state] for state in self._emitted_states)
        MAX_OUTPUT_SYMBOLS.check_size(symbol_count)

        state_names = {**state_names, **self._root_by_state}
        rhs_lists: dict[int, list[Rhs]] = {state: [] for state in self._emitted_states}
        for state, child_choices in self._iter_prefix_paths(state_names):
            if state in rhs_lists:
                rhs_lists[state] += product(*child_choices)

        states_by_lhs = {root: [state] for state, root in self._root_by_state.items()}
        states_by_lhs |= self._copied_states_by_root
        for state, name in state_names.items():
            if state in self._named_states:
                states_by_lhs[name] = [state]
        start = self._roots[0]
        rules = [
            Rule(lhs, rhs)
            for lhs in sorted(states_by_lhs, key=lambda lhs: lhs != start)
            for state in states_by_lhs[lhs]
            for rhs in rhs_lists[state]
        ]

        # A hypothesis can have states that no subtree reaches. Their names would be undefined
        # nonterminals, which count as leaves, so remove the rules that use them.
        leaves = self._automaton.leaf_states.keys()
        productive = leaves | compute_productive_with_leaves(Grammar(start, tuple(rules)), leaves)
        rules = [rule for rule in rules if productive.issuperset(rule.rhs)]
        rules += [Rule(root, (root,)) for root in self._roots if root not in productive]
        return Grammar(start, tuple(rules))

    def _count_rules(self) -> int:
        """Count the rules and symbols of each state. Return the bitset of the child states."""
        transitions = self._automaton.transitions

        @cache
        def count_symbols(guard_key: BitsetKey) -> int:
            _, guard = guard_key
            leaf_lists = [self._leaves_by_state.get(state, ()) for state in iter_bits(guard)]
            return sum(map(len, leaf_lists)) + (guard & self._inner_states).bit_count()

        # For each prefix: the number of symbol sequences that reach it, and their total length.
        path_counts = [0] * len(transitions)
        total_lengths = [0] * len(transitions)
        path_counts[INITIAL_PREFIX] = 1
        child_states = 0
        for (prefix,) in reversed(find_sccs(dict(enumerate(transitions)))):
            self._budget.raise_if_expired()
            path_count, total_length = path_counts[prefix], total_lengths[prefix]
            if not path_count:
                continue
            state = self._automaton.closing_states[prefix]
            self._rule_counts[state] += path_count
            self._symbol_counts[state] += total_length
            for successor, guard in transitions[prefix].items():
                symbol_count = count_symbols(make_hash_key(guard))
                path_counts[successor] += path_count * symbol_count
                total_lengths[successor] += (total_length + path_count) * symbol_count
                child_states |= guard
        return child_states

    def _iter_prefix_paths(
        self, state_names: Mapping[int, str]
    ) -> Iterator[tuple[int, list[list[Symbol]]]]:
        """Yield, for each path that closes a node, its state and the symbols for each child."""
        automaton = self._automaton

        @cache
        def list_symbols(guard_key: BitsetKey) -> list[Symbol]:
            _, guard = guard_key
            inner_states = sorted(iter_bits(guard & self._inner_states))
            symbols: list[Symbol] = [state_names[state] for state in inner_states]
            for state in sorted(iter_bits(guard)):
                symbols += self._leaves_by_state.get(state, ())
            return symbols

        # `path[0]` is a placeholder for the initial prefix, which has no child.
        path: list[list[Symbol]] = []
        stack: list[tuple[int, int, list[Symbol]]] = [(INITIAL_PREFIX, 0, [])]
        while stack:
            self._budget.raise_if_expired()
            prefix, depth, last_symbols = stack.pop()
            path[depth:] = [last_symbols]
            state = automaton.closing_states[prefix]
            if state is not None:
                yield state, path[1:]
            for successor, guard in reversed(list(automaton.transitions[prefix].items())):
                if symbols := list_symbols(make_hash_key(guard)):
                    stack.append((successor, depth + 1, symbols))
