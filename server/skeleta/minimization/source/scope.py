"""The scope of a minimization, as a document's directives, semantics and editor restrict it."""

from collections.abc import Sequence
from typing import NamedTuple

from skeleta.errors import SkeletaError
from skeleta.grammar import Grammar, Symbol
from skeleta.grammar.edit import EditCapability
from skeleta.grammar.helpers import HelperKind, is_helper
from skeleta.grammar.transform.trim import remove_rules
from skeleta.minimization.result import MinimizationOptions
from skeleta.minimization.scope import Scope, compute_scope, find_unused_rules
from skeleta.syntax import KEEP_CODE, Document


class DocumentScope(NamedTuple):
    """A `Scope`, and the reasons for it. All indices are those of the document's rules.

    Attributes:
        grammar: The grammar of the document, without weights if `drops_weights`.
        dropped_indices: The unused rules that the caller asked to delete.
        suppressed_indices: The rules to which an `ignore` directive applies.
        protected_indices: The rules that the notation protects, such as those with actions.
    """

    scope: Scope
    grammar: Grammar
    drops_weights: bool
    dropped_indices: tuple[int, ...]
    suppressed_indices: tuple[int, ...]
    protected_indices: tuple[int, ...]


def compute_document_scope(document: Document, options: MinimizationOptions) -> DocumentScope:
    """Fix the symbols of suppressed and protected rules, and those with incomplete weights.

    Raises:
        SkeletaError: A name in `options.keep` is not a defined nonterminal.
    """
    grammar, suppression_code = document.grammar, options.suppression_code
    drops_weights = options.ignore_probabilities and any(
        rule.weight is not None for rule in grammar.rules
    )
    if drops_weights:
        grammar = grammar.strip_weights()
    suppressed = document.find_suppressed_rules(suppression_code) if suppression_code else []
    protected = _find_protected_rules(document)
    kept_names = _collect_kept_names(document, options)
    dropped = []
    if options.drop_unused:
        dropped = find_deletable_rules(document, grammar, [*document.roots, *options.keep])

    fixed_symbols: set[Symbol] = set()
    for index in (*suppressed, *protected):
        rule = grammar.rules[index]
        fixed_symbols.update([rule.lhs, *rule.rhs])
    if not grammar.is_weighted:
        # No weight is used while any is missing, so a pass would not preserve those that exist.
        fixed_symbols.update(rule.lhs for rule in grammar.rules if rule.weight is not None)
    if EditCapability.DELETE_RULE not in document.capabilities:
        # Every change deletes a rule, even the removal of duplicates from the initial state.
        fixed_symbols.update(grammar.nonterminals)

    scope = compute_scope(
        remove_rules(grammar, dropped),
        document.roots,
        fixed_symbols,
        kept_names,
        _collect_node_kinds(document),
    )
    return DocumentScope(
        scope, grammar, drops_weights, tuple(dropped), tuple(suppressed), tuple(protected)
    )


def _collect_kept_names(document: Document, options: MinimizationOptions) -> set[str]:
    grammar = document.grammar
    for name in options.keep:
        if name not in grammar.rule_indices_by_lhs:
            raise SkeletaError(f"cannot keep `{name}`: the grammar defines no such nonterminal")
    indices = document.find_suppressed_rules(KEEP_CODE) if options.suppression_code else []
    return {*options.keep, *(grammar.rules[index].lhs for index in indices)}


def _collect_node_kinds(document: Document) -> dict[str, str]:
    get_node_kind = document.semantics.get_node_kind
    return {name: kind for name in document.grammar.nonterminals if (kind := get_node_kind(name))}


def find_deletable_rules(document: Document, grammar: Grammar, roots: Sequence[str]) -> list[int]:
    """Return the unused rules of `grammar`, except those that the protected rules require."""

    rules = document.grammar.rules
    protected_names = {rules[index].lhs for index in _find_protected_rules(document)}
    unused_indices = find_unused_rules(grammar, [*roots, *protected_names])
    return [index for index in unused_indices if grammar.rules[index].lhs not in protected_names]


def _find_protected_rules(document: Document) -> list[int]:
    """The rules of a repetition are not written, but follow each rename in its operand."""
    return [
        index
        for index, rule in enumerate(document.grammar.rules)
        if document.semantics.is_protected(index) and not is_helper(rule.lhs, HelperKind.REPETITION)
    ]


def get_pass_capabilities(document: Document) -> EditCapability:
    """Return the edits that passes may rely on.

    No rule can move into or out of an expression, or a nonterminal that has a node kind.
    """
    if document.grammar.helpers or _collect_node_kinds(document):
        return document.capabilities & ~EditCapability.ADD_RULE
    return document.capabilities
