"""Relate the states of a learned automaton to the nonterminals of the teacher's grammar."""

from collections import defaultdict
from dataclasses import replace
from functools import cached_property
from itertools import count

from skeleta.automata.bitsets import iter_bits
from skeleta.automata.skeleton import Skeleton
from skeleta.automata.to_grammar import GrammarBuilder
from skeleta.budget import UNLIMITED, Budget
from skeleta.grammar import Grammar
from skeleta.learning.result import LearningResult
from skeleta.learning.teachers.grammar import GrammarTeacher


class StateCover:
    """The states that each nonterminal *covers*: the states that its skeletons reach.

    Args:
        teacher: The teacher of the run.
        result: The result of that run, which must have finished.
        budget: The time limit for the cover and for `build_grammar`.

    Attributes:
        states_by_nonterminal: The bitset of covered states of each useful nonterminal.

    Raises:
        OutOfBudgetError: `budget` expired.
    """

    def __init__(
        self, teacher: GrammarTeacher, result: LearningResult, budget: Budget = UNLIMITED
    ) -> None:
        assert result.automaton is not None, "the learner did not finish"
        self._teacher = teacher
        self._automaton = result.automaton
        self._budget = budget

        subsets = teacher.build_subset_automaton(budget)
        states_by_symbol: defaultdict[int, int] = defaultdict(int)
        prefix_cache: dict[Skeleton, int | None] = {}
        for symbols, subtree in zip(
            subsets.state_subsets, subsets.state_representatives, strict=True
        ):
            budget.raise_if_expired()
            state = self._automaton.run(subtree, prefix_cache)
            if state is not None:
                for symbol in symbols:
                    states_by_symbol[symbol] |= 1 << state
        symbol_ids = teacher.build_nondeterministic_automaton().symbol_ids
        self.states_by_nonterminal = {
            name: states_by_symbol[symbol_ids[name]]
            for name in teacher.grammar.nonterminals
            if symbol_ids.get(name) in states_by_symbol
        }

    @property
    def rule_count(self) -> int:
        """The number of rules of the learned grammar, computed without building them."""
        return self._grammar_builder.rule_count

    def build_grammar(self) -> Grammar:
        """Build the learned grammar, with states named after the nonterminals that cover them.

        Raises:
            LimitError: The grammar exceeds `MAX_OUTPUT_RULES` or `MAX_OUTPUT_SYMBOLS`.
            OutOfBudgetError: The budget expired.
        """
        return self._grammar_builder.build_grammar(self._assign_state_names())

    @cached_property
    def _grammar_builder(self) -> GrammarBuilder:
        leaf_states = {
            leaf: state
            for leaf, state in self._automaton.leaf_states.items()
            if leaf not in self._teacher.root_by_marker
        }
        automaton = replace(self._automaton, leaf_states=leaf_states)
        root_states = {
            root: self.states_by_nonterminal.get(root, 0) for root in self._teacher.roots
        }
        return GrammarBuilder(automaton, root_states, self._budget)

    def _assign_state_names(self) -> dict[int, str]:
        """Name each state after the covering nonterminal that covers the fewest states.

        The states of a root, or of a nonterminal that names several, are numbered: `NP_1`, `NP_2`.
        """
        covers = self.states_by_nonterminal
        assigned_states: dict[str, list[int]] = {}
        already_assigned = 0
        for name in sorted(covers, key=lambda name: covers[name].bit_count()):
            assigned_states[name] = sorted(iter_bits(covers[name] & ~already_assigned))
            already_assigned |= covers[name]

        grammar = self._teacher.grammar
        used_names = {*grammar.nonterminals, *grammar.undefined_nonterminals}
        state_names: dict[int, str] = {}
        for name in covers:
            states = assigned_states[name]
            if len(states) == 1 and name not in self._teacher.roots:
                state_names[states[0]] = name
                continue
            numbered_names = (f"{name}_{number}" for number in count(1))
            for state in states:
                new_name = next(other for other in numbered_names if other not in used_names)
                state_names[state] = new_name
                used_names.add(new_name)
        return state_names
