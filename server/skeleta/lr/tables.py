"""The LALR(1) tables of a grammar as it is written, after precedence has resolved conflicts.

Resolution follows Bison's `conflicts.c`. A conflict that remains keeps all of its actions.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from skeleta.automata.bitsets import iter_bits
from skeleta.budget import Budget
from skeleta.grammar import Grammar, Terminal, Tree
from skeleta.grammar.analysis.reachability import find_useful_rules
from skeleta.grammar.cache import cache_per_grammar
from skeleta.grammar.declarations import Associativity, ParserDeclarations
from skeleta.grammar.graph import find_reachable
from skeleta.grammar.helpers import HelperKind, is_helper
from skeleta.limits import MAX_LALR_BYTES
from skeleta.lr.indexed_grammar import END_MARKER, START_RULE, IndexedGrammar
from skeleta.lr.lalr import SHIFT, CostIterator, LalrAutomaton


class ParserAction(NamedTuple):
    """In `state`, before the token at `position`, a parser reduces by `rule` or does a `SHIFT`."""

    state: int
    position: int
    lookahead: int
    rule: int


class LalrTables:
    """The automaton of the useful rules of `grammar`, without the actions that precedence removes.

    Attributes:
        grammar: The indexed grammar. Equal rules stay distinct, and have no marker helpers.
        automaton: The automaton. A state that resolution makes unreachable has no action. Its
            `conflicts` are filled in only if `lists_conflicts` is true.
        states: The reachable states, in ascending order.
        errors: For each state, the terminals that a nonassociative level makes syntax errors.
        has_removed_actions: Whether a declaration resolved any conflict.
        terminal_ids: The integer of each terminal, by its word.
        first_copies: For each rule, the first one with the same symbols and the same actions. Both
            give the same parse tree.

    Raises:
        OutOfBudgetError: `budget` expired.
        LimitError: The automaton is too large.
    """

    def __init__(self, grammar: Grammar, budget: Budget, *, lists_conflicts: bool = True) -> None:
        marked_rules, grammar = grammar.rules, _strip_markers(grammar)
        rule_indices = find_useful_rules(grammar, [grammar.start])
        first_rules: dict[object, int] = {}
        self.first_copies = [START_RULE]
        for rule, index in enumerate(rule_indices, 1):
            lhs, rhs, _ = marked_rules[index]
            self.first_copies.append(first_rules.setdefault((lhs, rhs), rule))
        self.grammar = IndexedGrammar(grammar, rule_indices, budget)
        self.terminal_ids = {
            symbol.word: terminal
            for terminal, symbol in enumerate(self.grammar.symbols)
            if isinstance(symbol, Terminal) and terminal != END_MARKER
        }
        self._rules_by_index = {index: rule for rule, index in enumerate(rule_indices, 1)}
        self.automaton = LalrAutomaton(self.grammar, MAX_LALR_BYTES.maximum)
        run_within_budget(self.automaton.build_tables(), budget)
        self.states = list(range(len(self.automaton.goto)))
        self.errors = [0] * len(self.states)
        self.has_removed_actions = False
        if grammar.declarations and grammar.declarations.rule_priorities:
            self._resolve_by_priority(grammar.declarations)
        if grammar.declarations and grammar.declarations.levels:
            self._resolve_by_precedence(grammar.declarations)
            self._remove_unreachable_states()
        if grammar.declarations and grammar.declarations.prefers_shift:
            self._resolve_by_shifting()
        if lists_conflicts:
            run_within_budget(self.automaton.find_conflicts(), budget)

    def get_word(self, terminal: int) -> str:
        """Return the word of `terminal`, which is empty for `END_MARKER`."""
        symbol = self.grammar.symbols[terminal]
        assert isinstance(symbol, Terminal)
        return symbol.word

    def count_conflicts(self) -> tuple[int, int]:
        """Return the numbers of shift/reduce and of reduce/reduce conflicts, as Bison counts."""
        shift_reduce = reduce_reduce = 0
        for shifts, reductions in zip(
            self.automaton.shifts, self.automaton.reductions, strict=True
        ):
            reduced = 0
            for lookahead in reductions.values():
                reduce_reduce += (reduced & lookahead).bit_count()
                reduced |= lookahead
            shift_reduce += (reduced & shifts).bit_count()
        return shift_reduce, reduce_reduce

    def is_enabled(self, state: int, lookahead: int, rule: int) -> bool:
        """Return whether `state` can reduce by `rule`, or `SHIFT`, on the terminal `lookahead`."""
        automaton = self.automaton
        mask = (
            automaton.shifts[state] if rule == SHIFT else automaton.reductions[state].get(rule, 0)
        )
        return bool((mask & ~self.errors[state]) >> lookahead & 1)

    def are_copies(self, rule: int, other_rule: int) -> bool:
        """Return whether `rule` and `other_rule`, which can be `SHIFT`, give the same tree."""
        return other_rule != SHIFT and self.first_copies[rule] == self.first_copies[other_rule]

    def trace_tree(self, tree: Tree) -> list[ParserAction] | None:
        """Return the actions that build the sentence's `tree`, or None if one is not enabled."""
        terminals = [*(self.terminal_ids[word] for word in tree.words()), END_MARKER]
        stack = [0]
        position = 0
        actions = []
        for node in (*_iter_postorder(tree), ""):
            rule = self._rules_by_index[node.rule_index] if isinstance(node, Tree) else SHIFT
            symbol = terminals[position]
            if not self.is_enabled(stack[-1], symbol, rule):
                return None
            actions.append(ParserAction(stack[-1], position, symbol, rule))
            if isinstance(node, Tree):
                del stack[len(stack) - len(node.children) :]
                symbol = self.grammar.lhs[rule]
            else:
                position += 1
            stack.append(self.automaton.goto[stack[-1]][symbol])
        return actions

    def _resolve_by_priority(self, declarations: ParserDeclarations) -> None:
        """Remove the reductions that compete with one of a unique highest priority, as in Lark."""
        priorities = [
            declarations.rule_priorities[index] for index in self.grammar.source_rule_indices
        ]
        for reductions in self.automaton.reductions:
            if len({priorities[rule] for rule in reductions}) < 2:
                continue
            original_lookaheads = dict(reductions)
            for rule, lookahead in original_lookaheads.items():
                for other_rule, other_lookahead in original_lookaheads.items():
                    if other_rule != rule and priorities[other_rule] >= priorities[rule]:
                        lookahead &= ~other_lookahead
                for other_rule in original_lookaheads:
                    if other_rule != rule and reductions[other_rule] & lookahead:
                        reductions[other_rule] &= ~lookahead
                        self.has_removed_actions = True

    def _resolve_by_shifting(self) -> None:
        automaton = self.automaton
        for shifts, reductions in zip(automaton.shifts, automaton.reductions, strict=True):
            for rule, lookahead in reductions.items():
                self.has_removed_actions |= bool(lookahead & shifts)
                reductions[rule] = lookahead & ~shifts

    def _resolve_by_precedence(self, declarations: ParserDeclarations) -> None:
        automaton = self.automaton
        word_levels: dict[str | None, int] = {}
        level_masks = [0] * len(declarations.levels)
        for level, (_, words) in enumerate(declarations.levels):
            for word in words:
                word_levels[word] = level
                if word in self.terminal_ids:
                    level_masks[level] |= 1 << self.terminal_ids[word]
        looser_masks = [0]
        for mask in level_masks:
            looser_masks.append(looser_masks[-1] | mask)

        for state, reductions in enumerate(automaton.reductions):
            for rule in sorted(reductions):
                rule_word = declarations.rule_words[self.grammar.source_rule_indices[rule]]
                conflicting = reductions[rule] & automaton.shifts[state]
                if not conflicting or rule_word not in word_levels:
                    continue
                rule_level = word_levels[rule_word]
                associativity = declarations.levels[rule_level].associativity
                equal = conflicting & level_masks[rule_level]
                removed_shifts = conflicting & looser_masks[rule_level]
                removed_reductions = conflicting & looser_masks[-1] & ~looser_masks[rule_level + 1]
                if associativity in (Associativity.LEFT, Associativity.NONASSOCIATIVE):
                    removed_shifts |= equal
                if associativity in (Associativity.RIGHT, Associativity.NONASSOCIATIVE):
                    removed_reductions |= equal
                self.errors[state] |= removed_shifts & removed_reductions
                self.has_removed_actions |= bool(removed_shifts | removed_reductions)
                reductions[rule] &= ~removed_reductions
                automaton.shifts[state] &= ~removed_shifts
                for terminal in iter_bits(removed_shifts):
                    del automaton.goto[state][terminal]

    def _remove_unreachable_states(self) -> None:
        automaton = self.automaton
        successors = {state: goto_row.values() for state, goto_row in enumerate(automaton.goto)}
        reachable = find_reachable([0], successors)
        for state in set(self.states) - reachable:
            automaton.goto[state], automaton.reductions[state] = {}, {}
            automaton.shifts[state] = 0
        self.states = sorted(reachable)


@cache_per_grammar
def compute_lalr_tables(grammar: Grammar, start: str, budget: Budget) -> LalrTables:
    """Return the `LalrTables` of `grammar` with the start symbol `start`."""
    return LalrTables(Grammar(start, grammar.rules, grammar.declarations), budget)


@cache_per_grammar
def compute_declared_parser_tables(
    grammar: Grammar, start: str, budget: Budget
) -> LalrTables | None:
    """Return the tables of the deterministic parser that `grammar` declares, if it declares one."""
    if not (grammar.declarations and grammar.declarations.build_parser_grammar):
        return None
    parser_grammar = replace(grammar.declarations.build_parser_grammar(), start=start)
    return LalrTables(parser_grammar, budget, lists_conflicts=False)


def run_within_budget(computation: CostIterator, budget: Budget) -> None:
    """Run `computation` to its end, or raise `OutOfBudgetError` when `budget` expires."""
    for _ in computation:
        budget.raise_if_expired()


def _strip_markers(grammar: Grammar) -> Grammar:
    """Remove the helpers that distinguish equal rules, since a parser generator has none."""
    rules = tuple(
        rule._replace(rhs=rule.rhs[:-1])
        if rule.rhs and is_helper(rule.rhs[-1], HelperKind.MARKER)
        else rule
        for rule in grammar.rules
    )
    return Grammar(grammar.start, rules, grammar.declarations)


def _iter_postorder(tree: Tree) -> Iterator[Tree | str]:
    nodes: list[Tree | str] = []
    stack: list[Tree | str] = [tree]
    while stack:
        nodes.append(node := stack.pop())
        if isinstance(node, Tree):
            stack += node.children
    return reversed(nodes)
