"""Find the rules and the source spans that a diagnostic refers to."""

from collections.abc import Iterable, Iterator, Set

from skeleta.diagnostics import RelatedInformation
from skeleta.grammar import Grammar
from skeleta.grammar.analysis.dependencies import compute_referenced_nonterminals
from skeleta.lint.quoting import quote_symbol
from skeleta.syntax import Document
from skeleta.text.span import Span


def get_definition_span(document: Document, name: str) -> Span:
    """Return the span of the left-hand side of the first rule of `name`."""
    return document.get_rule_origin(document.grammar.rule_indices_by_lhs[name][0]).lhs


def get_rule_span(document: Document, rule_index: int) -> Span:
    """Return the span of the right-hand side of a rule, including its weight."""
    return document.get_rule_origin(rule_index).body


def get_line_number(document: Document, rule_index: int) -> int:
    """Return the line on which the right-hand side of a rule starts, counted from 1."""
    return get_rule_span(document, rule_index).line + 1


def iter_definition_links(
    document: Document, names: Iterable[str], predicate: str
) -> Iterator[RelatedInformation]:
    """Yield a link to each of `names`, whose message is the name followed by `predicate`."""
    for name in names:
        message = f"{quote_symbol(document, name)} {predicate}"
        yield RelatedInformation(get_definition_span(document, name), message)


def sort_by_definition(grammar: Grammar, groups: Iterable[Iterable[str]]) -> list[list[str]]:
    """Sort each group of nonterminals, and then the groups, by the index of their first rule."""

    def get_first_rule_index(name: str) -> int:
        return grammar.rule_indices_by_lhs[name][0]

    sorted_groups = [sorted(group, key=get_first_rule_index) for group in groups]
    return sorted(sorted_groups, key=lambda group: get_first_rule_index(group[0]))


def find_rules_using(grammar: Grammar, names: Set[str]) -> list[int]:
    """Return the sorted indices of the rules whose right-hand side contains any of `names`."""
    rule_indices = []
    for lhs, referenced_names in compute_referenced_nonterminals(grammar).items():
        if not referenced_names.isdisjoint(names):
            rule_indices += [
                index
                for index in grammar.rule_indices_by_lhs[lhs]
                if not names.isdisjoint(grammar.rules[index].rhs)
            ]
    return sorted(rule_indices)
