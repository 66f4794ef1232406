"""The `empty-terminal` rule."""

from collections.abc import Iterable, Sequence
from functools import partial

from skeleta.diagnostics import Diagnostic, Fix, Severity
from skeleta.grammar import Rule, Terminal
from skeleta.grammar.cache import cache_per_nonterminal
from skeleta.grammar.edit import EditCapability, GrammarEdit
from skeleta.lint.quoting import quote_symbol
from skeleta.lint.rule import LazyDiagnostics, LintRule
from skeleta.syntax import Document
lazy from skeleta.syntax.parser_generator import TerminalLexer

CODE = "empty-terminal"

_DOCUMENTATION = """## What it does

Checks for the terminal `''`, which is a token and not ε.

In Lark it checks for terminals that match the empty string, or no text at all. It finds an empty
character class, `(?!)` and a misplaced anchor, and does not analyze other lookarounds.

## Why is this bad?

NLTK reads `''` as a token with no characters. No sentence contains one, so the rule never applies.
Lark cannot build a lexer with a terminal that matches the empty string.

## Example

```cfg
D -> 'the' | ''
```

## Use instead

To let `D` derive the empty string, leave the alternative blank:

```cfg
D -> 'the' |
```

## Fix safety

The fix removes the terminal. It is unsafe, because it changes the language.
"""

_EMPTY_TERMINAL = Terminal("")


def check_document(document: Document) -> Iterable[Diagnostic]:
    semantics = document.semantics
    if semantics.precision == "token_level" and isinstance(semantics, TerminalLexer):
        return [
            RULE.build_diagnostic(message, document.region.to_file_span(span))
            for message, span in semantics.iter_empty_terminals()
        ]
    grammar = document.grammar
    rule_indices = sorted(
        grammar.rule_indices_by_lhs[name][offset]
        for name, offsets in _find_rule_offsets(grammar).items()
        for offset in offsets
    )
    terminal = quote_symbol(document, _EMPTY_TERMINAL)

    def build_diagnostic(index: int) -> Diagnostic:
        rhs = grammar.rules[index].rhs
        advice = "leave the alternative blank" if len(rhs) == 1 else "remove it"
        message = f"{terminal} is an empty token and not ε, so this rule never applies: {advice}"
        fixes = [_build_fix(f"Remove {terminal}", [index])]
        if len(rule_indices) > 1:
            fixes.append(_build_fix(f"Remove every {terminal}", rule_indices))
        span = document.get_rule_origin(index).symbols[rhs.index(_EMPTY_TERMINAL)]
        return RULE.build_diagnostic(message, span, fixes=fixes)

    return LazyDiagnostics(rule_indices, build_diagnostic)


@cache_per_nonterminal
def _find_rule_offsets(rules: Sequence[Rule]) -> list[int]:
    """Return the offsets in `rules` of those that contain the empty terminal."""
    return [offset for offset, rule in enumerate(rules) if _EMPTY_TERMINAL in rule.rhs]


def _build_fix(title: str, rule_indices: Sequence[int]) -> Fix:
    change = partial(_build_removal_edit, rule_indices=rule_indices)
    return Fix(title, change, requires=EditCapability.REPLACE_RULE)


def _build_removal_edit(document: Document, rule_indices: Sequence[int]) -> GrammarEdit:
    replacements = {}
    for index in rule_indices:
        rule = document.grammar.rules[index]
        rhs = tuple(symbol for symbol in rule.rhs if symbol != _EMPTY_TERMINAL)
        replacements[index] = [rule._replace(rhs=rhs)]
    return GrammarEdit(replace=replacements)


RULE = LintRule(
    code=CODE, severity=Severity.WARNING, documentation=_DOCUMENTATION, check=check_document
)
