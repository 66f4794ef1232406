"""A change to a grammar, independent of the notation in which the grammar is written."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Flag, auto
from fractions import Fraction
from itertools import chain
from typing import cast

from skeleta.grammar.model import Grammar, Rule, Symbol, Terminal
from skeleta.grammar.transform.rename import rename_rule


class EditCapability(Flag):
    """The kinds of change that a notation's editor can write."""

    NONE = 0
    RENAME = auto()
    DELETE_RULE = auto()
    ADD_RULE = auto()
    REPLACE_RULE = auto()
    SET_WEIGHT = auto()
    SET_START = auto()
    COMMENT = auto()
    FORMAT = auto()
    ALL = RENAME | DELETE_RULE | ADD_RULE | REPLACE_RULE | SET_WEIGHT | SET_START | COMMENT | FORMAT


@dataclass(frozen=True)
class GrammarEdit:
    """A change to the rules, names or start symbol. Every `Rule` in it uses the final names.

    Attributes:
        replace: For a rule index, the rules that replace that rule. An empty sequence deletes it.
        rename: New symbols for old ones, in all other rules, the start symbol and the directives.
        append: New rules. Each is written below the last rule of its nonterminal, or else below
            the last rule of the grammar.
        start: The start symbol to declare.
        successors: For a rule index, the rules that inherit its `accept` and `ignore` directives.
            An entry is needed only where these differ from `replace`, as for a rule that moves.
        updates_example_counts: Whether to update the tree counts that example lines expect. Set it
            for an edit that preserves the sentences and changes their trees.
    """

    replace: Mapping[int, Sequence[Rule]] = field(default_factory=dict)
    rename: Mapping[str, str] | Mapping[Symbol, Symbol] = field(default_factory=dict)
    append: Sequence[Rule] = ()
    start: str | None = None
    successors: Mapping[int, Sequence[Rule]] = field(default_factory=dict)
    updates_example_counts: bool = False

    @property
    def required_capabilities(self) -> EditCapability:
        """The capabilities that an editor needs to write this edit."""
        new_rules = chain(self.append, *self.replace.values())
        requirements = {
            EditCapability.RENAME: bool(self.rename),
            EditCapability.DELETE_RULE: not all(self.replace.values()),
            EditCapability.ADD_RULE: bool(self.append),
            EditCapability.REPLACE_RULE: any(self.replace.values()),
            EditCapability.SET_WEIGHT: any(rule.weight is not None for rule in new_rules),
            EditCapability.SET_START: self.start is not None,
        }
        capabilities = EditCapability.NONE
        for capability, is_required in requirements.items():
            if is_required:
                capabilities |= capability
        return capabilities

    def rename_symbol[S: Symbol](self, symbol: S) -> S:
        """Return the name of `symbol` after the edit, for an edit that preserves its kind."""
        return cast(Mapping[S, S], self.rename).get(symbol, symbol)

    def rename_rule(self, rule: Rule) -> Rule:
        """Return `rule` with `rename` applied, or the same object if no symbol in it changes."""
        return rename_rule(rule, self.rename)

    def compute_replacements(self, grammar: Grammar) -> list[tuple[Rule, ...]]:
        """Return, for each rule of `grammar`, the rules that replace it."""
        rules = map(self.rename_rule, grammar.rules) if self.rename else grammar.rules
        replacements: list[tuple[Rule, ...]] = [(rule,) for rule in rules]
        for rule_index, new_rules in self.replace.items():
            replacements[rule_index] = tuple(new_rules)
        return replacements

    def apply_to(self, grammar: Grammar) -> Grammar:
        """Return the edited grammar, with the rules of `append` at the end."""
        rules = (*chain.from_iterable(self.compute_replacements(grammar)), *self.append)
        return Grammar(self.start or self.rename_symbol(grammar.start), rules)


def build_placeholder_rule(grammar: Grammar, name: str, word: str = "TODO") -> Rule:
    """Return a rule for the undefined `name` of `grammar`, which the author is to complete."""
    return Rule(name, (Terminal(word),), Fraction(1) if grammar.is_weighted else None)
