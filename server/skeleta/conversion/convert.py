"""Export to a notation, with a note for each change and each guess that it involves."""

from collections.abc import Iterator
from fractions import Fraction

from skeleta.budget import Budget
from skeleta.conversion.translation import (
    TARGET_NOTATIONS,
    WORD_NOTATION,
    ConversionResult,
    translate_document,
)
from skeleta.diagnostics import Diagnostic
from skeleta.errors import SkeletaError
from skeleta.grammar import Grammar
from skeleta.grammar.analysis.reachability import find_useful_rules
from skeleta.grammar.edit import GrammarEdit
from skeleta.grammar.probability.weights import find_unnormalized_nonterminals, normalize_weights
from skeleta.grammar.transform.cnf import convert_to_cnf
from skeleta.grammar.transform.helper_expansion import expand_helpers
from skeleta.syntax import Document, collect_export_warnings, export_document, write
from skeleta.text.messages import format_count, format_symbol_list
lazy from skeleta.editing import apply_grammar_edit

_SUSPICIOUS_COMMENT_CODE = "suspicious-comment"
_SUSPICIOUS_TERMINAL_CODE = "suspicious-terminal"


def convert_grammar(
    document: Document,
    notation: str,
    budget: Budget,
    *,
    keep_weights: bool = False,
    removes_left_recursion: bool = False,
) -> ConversionResult:
    """Convert `document` to `notation`, line by line if both are NLTK's and the rules stay.

    Raises:
        SkeletaError: `notation` is no target or cannot express the grammar, or `document` has a
            syntax error or a warning about its reading.
        OutOfBudgetError: `budget` expired.
    """
    if notation not in TARGET_NOTATIONS:
        targets = format_symbol_list(TARGET_NOTATIONS, "or")
        raise SkeletaError(f"cannot convert to `{notation}`: use {targets}")
    if notation == document.notation.name == WORD_NOTATION and not removes_left_recursion:
        if document.info.start:
            document = apply_grammar_edit(
                document, GrammarEdit(start=document.grammar.start)
            ).document
        return convert_document(document, keep_weights=keep_weights)
    document.require_no_syntax_errors()
    is_unchanged = not (removes_left_recursion or document.info.start)
    if notation == document.notation.name == "lark" and is_unchanged:
        # Without a `start` argument, Lark requires a rule that is named `start`.
        text, start = document.region.text, document.grammar.start
        if start == "start" or not document.grammar.rules:
            return ConversionResult(text, [])
        if "start" not in document.grammar.nonterminals:
            return ConversionResult(f"start: {start}\n{text}", [])
    _reject_diagnostics(document, _SUSPICIOUS_COMMENT_CODE)
    _reject_diagnostics(document, _SUSPICIOUS_TERMINAL_CODE)
    return translate_document(
        document, notation, budget, removes_left_recursion=removes_left_recursion
    )


def convert_document(document: Document, *, keep_weights: bool) -> ConversionResult:
    """Convert `document` to NLTK's notation, with its comments.

    A symbol with a `suspicious-terminal` diagnostic remains unquoted.

    Args:
        document: The grammar to convert.
        keep_weights: Retain weights that NLTK refuses. Otherwise they are normalized, or moved to
            comments if some rule has none.

    Raises:
        SkeletaError: `document` has a syntax error or a `suspicious-comment` diagnostic.
    """
    document.grammar.require_context_free("conversion")
    _reject_diagnostics(document, _SUSPICIOUS_COMMENT_CODE)
    grammar = document.grammar
    if _is_partially_weighted(grammar):
        text, notes = _convert_partial_weights(document, keep_weights=keep_weights)
    else:
        new_weights = {} if keep_weights else _normalize_refused_weights(grammar)
        text = export_document(document, new_weights)
        notes = _describe_weight_changes(grammar, new_weights)
    notes += document.assumptions
    if symbols := _list_suspicious_terminals(document):
        notes.append(
            f"did not quote {format_symbol_list(symbols)}, which may be misspelled or undefined:"
            " add rules, or add quotes by hand"
        )
    return ConversionResult(text, notes)


def export_chomsky_normal_form(source: Document | Grammar, budget: Budget) -> ConversionResult:
    """Write the Chomsky normal form of `source` in NLTK's notation, without comments.

    Raises:
        SkeletaError: `source` has a `suspicious-comment` or `suspicious-terminal` diagnostic.
        OutOfBudgetError: `budget` expired.
    """
    assumptions: tuple[str, ...] = ()
    if isinstance(source, Document):
        _reject_diagnostics(source, _SUSPICIOUS_COMMENT_CODE)
        _reject_diagnostics(source, _SUSPICIOUS_TERMINAL_CODE)
        grammar, assumptions = source.grammar, source.assumptions
    else:
        grammar = source
    if grammar.helpers:
        grammar = expand_helpers(grammar)
    normal_form = convert_to_cnf(grammar, budget)
    notes = collect_export_warnings(normal_form)
    if useless_count := len(grammar.rules) - len(find_useful_rules(grammar, [grammar.start])):
        notes.append(f"omitted {format_count(useless_count, 'rule')} that no sentence uses")
    if _is_partially_weighted(grammar):
        notes.append("omitted the weights, because some rules have none")
    return ConversionResult(write(normal_form), [*notes, *assumptions])


def _iter_unsuppressed_diagnostics(document: Document, code: str) -> Iterator[Diagnostic]:
    for diagnostic in document.get_diagnostics(code):
        if not document.is_suppressed(code, diagnostic.span):
            yield diagnostic


def _reject_diagnostics(document: Document, code: str) -> None:
    """Raise an error if conversion would make the guess that `code` reports permanent."""
    if diagnostic := next(_iter_unsuppressed_diagnostics(document, code), None):
        raise SkeletaError(
            f"cannot convert the grammar until `{code}` on line {diagnostic.span.line + 1} is fixed"
            f" or suppressed: {diagnostic.message}"
        )


def _list_suspicious_terminals(document: Document) -> list[str]:
    diagnostics = _iter_unsuppressed_diagnostics(document, _SUSPICIOUS_TERMINAL_CODE)
    spans = (diagnostic.span for diagnostic in diagnostics)
    return [document.lines[span.line][span.column : span.end_column] for span in spans]


def _is_partially_weighted(grammar: Grammar) -> bool:
    return not grammar.is_weighted and any(rule.weight is not None for rule in grammar.rules)


def _convert_partial_weights(document: Document, *, keep_weights: bool) -> ConversionResult:
    grammar = document.grammar
    notes = collect_export_warnings(grammar.strip_weights())
    if keep_weights:
        notes.append("NLTK will refuse the result until every rule has a weight")
        return ConversionResult(export_document(document), notes)
    notes.append("moved the weights into comments, because some rules have none")
    indices = [index for index, rule in enumerate(grammar.rules) if rule.weight is not None]
    return ConversionResult(export_document(document, dict.fromkeys(indices)), notes)


def _normalize_refused_weights(grammar: Grammar) -> dict[int, Fraction]:
    """Return normalized weights, by rule index, for the nonterminals that NLTK would refuse."""
    new_weights: dict[int, Fraction] = {}
    for name in find_unnormalized_nonterminals(grammar):
        indices = grammar.rule_indices_by_lhs[name]
        weights = [grammar.rules[index].weight or Fraction(0) for index in indices]
        if any(weights):
            new_weights.update(zip(indices, normalize_weights(weights), strict=True))
    return new_weights


def _describe_weight_changes(grammar: Grammar, new_weights: dict[int, Fraction]) -> list[str]:
    rules = [
        rule._replace(weight=new_weights.get(index, rule.weight))
        for index, rule in enumerate(grammar.rules)
    ]
    notes = collect_export_warnings(Grammar(grammar.start, tuple(rules)))
    if names := dict.fromkeys(rules[index].lhs for index in new_weights):
        scaling_note = (
            f"scaled the weights of {format_symbol_list(names)} to sum to 1, as NLTK requires. This"
            " changes probabilities: `--keep-weights` retains the weights as written"
        )
        return [scaling_note, *notes]
    return notes
