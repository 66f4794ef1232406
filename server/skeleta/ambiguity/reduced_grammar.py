"""The reduced form of a grammar on which all methods of the portfolio operate."""

from skeleta.ambiguity.terminal_classes import TerminalClasses
from skeleta.budget import UNLIMITED, Budget
from skeleta.grammar import Grammar
from skeleta.grammar.analysis.reachability import find_useful_rules
from skeleta.lr.indexed_grammar import IndexedGrammar


class ReducedGrammar(IndexedGrammar):
    """The distinct, useful rules of a grammar, with one terminal for each terminal class.

    It is ambiguous if and only if the source grammar is, and their shortest witnesses have the same
    length.

    Raises:
        OutOfBudgetError: `budget` expired during construction.
    """

    def __init__(self, grammar: Grammar, budget: Budget = UNLIMITED) -> None:
        useful_rules = find_useful_rules(grammar, [grammar.start])
        budget.raise_if_expired()
        useful_rules = [index for index in useful_rules if index in grammar.distinct_rule_weights]
        budget.raise_if_expired()
        self.terminal_classes = TerminalClasses(grammar, useful_rules)
        omissible_rules = self.terminal_classes.find_omissible_rules()
        retained_rules = [index for index in useful_rules if index not in omissible_rules]
        budget.raise_if_expired()
        super().__init__(grammar, retained_rules, budget)
