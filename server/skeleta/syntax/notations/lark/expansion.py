"""Expands operators as Lark does, since its LALR(1) conflicts depend on that.

Lark distributes groups and optional items over their rule, and merges equal results. Only `+` has
a nonterminal, and `x*` is an optional `x+`.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain, product
from math import prod

from skeleta.diagnostics import Diagnostic
from skeleta.errors import LimitError
from skeleta.grammar import Grammar, Rhs, Rule
from skeleta.grammar.declarations import ParserDeclarations
from skeleta.grammar.helpers import HelperKind, HelperName
from skeleta.limits import MAX_LARK_RULES, MAX_OUTPUT_SYMBOLS, Limit
from skeleta.syntax.ebnf import ast
from skeleta.syntax.ebnf.lowering import Lowering
from skeleta.syntax.ebnf.printer import EbnfPrinter
from skeleta.syntax.notations.lark.resolver import GrammarResolver
from skeleta.text.span import Span
lazy from skeleta.syntax.parser_generator import GeneratorGrammar

_MAX_DISTRIBUTED_COUNT = 49
"""Lark's `REPEAT_BREAK_THRESHOLD` less one. Higher counts have nonterminals, without conflicts."""

_MAX_CHECKED_EXPANSIONS = Limit("rule", "expansions", 500)
"""The check for colliding expansions runs on each keystroke, and skips larger rules."""

_PLACEHOLDER = ""
"""Stands for a None child, which `[x]` gives if `x` is absent."""


class _Expander:
    """Expands alternatives. `pending_helpers` receives each new helper with its alternatives."""

    def __init__(self, printer: EbnfPrinter, limit: Limit) -> None:
        self._printer = printer
        self._limit = limit
        self.has_merged = False
        """Whether two ways to match a right-hand side gave one expansion."""
        self._helper_names = set[str]()
        self.pending_helpers: deque[tuple[HelperName, Sequence[ast.Alternative]]] = deque()

    def expand_alternative(self, alternative: ast.Alternative) -> list[Rhs]:
        return self._concatenate([self.expand_item(item) for item in alternative.items])

    def expand_item(self, item: ast.Expression) -> list[Rhs]:
        match item:
            case ast.Reference(symbol) | ast.Token(symbol):
                return [(symbol,)]
            case ast.Group(alternatives):
                return self._unite(map(self.expand_alternative, alternatives))
        assert isinstance(item, ast.Repeat)
        if item.maximum is None:
            name = self._name_helper(item, "+", (1, None))
            self._add_helper(name, [item.item], [ast.Reference(name, item.span), item.item])
            return [(name,)] if item.minimum else [(name,), ()]
        if item.maximum > _MAX_DISTRIBUTED_COUNT:
            return self._expand_large_repeat(item, item.maximum - item.minimum)
        options = self.expand_item(item.item)
        counts = range(item.minimum, item.maximum + 1)
        return self._unite(self._concatenate([options] * count) for count in counts)

    def _expand_large_repeat(self, repeat: ast.Repeat, optional_count: int) -> list[Rhs]:
        copy = self._name_helper(repeat, "~1", (1, 1))
        self._add_helper(copy, [repeat.item])
        reference = ast.Reference(copy, repeat.span)
        required: Rhs = (copy,) * repeat.minimum
        tail: list[ast.Expression] = []
        for count in range(1, optional_count + 1):
            name = HelperName(f"{copy}..{count + 1}", HelperKind.REPETITION, (1, count))
            self._add_helper(name, [reference], [reference, *tail])
            tail = [ast.Reference(name, repeat.span)]
        return [required, (*required, name)] if tail else [required]

    def _name_helper(
        self, repeat: ast.Repeat, suffix: str, bounds: tuple[int, int | None]
    ) -> HelperName:
        text = self._printer.format_expression(repeat.item)
        return HelperName(f"{text}{suffix}", HelperKind.REPETITION, bounds)

    def _add_helper(self, name: HelperName, *sequences: Sequence[ast.Expression]) -> None:
        if name not in self._helper_names:
            self._helper_names.add(name)
            alternatives = [ast.Alternative(tuple(items), items[0].span) for items in sequences]
            self.pending_helpers.append((name, alternatives))

    def _concatenate(self, factors: Sequence[Sequence[Rhs]]) -> list[Rhs]:
        count = prod(map(len, factors))
        self._limit.check_size(count)
        MAX_OUTPUT_SYMBOLS.check_size(count * sum(max(map(len, factor)) for factor in factors))
        expansions = list(dict.fromkeys(tuple(chain(*parts)) for parts in product(*factors)))
        self.has_merged |= len(expansions) < count
        return expansions

    def _unite(self, choices: Iterator[list[Rhs]]) -> list[Rhs]:
        expansions: dict[Rhs, None] = {}
        for choice in choices:
            self.has_merged |= not expansions.keys().isdisjoint(choice)
            expansions |= dict.fromkeys(choice)
            self._limit.check_size(len(expansions))
        return list(expansions)


def expand_grammar(
    lowering: Lowering, resolver: GrammarResolver, printer: EbnfPrinter, start: str
) -> GeneratorGrammar:
    """Return Lark's rules with their priorities.

    Raises:
        LimitError: There are more than `MAX_LARK_RULES`.
    """
    expander = _Expander(printer, MAX_LARK_RULES)
    source_indices: dict[Rule, int] = {}
    for index, definition in enumerate(lowering.definitions):
        alternative = lowering.alternatives[index]
        assert alternative is not None
        pending: deque[tuple[str, Sequence[ast.Alternative]]] = deque()
        pending.append((definition.name, [alternative]))
        while pending or expander.pending_helpers:
            name, alternatives = (pending or expander.pending_helpers).popleft()
            for rhs in chain.from_iterable(map(expander.expand_alternative, alternatives)):
                expander.has_merged |= Rule(name, rhs) in source_indices
                source_indices.setdefault(Rule(name, rhs), index)
            MAX_LARK_RULES.check_size(len(source_indices))
    entries = resolver.entries
    priorities = tuple(
        entries[lhs].priority if lhs in entries else 0 for lhs, _, _ in source_indices
    )
    declarations = ParserDeclarations(rule_priorities=priorities) if any(priorities) else None
    grammar = Grammar(start, tuple(source_indices), declarations)
    return GeneratorGrammar(grammar, list(source_indices.values()), not expander.has_merged)


class _PlaceholderExpander(_Expander):
    """Also marks the None children of `[x]`. Lark compares expansions with and without them."""

    def __init__(self, printer: EbnfPrinter, resolver: GrammarResolver, modifiers: str) -> None:
        super().__init__(printer, _MAX_CHECKED_EXPANSIONS)
        self._resolver = resolver
        self._keeps_all_tokens = "!" in modifiers

    def expand_item(self, item: ast.Expression) -> list[Rhs]:
        if type(item) is ast.Repeat and item.prefix:
            placeholders = (_PLACEHOLDER,) * self._count_children(item.item)
            return [*self.expand_item(item.item), placeholders]
        return super().expand_item(item)

    def _count_children(self, item: ast.Expression) -> int:
        """Return the most children that `item` adds to a tree, as Lark's `FindRuleSize` does."""
        match item:
            case ast.Reference(name):
                return not name.startswith("_")
            case ast.Token():
                spelling = self._resolver.token_spellings[id(item)]
                is_filtered = spelling[0] == "_" or (spelling[0] == '"' and '".."' not in spelling)
                return self._keeps_all_tokens or not is_filtered
            case ast.Group(alternatives):
                return max(sum(map(self._count_children, part.items)) for part in alternatives)
        assert isinstance(item, ast.Repeat)
        return self._count_children(item.item) * (item.maximum or 0)


def iter_collision_errors(resolver: GrammarResolver, printer: EbnfPrinter) -> Iterator[Diagnostic]:
    """Yield Lark's "Rules defined twice": equal symbols with different aliases or placeholders."""
    for definition in resolver.tree.statements:
        if type(definition) is not ast.Definition or not any(
            node.attachments
            if type(node) is ast.Alternative
            else type(node) is ast.Repeat and node.prefix
            for node in ast.iter_nodes(definition.alternatives)
        ):
            continue
        expander = _PlaceholderExpander(
            printer, resolver, resolver.entries[definition.name].modifiers
        )
        groups: deque[tuple[str, Sequence[ast.Alternative]]] = deque()
        groups.append((definition.name, definition.alternatives))
        while groups or expander.pending_helpers:
            name, alternatives = (groups or expander.pending_helpers).popleft()
            for rhs, span in _iter_collisions(expander, alternatives):
                yield ast.make_syntax_error(
                    f"Lark refuses `{printer.format_rule(Rule(name, rhs))}`, which arises twice, "
                    "with different aliases or different absent `[...]` items",
                    span,
                )


def _iter_collisions(
    expander: _PlaceholderExpander, alternatives: Sequence[ast.Alternative]
) -> Iterator[tuple[Rhs, Span]]:
    variants: dict[Rhs, object] = {}
    for alternative in alternatives:
        try:
            expansions = expander.expand_alternative(alternative)
        except LimitError:
            continue
        aliases = [attachment.text for attachment in alternative.attachments]
        for expansion in expansions:
            rhs = tuple(symbol for symbol in expansion if symbol != _PLACEHOLDER)
            if rhs and variants.setdefault(rhs, (expansion, aliases)) != (expansion, aliases):
                yield rhs, alternative.span
                break
