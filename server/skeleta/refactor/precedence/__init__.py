"""Rewrite rules such as `E -> E '+' E` into precedence levels. Sentences stay and trees change.

`operators` classifies the rules, with the levels in `conventions` and the token names in
`spellings`. `stratification` builds one nonterminal for each level.
"""

from collections.abc import Sequence
from functools import partial
from itertools import filterfalse

from skeleta.diagnostics import Fix
from skeleta.grammar import Rhs
from skeleta.grammar.edit import EditCapability
from skeleta.grammar.helpers import is_helper
from skeleta.refactor.precedence.conventions import Associativity, Fixity
from skeleta.refactor.precedence.operators import OperatorLevel, classify_operators
from skeleta.refactor.precedence.spellings import find_operator_spellings
from skeleta.refactor.precedence.stratification import build_precedence_edit
from skeleta.syntax import Document
from skeleta.text.messages import elide_middle

__all__ = ["Associativity", "build_precedence_edit", "build_precedence_fixes"]

_MAX_TITLE_LEVELS = 16
_MAX_TITLE_OPERATORS = 6


def build_precedence_fixes(document: Document, name: str) -> list[Fix]:
    """Return the fixes that rewrite `name`, each with the resulting order in its title.

    There is none if `name` lacks an infix rule or an operand, if a terminal mixes levels, or if a
    rule to replace is protected. There is one if every operator has a conventional associativity,
    and otherwise one for each associativity of the other operators.
    """
    grammar = document.grammar
    family = classify_operators(grammar, name, find_operator_spellings(document))
    if not family.is_complete or family.mixed_words:
        return []
    replaced_names = [name, *filterfalse(is_helper, family.expanded_names)]
    rule_indices = (index for lhs in replaced_names for index in grammar.rule_indices_by_lhs[lhs])
    if any(map(document.semantics.is_protected, rule_indices)):
        return []
    has_choice = any(
        level.fixity is Fixity.INFIX and level.associativity is None for level in family.levels
    )
    associativities: Sequence[Associativity] = ("left", "right") if has_choice else ("left",)
    changes = "trees and probabilities change" if grammar.is_weighted else "trees change"
    requires = EditCapability.REPLACE_RULE | EditCapability.DELETE_RULE | EditCapability.ADD_RULE
    fixes = []
    for associativity in associativities:
        levels = [_format_level(document, name, level, associativity) for level in family.levels]
        order = ", ".join(elide_middle(levels, _MAX_TITLE_LEVELS))
        title = (
            f"Rewrite `{name}` into precedence levels, from loosest to tightest: {order}"
            f" ({changes}; sentences do not)"
        )
        change = partial(build_precedence_edit, name=name, associativity=associativity)
        fixes.append(Fix(title, change, requires=requires))
    return fixes


def _format_level(
    document: Document, name: str, level: OperatorLevel, default: Associativity
) -> str:
    """Return a description such as "left-associative `'+' '-'`" or "prefix `'not'`"."""
    juxtaposition: Rhs = (name, name)
    operators = [
        document.printer.format_rhs(operator.symbols or juxtaposition)
        for operator in level.operators
    ]
    if level.fixity is Fixity.INFIX:
        kind = f"{level.associativity or default}-associative"
    else:
        kind = level.fixity.name.lower()
    has_long_operator = any(len(operator.symbols) != 1 for operator in level.operators)
    separator = " | " if has_long_operator else " "
    return f"{kind} `{separator.join(elide_middle(operators, _MAX_TITLE_OPERATORS))}`"
