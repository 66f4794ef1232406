"""The `left-recursion` diagnostics, and their fix."""

from collections.abc import Iterator, Sequence

from skeleta.budget import CHECK_BUDGET_SECONDS, Budget
from skeleta.diagnostics import Diagnostic, Fix, RelatedInformation
from skeleta.grammar import Grammar, Rule
from skeleta.grammar.analysis.fixpoints import compute_productive_with_undefined
from skeleta.grammar.analysis.helper_structure import find_repeated_item, get_rhs_list
from skeleta.grammar.analysis.left_recursion import (
    build_left_corner_graph,
    find_left_recursive_components,
)
from skeleta.grammar.edit import GrammarEdit
from skeleta.grammar.graph import find_shortest_cycle
from skeleta.grammar.helpers import HelperKind, HelperName, is_helper
from skeleta.syntax.ebnf import ast
from skeleta.syntax.ebnf.parsed_grammar import EbnfParsedGrammar
from skeleta.syntax.notations.gbnf.rules import LEFT_RECURSION
from skeleta.text.edit import Edit
from skeleta.text.messages import format_symbol_list
from skeleta.text.span import Span
lazy from skeleta.grammar.transform.left_recursion_removal import remove_left_recursion
lazy from skeleta.syntax.ebnf.writer import ExpressionFormatter
lazy from skeleta.syntax.notations.gbnf.exporter import GbnfExporter

_MAX_RELATED_RULES = 10


def iter_left_recursion_errors(parsed: EbnfParsedGrammar) -> Iterator[Diagnostic]:
    grammar = parsed.grammar
    components = find_left_recursive_components(grammar)
    findings = [_describe_cycle(parsed, component) for component in components]
    findings += _iter_nullable_loops(parsed)
    if not findings:
        return
    is_complete = not (parsed.tree.errors or parsed.lowering.errors)
    is_productive = compute_productive_with_undefined(grammar).issuperset(grammar.nonterminals)
    title = f"Remove {'the' if len(findings) == 1 else 'all'} left recursion (same sentences)"
    fixes = (Fix(title, _build_removal_edits),) if is_complete and is_productive else ()
    for message, span, related in findings:
        yield Diagnostic(
            LEFT_RECURSION.code, LEFT_RECURSION.severity, message, span, related, fixes
        )


type _Finding = tuple[str, Span, tuple[RelatedInformation, ...]]


def _describe_cycle(parsed: EbnfParsedGrammar, component: Sequence[str]) -> _Finding:
    """Describe a shortest cycle of left corners through the first nonterminal of `component`."""
    graph = build_left_corner_graph(parsed.grammar)
    members = frozenset(component)
    subgraph = {name: [item for item in graph[name] if item in members] for name in component}
    cycle = find_shortest_cycle(component[0], subgraph)
    prefix, related = [], []
    for source, target in zip(cycle, [*cycle[1:], cycle[0]], strict=True):
        rhs = parsed.grammar.rules[graph[source][target]].rhs
        prefix += [symbol for symbol in rhs[: rhs.index(target)] if symbol != source]
        if not is_helper(source):
            origin = parsed.source_map.get_rule_origins(graph[source][target])[0]
            message = f"`{source}` can start with `{target}`"
            related.append(RelatedInformation(origin.symbols[rhs.index(target)], message))
    name, *other_names = [name for name in cycle if not is_helper(name)]
    message = f"`{name}` can start with itself"
    if other_names:
        message += f", through {format_symbol_list(other_names)}"
    if prefix:
        message += f", because {format_symbol_list(dict.fromkeys(prefix))} can be empty"
    message += ": llama.cpp does not support left recursion"
    return message, related[0].span, tuple(related[1:_MAX_RELATED_RULES])


def _iter_nullable_loops(parsed: EbnfParsedGrammar) -> Iterator[_Finding]:
    """Yield the unbounded repetitions whose item llama.cpp recognizes as nullable.

    It expands `X*` to `H ::= X H | ""`, and takes only an empty alternative to mean nullable.
    """
    grammar = parsed.grammar
    for name in grammar.helpers:
        if not isinstance(name, HelperName) or name.bounds[1] is not None:
            continue
        item = find_repeated_item(name, get_rhs_list(grammar, name))
        if not (isinstance(item, str) and _has_empty_alternative(grammar, item)):
            continue
        message = (
            f"`{item}` can be empty, so llama.cpp takes its repetition for left recursion:"
            " repeat an item that matches at least one character"
        )
        for use in parsed.lowering.uses[name]:
            if not _is_parenthesized_repetition(use.expression):
                yield message, use.expression.span, ()


def _has_empty_alternative(grammar: Grammar, name: str) -> bool:
    return name in grammar.rule_indices_by_lhs and () in get_rhs_list(grammar, name)


def _is_parenthesized_repetition(expression: ast.Expression) -> bool:
    """Match `(X?)*`, whose group is a rule without an empty alternative for llama.cpp."""
    match expression:
        case ast.Repeat(ast.Group([ast.Alternative([_])])):
            return True
    return False


def _build_removal_edits(parsed: EbnfParsedGrammar) -> list[Edit]:
    """Return edits that rewrite only the definitions that change."""
    old = parsed.grammar
    new = remove_left_recursion(old, Budget(CHECK_BUDGET_SECONDS), separator="-")
    formatter = ExpressionFormatter(new, GbnfExporter(), {}, frozenset(old.helpers))
    old_formatter = ExpressionFormatter(old, GbnfExporter(), {}, frozenset(old.helpers))
    replace: dict[int, list[Rule]] = {}
    new_definitions = dict(formatter.new_definitions)
    for name in new.nonterminals:
        if is_helper(name):
            continue
        alternatives = formatter.format_alternatives(name)
        if name not in old.rule_indices_by_lhs:
            new_definitions[name] = alternatives
        elif alternatives != old_formatter.format_alternatives(name):
            first_index, *other_indices = old.rule_indices_by_lhs[name]
            replace[first_index] = _make_verbatim_rules(name, alternatives)
            replace |= {index: [] for index in other_indices}
    last = parsed.lowering.definitions[-1]
    last_span = last.alternatives[-1].span
    if new_definitions and last_span.start == last_span.end:
        # A rule that ends with `|` or `::=` would continue into the new definitions.
        index = len(parsed.lowering.definitions) - 1
        replace.setdefault(index, _make_verbatim_rules(last.name, [GbnfExporter.empty_rhs]))
    append = [
        rule
        for name, texts in new_definitions.items()
        for rule in _make_verbatim_rules(name, texts)
    ]
    return next(parsed.editor.iter_candidate_edits(GrammarEdit(replace, append=append)))


def _make_verbatim_rules(name: str, alternatives: Sequence[str]) -> list[Rule]:
    """Return rules that the editor writes as the texts `alternatives`."""
    return [Rule(name, (HelperName(text, HelperKind.GROUP),)) for text in alternatives]
