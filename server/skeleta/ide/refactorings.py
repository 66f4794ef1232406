"""The refactorings that apply to a cursor or a selection. Their edits are computed on demand."""

from collections.abc import Iterator
from enum import StrEnum
from functools import partial
from typing import NamedTuple

from skeleta.diagnostics import Fix
from skeleta.editing import can_apply_fix, mark_removed_names
from skeleta.grammar.analysis.helper_structure import find_named_users
from skeleta.grammar.edit import EditCapability
from skeleta.grammar.probability.weights import is_normalized
from skeleta.refactor.extract import (
    RuleSelection,
    SymbolSelection,
    build_extract_edit,
    find_matching_sequences,
    find_selection,
)
from skeleta.refactor.inline import build_inline_edit, count_expanded_rules, find_nonterminal_uses
from skeleta.refactor.normalize_weights import build_normalize_edit, format_normalize_title
from skeleta.syntax import Document
from skeleta.text.messages import format_count
from skeleta.text.span import Span

_MAX_EXPANDED_RULES = 10_000
_MAX_TITLE_SYMBOLS = 5
_RULE_EDITS = EditCapability.ADD_RULE | EditCapability.REPLACE_RULE | EditCapability.DELETE_RULE


class RefactoringKind(StrEnum):
    INLINE = "inline"
    EXTRACT = "extract"
    REWRITE = "rewrite"


class Refactoring(NamedTuple):
    """A refactoring. The title of `fix` states how it changes parse trees."""

    kind: RefactoringKind
    fix: Fix


def find_refactorings(document: Document, span: Span) -> list[Refactoring]:
    """Return the refactorings for `span`. A document with a syntax error has none."""
    if document.errors:
        return []
    fixes_by_kind = {
        RefactoringKind.INLINE: _iter_inline_fixes(document, span),
        RefactoringKind.EXTRACT: _iter_extract_fixes(document, span),
        RefactoringKind.REWRITE: _iter_normalize_fixes(document, span),
    }
    return [
        Refactoring(kind, mark_removed_names(document, fix))
        for kind, fixes in fixes_by_kind.items()
        for fix in fixes
        if can_apply_fix(document, fix)
    ]


def _iter_inline_fixes(document: Document, span: Span) -> Iterator[Fix]:
    grammar = document.grammar
    occurrence = document.find_occurrence_at(span.start)
    if occurrence is None or occurrence.rule_index is None:
        return
    name = occurrence.symbol
    if not isinstance(name, str) or name not in grammar.rule_indices_by_lhs:
        return
    if not occurrence.span.contains_position(span.end):
        return
    display_name = document.printer.format_symbol(name)
    effect = _format_effect(document, "trees lose a node")
    all_uses = find_nonterminal_uses(grammar, name)
    use_count = sum(map(len, all_uses.values()))
    is_recursive = not all_uses.keys().isdisjoint(grammar.rule_indices_by_lhs[name])
    rule_indices = [*all_uses, *grammar.rule_indices_by_lhs[name]]
    if any(map(document.semantics.is_protected, rule_indices)):
        return
    is_recursive = is_recursive or name in find_named_users(grammar, name)
    can_inline_all = use_count > 0 and not is_recursive
    if can_inline_all and count_expanded_rules(grammar, name, all_uses) <= _MAX_EXPANDED_RULES:
        scope = f" in {format_count(use_count, 'place')}" if use_count > 1 else ""
        change = partial(build_inline_edit, name=name)
        yield Fix(f"Inline `{display_name}`{scope} {effect}", change, requires=_RULE_EDITS)
    symbol_spans = document.get_rule_origin(occurrence.rule_index).symbols
    if occurrence.span in symbol_spans and (use_count > 1 or is_recursive):
        rhs_index = symbol_spans.index(occurrence.span)
        single_use = {occurrence.rule_index: [rhs_index]}
        if count_expanded_rules(grammar, name, single_use) <= _MAX_EXPANDED_RULES:
            change = partial(build_inline_edit, name=name, uses=single_use)
            yield Fix(f"Inline this use of `{display_name}` {effect}", change, requires=_RULE_EDITS)


def _iter_extract_fixes(document: Document, span: Span) -> Iterator[Fix]:
    effect = _format_effect(document, "trees gain a node")

    def build_fix(description: str, *, everywhere: bool = False) -> Fix:
        title = f"Extract {description} into a new nonterminal {effect}"
        change = partial(build_extract_edit, span=span, everywhere=everywhere)
        return Fix(title, change, requires=_RULE_EDITS)

    is_protected = document.semantics.is_protected
    match find_selection(document, span):
        case SymbolSelection(index, _, symbols) as selection if not is_protected(index):
            description = "these symbols"
            if len(symbols) <= _MAX_TITLE_SYMBOLS:
                description = f"`{document.printer.format_rhs(symbols)}`"
            yield build_fix(description)
            matches = find_matching_sequences(document.grammar, selection)
            match_count = sum(map(len, matches.values()))
            if match_count > 1 and not any(map(is_protected, matches)):
                scope = format_count(match_count, "place")
                yield build_fix(f"{description} in {scope}", everywhere=True)
        case RuleSelection(rule_indices) if not any(map(is_protected, rule_indices)):
            yield build_fix(f"these {format_count(len(rule_indices), 'alternative')}")


def _iter_normalize_fixes(document: Document, span: Span) -> Iterator[Fix]:
    grammar = document.grammar
    rules = (grammar.rules[index] for index in document.find_rules_in(span))
    weighted_names = dict.fromkeys(rule.lhs for rule in rules if rule.weight is not None)
    names = [name for name in weighted_names if not is_normalized(grammar, name)]
    if not names:
        return
    if len(names) == 1:
        description = f"`{document.printer.format_symbol(names[0])}`"
    else:
        description = format_count(len(names), "nonterminal")
    change = partial(build_normalize_edit, names=names)
    yield Fix(format_normalize_title(description), change, requires=EditCapability.SET_WEIGHT)


def _format_effect(document: Document, effect_on_trees: str) -> str:
    preserved = "sentences and probabilities" if document.grammar.is_weighted else "sentences"
    return f"(same {preserved}; {effect_on_trees})"
