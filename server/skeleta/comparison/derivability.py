"""Inclusion by derivation: if grammar B derives each rule of grammar A, it has every sentence of A.

B derives a rule X -> α if X ⇒* α in B, with each nonterminal read as its *counterpart*: one with
the same skeletons, or else one with the same name. A nonterminal without a counterpart is first
replaced by its alternatives. This proves that inlining, extracting and deleting a redundant rule
preserve the language.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

from skeleta.automata.equivalence.union import build_union_grammar
from skeleta.budget import Budget
from skeleta.errors import LimitError, OutOfBudgetError
from skeleta.grammar import Grammar, Rule, Symbol, Terminal
from skeleta.grammar.analysis.dependencies import index_alternatives, index_symbol_uses
from skeleta.grammar.analysis.fixpoints import compute_productive
from skeleta.grammar.analysis.reachability import compute_reachable
from skeleta.grammar.graph import find_reachable
from skeleta.parsing import parse

_PARSING_BUDGET_SHARE = 0.3

_MAX_EXPANSIONS = 200
"""The number of sentential forms that one rule may be expanded to."""

_MAX_MARKED_RULE_LENGTH = 30
"""A longer rule is treated as unproved, because a marked copy for each position is quadratic."""


def build_candidate_grammars(
    first: Grammar, second: Grammar, budget: Budget
) -> tuple[Grammar, Grammar]:
    """Return, for each grammar, a grammar of those of its sentences that the other may lack.

    These are the sentences that use an *unproved* rule: one that the other grammar was not shown,
    within `budget`, to derive. A result has no rules if there is no such sentence.
    """
    union, name_maps = build_union_grammar(first, second, budget)
    checker = _DerivationChecker(union, budget.allocate_share(_PARSING_BUDGET_SHARE))
    starts = name_maps[0][first.start], name_maps[1][second.start]

    def build_candidate_grammar(index: int) -> Grammar:
        names, other_names = name_maps[index], name_maps[1 - index]
        counterparts = {names[name]: other_names[name] for name in names if name in other_names}
        counterparts |= {name: name for name in other_names.values()}
        counterparts[starts[index]] = starts[1 - index]
        reachable = compute_reachable(union, [starts[index]])
        rules = tuple(rule for rule in union.rules if rule.lhs in reachable)
        unproved_rules = {
            rule
            for rule in rules
            if rule.lhs in counterparts and not checker.is_derivable(rule, counterparts)
        }
        return _restrict_to_rule_uses(Grammar(starts[index], rules), unproved_rules)

    return build_candidate_grammar(0), build_candidate_grammar(1)


class _DerivationChecker:
    """Parses sentential forms, in a grammar where each nonterminal also derives its own name."""

    def __init__(self, grammar: Grammar, budget: Budget) -> None:
        self._grammar = grammar
        self._budget = budget
        self._productions = {(rule.lhs, rule.rhs) for rule in grammar.rules}

    @cached_property
    def _sentential_grammar(self) -> Grammar:
        name_rules = (Rule(name, (Terminal(name),)) for name in self._grammar.nonterminals)
        return Grammar(self._grammar.start, (*self._grammar.rules, *name_rules))

    def is_derivable(self, rule: Rule, counterparts: Mapping[str, str]) -> bool:
        """Return whether the counterpart of `rule.lhs` derives every expansion of `rule.rhs`."""
        lhs = counterparts[rule.lhs]
        pending_forms = [rule.rhs]
        for _ in range(_MAX_EXPANSIONS):
            form = pending_forms.pop()
            mapped_form = [
                symbol if isinstance(symbol, Terminal) else counterparts.get(symbol)
                for symbol in form
            ]
            if None in mapped_form:
                position = mapped_form.index(None)
                alternatives = index_alternatives(self._grammar)[str(form[position])]
                if len(pending_forms) + len(alternatives) > _MAX_EXPANSIONS:
                    return False
                prefix, suffix = form[:position], form[position + 1 :]
                pending_forms += [(*prefix, *rhs, *suffix) for rhs in alternatives]
            elif not self._derives_form(
                lhs, [symbol for symbol in mapped_form if symbol is not None]
            ):
                return False
            if not pending_forms:
                return True
        return False

    def _derives_form(self, lhs: str, form: Sequence[Symbol]) -> bool:
        if (lhs, tuple(form)) in self._productions:
            return True
        words = [symbol.word if isinstance(symbol, Terminal) else symbol for symbol in form]
        try:
            self._budget.raise_if_expired()
            return parse(self._sentential_grammar, words, lhs, self._budget).accepted
        except OutOfBudgetError, LimitError:
            return False


def _restrict_to_rule_uses(grammar: Grammar, required_rules: Collection[Rule]) -> Grammar:
    """Return a grammar of the sentences with a parse tree that uses one of `required_rules`.

    The marked nonterminal `*X` derives those trees of `X` that use such a rule.
    """
    parents = {
        symbol: [grammar.rules[index].lhs for index in indices]
        for symbol, indices in index_symbol_uses(grammar).items()
    }
    ancestors = find_reachable({rule.lhs for rule in required_rules}, parents)
    marked_rules = []
    for rule in grammar.rules:
        marked_lhs, rhs = f"*{rule.lhs}", rule.rhs
        positions = [position for position, symbol in enumerate(rhs) if symbol in ancestors]
        if rule in required_rules or (positions and len(rhs) > _MAX_MARKED_RULE_LENGTH):
            marked_rules.append(Rule(marked_lhs, rhs))
            continue
        for position in positions:
            marked_rhs = (*rhs[:position], f"*{rhs[position]}", *rhs[position + 1 :])
            marked_rules.append(Rule(marked_lhs, marked_rhs))
    restricted = Grammar(f"*{grammar.start}", (*marked_rules, *grammar.rules))
    if restricted.start not in compute_productive(restricted):
        return Grammar(restricted.start, ())
    return restricted
