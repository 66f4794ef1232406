"""Determine the kind of an ambiguity from two parse trees, and describe it in grammar terms."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from skeleta.ambiguity.result import AmbiguityKind
from skeleta.grammar import Grammar, Rule, Symbol, Terminal, Tree
from skeleta.grammar.analysis.fixpoints import compute_nullable, compute_productive
from skeleta.grammar.analysis.helper_structure import find_repeated_item, get_rhs_list
from skeleta.grammar.characters import list_character_sets
from skeleta.grammar.helpers import HelperKind, is_helper
from skeleta.parsing.forest.tree_difference import (
    Attachment,
    Constituent,
    find_attachments,
    format_attachment,
    list_constituents,
)
from skeleta.parsing.printer import MessagePrinter
from skeleta.text.messages import elide_middle, format_list, format_token_span

_MAX_QUOTED_TOKENS = 13
_MAX_LISTED_ITEMS = 5


class Classification(NamedTuple):
    """The kind of an ambiguity, its description, and its two trees in a canonical order."""

    kind: AmbiguityKind
    explanation: str
    trees: tuple[Tree, Tree]


class _TreePair:
    """Two parse trees of one string that differ at their roots.

    Attributes:
        constituents: For each tree, its inner nodes in preorder.
        regrouped_rules: The branching rules that the trees apply equally often but to different
            spans. It is empty unless that is the only difference among their branching rules.
    """

    def __init__(self, grammar: Grammar, trees: tuple[Tree, Tree], printer: MessagePrinter) -> None:
        self.grammar = grammar
        self.trees = trees
        self.printer = printer
        self.tokens = trees[0].words()
        self.constituents = list_constituents(trees[0]), list_constituents(trees[1])
        self.regrouped_rules = self._find_regrouped_rules()

    def _find_regrouped_rules(self) -> list[Rule]:
        first_uses, second_uses = (
            {
                (constituent.rule_index, constituent.start, constituent.end)
                for constituent in constituents
                if len(self.get_rule(constituent).rhs) > 1
            }
            for constituents in self.constituents
        )
        first_counts = Counter(rule_index for rule_index, _, _ in first_uses - second_uses)
        second_counts = Counter(rule_index for rule_index, _, _ in second_uses - first_uses)
        if first_counts != second_counts:
            return []
        return [self.grammar.rules[rule_index] for rule_index in sorted(first_counts)]

    def get_rule(self, node: Constituent | Tree) -> Rule:
        return self.grammar.rules[node.rule_index]

    def format_rule(self, rule: Rule) -> str:
        return f"`{self.printer.format_rule(rule)}`"

    def format_label(self, label: str) -> str:
        return f"`{self.printer.format_symbol(label)}`"

    def format_labels(self, labels: Iterable[str]) -> str:
        """Return the distinct `labels` as a list of alternatives: "`A` or `B`"."""
        return format_list(map(self.format_label, dict.fromkeys(labels)), "or")

    def is_rule_repeated(self, rule: Rule) -> bool:
        """Return whether each tree applies `rule` more than once."""
        return all(
            sum(self.get_rule(constituent) == rule for constituent in constituents) > 1
            for constituents in self.constituents
        )

    def list_unit_chains(self, constituents: Sequence[Constituent]) -> list[list[str]]:
        """Return for each token the labels of the unary nodes above it alone, lowest first."""
        chains: list[list[str]] = [[] for _ in self.tokens]
        for constituent in reversed(constituents):
            if constituent.length == 1 and len(self.get_rule(constituent).rhs) == 1:
                chains[constituent.start].append(constituent.label)
        return chains


def classify_ambiguity(
    grammar: Grammar, first: Tree, second: Tree, printer: MessagePrinter
) -> Classification:
    """Classify two parse trees of one string that differ at their roots.

    The trees are returned in the order of their rules. For a cycle, the cyclic tree is first.
    """
    if first.rule_index > second.rule_index:
        first, second = second, first
    trees = first, second
    pair = _TreePair(grammar, trees, printer)
    for constituents, ordered_trees in zip(pair.constituents, (trees, trees[::-1]), strict=True):
        if explanation := _explain_cycle(pair, constituents):
            return Classification(AmbiguityKind.CYCLE, explanation, ordered_trees)
    for kind, explain_pattern in _select_patterns(grammar, first.label):
        if explanation := explain_pattern(pair):
            return Classification(kind, explanation, trees)

    first_rule, second_rule = (pair.format_rule(pair.get_rule(tree)) for tree in trees)
    tokens = format_tokens(pair.tokens)
    if first.rule_index == second.rule_index:
        explanation = f"{first_rule} can divide {tokens} in two ways"
        return Classification(AmbiguityKind.BOUNDARY, explanation, trees)
    explanation = f"{first_rule} and {second_rule} both derive {tokens}"
    return Classification(AmbiguityKind.ALTERNATIVES, explanation, trees)


def _select_patterns(grammar: Grammar, label: str) -> Sequence[_Pattern]:
    """Return the patterns that apply to trees whose root has `label`. Characters are not words."""
    if is_helper(label, HelperKind.REPETITION):
        return _REPETITION_PATTERNS
    return _CHARACTER_PATTERNS if list_character_sets(grammar) else _PATTERNS


def find_operator_rules(grammar: Grammar, name: str, kind: AmbiguityKind) -> list[int]:
    """Return the operator rules of `name` that have an ambiguity of `kind`.

    A rule lacks associativity if `name` itself is both its first and its last symbol, and
    precedence if it is at least one of them. For any other `kind` the result is empty. A rule
    with a declared precedence lacks neither.
    """
    if kind not in (AmbiguityKind.ASSOCIATIVITY, AmbiguityKind.PRECEDENCE):
        return []
    min_operand_count = 2 if kind is AmbiguityKind.ASSOCIATIVITY else 1
    productive = compute_productive(grammar)
    rule_indices = []
    for index in grammar.rule_indices_by_lhs[name]:
        rhs = grammar.rules[index].rhs
        if len(rhs) < 2 or (rhs[0], rhs[-1]).count(name) < min_operand_count:
            continue
        is_distinct = index in grammar.distinct_rule_weights
        is_productive = all(isinstance(symbol, Terminal) or symbol in productive for symbol in rhs)
        if is_distinct and is_productive and _is_operator_rule(grammar.rules[index]):
            rule_indices.append(index)
    if (declarations := grammar.declarations) and declarations.levels:
        declared_words = {word for level in declarations.levels for word in level.words}
        return [
            index for index in rule_indices if declarations.rule_words[index] not in declared_words
        ]
    return rule_indices


def format_tokens(tokens: Sequence[str]) -> str:
    """Return `tokens` in backticks for a message, without the middle of a long sequence."""
    if not tokens:
        return "the empty string"
    return format_token_span(tokens, _MAX_QUOTED_TOKENS, quote="`")


def format_symbols(symbols: Iterable[Symbol], printer: MessagePrinter) -> str:
    return " ".join(printer.format_symbol(symbol) for symbol in symbols)


def _is_operator_rule(rule: Rule) -> bool:
    """Return whether `rule` has two recursive operands, or an outer operand and a terminal."""
    first_symbol, last_symbol = rule.rhs[0], rule.rhs[-1]
    if is_helper(rule.lhs):
        return False
    if first_symbol == last_symbol == rule.lhs:
        return True
    has_terminal = any(
        isinstance(symbol, Terminal) or is_helper(symbol, HelperKind.LITERAL) for symbol in rule.rhs
    )
    return has_terminal and (isinstance(first_symbol, str) or last_symbol == rule.lhs)


def _explain_cycle(pair: _TreePair, constituents: Sequence[Constituent]) -> str | None:
    """Match a descendant that has the label and the span of the root."""
    root, *descendants = constituents
    for descendant in descendants:
        if descendant.label == root.label and descendant.length == root.length:
            label, rule = pair.format_label(root.label), pair.format_rule(pair.get_rule(root))
            if is_helper(root.label, HelperKind.REPETITION):
                return f"{label} repeats an item that can be empty, any number of times"
            return f"{label} derives itself through {rule}, any number of times"
    return None


def _explain_dangling_else(pair: _TreePair) -> str | None:
    """Match a construct that ends in a nested one, with an optional suffix that either can take."""
    rules = sorted(pair.regrouped_rules, key=lambda rule: len(rule.rhs))
    if not rules:
        return None
    short_rule, short_rhs, long_rhs = rules[0], rules[0].rhs, rules[-1].rhs
    if short_rhs[0] in (short_rule.lhs, short_rhs[-1]):
        return None
    is_proper_prefix = len(short_rhs) < len(long_rhs) and long_rhs[: len(short_rhs)] == short_rhs
    has_nullable_suffix = len(short_rhs) > 2 and short_rhs[-1] in compute_nullable(pair.grammar)
    if len(rules) == 2 and is_proper_prefix:
        suffix = long_rhs[len(short_rhs) :]
    elif has_nullable_suffix and pair.is_rule_repeated(short_rule):
        suffix = short_rhs[-1:]
    else:
        return None
    suffix_text = format_symbols(suffix, pair.printer)
    keyword = pair.printer.format_symbol(short_rhs[0])
    return f"`{suffix_text}` can belong to the inner or the outer `{keyword}`"


def _explain_associativity(pair: _TreePair) -> str | None:
    """Match one rule with a nonterminal at each end, which the trees nest differently."""
    if len(pair.regrouped_rules) != 1:
        return None
    [rule] = pair.regrouped_rules
    has_outer_operands = isinstance(rule.rhs[0], str) and isinstance(rule.rhs[-1], str)
    if has_outer_operands and pair.is_rule_repeated(rule):
        return f"{pair.format_rule(rule)} can group to the left or to the right"
    return None


def _explain_precedence(pair: _TreePair) -> str | None:
    """Match two operator rules that the trees nest differently."""
    rules = pair.regrouped_rules
    if len(rules) != 2 or not all(_is_operator_rule(rule) for rule in rules):
        return None
    if list_character_sets(pair.grammar) and pair.get_rule(pair.trees[0]) not in rules:
        return None  # Optional whitespace around brackets resembles operands.
    first_rule, second_rule = (pair.format_rule(rule) for rule in rules)
    return f"the relative precedence of {first_rule} and {second_rule} is not specified"


def _explain_repetition(pair: _TreePair) -> str | None:
    """Match a repetition that divides a non-empty string into items in two ways."""
    if not pair.tokens:
        return None
    name = pair.trees[0].label
    item = find_repeated_item(name, get_rhs_list(pair.grammar, name))
    divisions = []
    for tree in pair.trees:
        items, stack = [], [tree]
        while stack:  # The helper, and those for its optional copies, have the items as children.
            node = stack.pop()
            if node.label != item:
                stack += [child for child in reversed(node.children) if isinstance(child, Tree)]
            else:
                items.append(format_tokens(node.words()))
        divisions.append(" + ".join(elide_middle(items, _MAX_LISTED_ITEMS)))
    label, tokens = pair.format_label(name), format_tokens(pair.tokens)
    if divisions[0] == divisions[1]:
        return f"{label} can divide {tokens} into items in two ways"
    return f"{label} can divide {tokens} into {divisions[0]}, or into {divisions[1]}"


def _explain_moved_boundary(pair: _TreePair) -> str | None:
    """Match one rule with two divisions, if the boundary is next to an operator or in raw text."""
    first, second = pair.trees
    if first.rule_index != second.rule_index:
        return None
    changed_children = [
        (child, other)
        for child, other in zip(first.children, second.children, strict=True)
        if isinstance(child, Tree)
        and isinstance(other, Tree)
        and len(child.words()) != len(other.words())
    ]
    (left, other_left), (right, _), *_ = changed_children
    if not (is_helper(left.label) or is_helper(right.label) or list_character_sets(pair.grammar)):
        return None
    left_label, right_label = pair.format_label(left.label), pair.format_label(right.label)
    subject = f"the first {left_label}" if left.label == right.label else left_label
    return (
        f"the boundary between {left_label} and {right_label} moves: {subject} matches"
        f" {format_tokens(left.words())} or {format_tokens(other_left.words())}"
    )


def _explain_optionals(pair: _TreePair) -> str | None:
    """Match an empty string, or tokens that can belong to either of two nullable children."""
    first, second = pair.trees
    if not pair.tokens:
        return f"{pair.format_label(first.label)} can be empty in two ways"
    if first.rule_index != second.rule_index:
        return None
    first_children, second_children = (
        [constituent for constituent in constituents if constituent.parent_index == 0]
        for constituents in pair.constituents
    )
    changed_labels = [
        child.label
        for child, other_child in zip(first_children, second_children, strict=True)
        if child.length != other_child.length
    ]
    if len(changed_labels) < 2 or not compute_nullable(pair.grammar).issuperset(changed_labels):
        return None
    targets = pair.format_labels(changed_labels)
    if len(set(changed_labels)) < 3:
        targets = f"either {targets}"
    return f"in {pair.format_rule(pair.get_rule(first))}, the same words can go to {targets}"


def _explain_preterminals(pair: _TreePair, max_height: int | None) -> str | None:
    """Match a token with different labels among the lowest `max_height` unary nodes above it."""
    first_chains, second_chains = map(pair.list_unit_chains, pair.constituents)
    for token, chain, other_chain in zip(pair.tokens, first_chains, second_chains, strict=True):
        for label, other_label in zip(chain[:max_height], other_chain, strict=False):
            if label != other_label:
                return f"`{token}` can be {pair.format_labels([label, other_label])}"
    return None


def _explain_labels(pair: _TreePair) -> str | None:
    """Match trees with the same skeleton."""
    if pair.trees[0].skeleton() != pair.trees[1].skeleton():
        return None
    for constituent, other in zip(*pair.constituents, strict=True):
        if constituent.label != other.label:
            tokens = format_tokens(pair.tokens[constituent.start : constituent.end])
            labels = pair.format_labels([constituent.label, other.label])
            return f"{tokens} can be {labels}, with the same skeleton"
    return None


def _explain_attachment(pair: _TreePair) -> str | None:
    """Match a constituent that attaches to the root in one tree, and lower in the other.

    The most likely modifier is one that a recursive rule adds, and then the rightmost one.
    """
    first_parents, second_parents = map(_index_parents, pair.constituents)
    candidates: dict[tuple[bool, int], Attachment] = {}
    for attachment in find_attachments(*pair.trees):
        label, _, start, end, _ = attachment.constituent
        direct_parents = first_parents[label, start, end], second_parents[label, start, end]
        inner_parent, outer_parent = sorted(attachment.parents, key=lambda parent: parent.length)
        if attachment.parents != direct_parents or outer_parent.length < len(pair.tokens):
            continue
        inner_rhs = pair.get_rule(inner_parent).rhs
        is_recursive = label != inner_parent.label and inner_parent.label in inner_rhs
        if is_recursive or inner_parent.rule_index != outer_parent.rule_index:
            candidates.setdefault((is_recursive, start), attachment)
    if not candidates:
        return None

    attachment = candidates[max(candidates)]
    parent_labels = pair.format_labels(parent.label for parent in attachment.parents)
    if description := format_attachment(attachment, pair.tokens):
        return f"{description}, as a child of {parent_labels}"
    # The two attachment sites have the same text.
    tokens = format_token_span([pair.tokens[position] for position in attachment.token_range])
    return f"{tokens} goes with an inner or an outer constituent, as a child of {parent_labels}"


def _index_parents(constituents: Sequence[Constituent]) -> dict[tuple[str, int, int], Constituent]:
    """Index the parent of each constituent below the root by the child's label, start and end."""
    return {
        (child.label, child.start, child.end): constituents[child.parent_index]
        for child in constituents[1:]
    }


type _Pattern = tuple[AmbiguityKind, Callable[[_TreePair], str | None]]

_REPETITION_PATTERNS: Sequence[_Pattern] = (
    (AmbiguityKind.BOUNDARY, _explain_repetition),
    (AmbiguityKind.OPTIONALS, _explain_optionals),
)
_CHARACTER_PATTERNS: Sequence[_Pattern] = (
    (AmbiguityKind.DANGLING_ELSE, _explain_dangling_else),
    (AmbiguityKind.ASSOCIATIVITY, _explain_associativity),
    (AmbiguityKind.PRECEDENCE, _explain_precedence),
    (AmbiguityKind.BOUNDARY, _explain_moved_boundary),
    (AmbiguityKind.OPTIONALS, _explain_optionals),
)
_PATTERNS: Sequence[_Pattern] = (
    *_CHARACTER_PATTERNS,
    (AmbiguityKind.PRETERMINALS, partial(_explain_preterminals, max_height=1)),
    (AmbiguityKind.LABELS, _explain_labels),
    (AmbiguityKind.ATTACHMENT, _explain_attachment),
    (AmbiguityKind.PRETERMINALS, partial(_explain_preterminals, max_height=None)),
)
"""Each function returns an explanation if the trees match its pattern. The first match is used."""
