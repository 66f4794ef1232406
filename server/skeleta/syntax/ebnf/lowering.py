"""Lowers a syntax tree to a plain context-free grammar.

Each item becomes one symbol and each alternative one rule, so rules map back to the text exactly.
An operator or a group becomes a helper nonterminal that adds no ambiguity.

Expressions with the same text share a helper. Groups are not distributed over their rule, which
would take exponential space.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from skeleta.diagnostics import Diagnostic
from skeleta.errors import LimitError
from skeleta.grammar import Grammar, Rhs, Rule, Symbol, Terminal
from skeleta.grammar.characters import Ranges, compute_minterms, merge_ranges
from skeleta.grammar.helpers import HelperKind, HelperName, expand_repetition
from skeleta.grammar.model import group_duplicate_rules
from skeleta.limits import MAX_EXPANSION_SIZE, MAX_NESTING_DEPTH, MAX_REPETITION_COUNT
from skeleta.syntax.ebnf import ast
from skeleta.syntax.ebnf.printer import EbnfPrinter
from skeleta.syntax.source_map import OriginKind
from skeleta.text.span import Span


class HelperUse(NamedTuple):
    """An expression for which a helper stands, and the definition that contains it."""

    expression: ast.Expression
    definition: ast.Definition


class Lowering(NamedTuple):
    """A grammar, and the nodes from which its rules come. The rules of helpers come last.

    Attributes:
        definitions: For each rule of a named nonterminal, its definition.
        alternatives: For each rule, its first alternative in the text. Only the rules of named
            nonterminals and of groups have one.
        uses: For each helper, its expressions in text order.
        errors: One for each alternative that exceeds a limit, and therefore has no rule.
        plain_rules: By the `id` of each of `definitions` that has only names and tokens, its rules.
    """

    grammar: Grammar
    definitions: Sequence[ast.Definition]
    alternatives: Sequence[ast.Alternative | None]
    uses: Mapping[str, Sequence[HelperUse]]
    errors: Sequence[Diagnostic]
    plain_rules: Mapping[int, Sequence[Rule]]

    def is_protected(self, rule_index: int) -> bool:
        """Return whether the rule is not a written alternative that an edit can replace."""
        alternative = self.alternatives[rule_index]
        if alternative is None or alternative.attachments:
            return True
        if rule_index < len(self.definitions):
            definitions = [self.definitions[rule_index]]
        else:
            definitions = [use.definition for use in self.uses[self.grammar.rules[rule_index].lhs]]
        return any(item.kind is not OriginKind.WRITTEN for item in definitions) or any(
            type(item) is ast.Action for item in alternative.items
        )


def lower_tree(
    tree: ast.SyntaxTree, printer: EbnfPrinter, previous: Lowering | None = None
) -> Lowering:
    """Return the grammar of `tree`. `printer` formats the names of its helpers.

    A definition without operators that is the same object as in `previous` is not lowered again.
    """
    definitions = [item for item in tree.statements if type(item) is ast.Definition]
    previous_rules = previous.plain_rules if previous else {}
    lowerer = _Lowerer(printer, [item for item in definitions if id(item) not in previous_rules])
    rules: list[Rule] = []
    rule_definitions: list[ast.Definition] = []
    alternatives: list[ast.Alternative] = []
    errors, plain_rules = [], {}
    for definition in definitions:
        if own_rules := previous_rules.get(id(definition)) or _lower_plain_definition(definition):
            plain_rules[id(definition)] = own_rules
            rules += own_rules
            rule_definitions += [definition] * len(own_rules)
            alternatives += definition.alternatives
            continue
        for alternative in definition.alternatives:
            try:
                rules.append(Rule(definition.name, lowerer.lower_rhs(alternative, definition)))
            except LimitError as error:
                errors.append(ast.make_syntax_error(str(error), lowerer.current_span))
                continue
            rule_definitions.append(definition)
            alternatives.append(alternative)
    if any(alternative.attachments for alternative in alternatives):
        lowerer.add_markers(rules, alternatives, rule_definitions)
    return Lowering(
        Grammar(tree.start, (*rules, *lowerer.rules)),
        rule_definitions,
        [*alternatives, *lowerer.alternatives],
        dict(lowerer.uses),
        errors,
        plain_rules,
    )


def _lower_plain_definition(definition: ast.Definition) -> list[Rule] | None:
    """Return the rules of `definition`, or None if it has an item that needs `_Lowerer`."""
    rules = []
    for alternative in definition.alternatives:
        rhs: list[Symbol] = []
        for item in alternative.items:
            if type(item) is ast.Reference:
                rhs.append(item.name)
            elif type(item) is ast.Token:
                rhs.append(item.terminal)
            else:
                return None
        rules.append(Rule(definition.name, tuple(rhs)))
    return rules


class _Lowerer:
    """Accumulates the helpers. `current_span` locates the expression that raised a `LimitError`."""

    def __init__(self, printer: EbnfPrinter, definitions: Sequence[ast.Definition]) -> None:
        self._printer = printer
        self._size = 0
        self._minterms = compute_minterms(_iter_character_classes(definitions))
        self.current_span = Span(0, 0, 0, 0)
        self.rules: list[Rule] = []
        self.alternatives: list[ast.Alternative | None] = []
        self.uses = defaultdict[str, list[HelperUse]](list)

    def lower_rhs(self, alternative: ast.Alternative, definition: ast.Definition) -> Rhs:
        for item in alternative.items:
            if type(item) in (ast.Group, ast.Repeat):
                self._enforce_limits(item)
        rule_count = len(self.rules)
        try:
            return tuple([self._lower_expression(item, definition) for item in alternative.items])
        except LimitError:
            for rule in self.rules[rule_count:]:
                self.uses.pop(rule.lhs, None)
            del self.rules[rule_count:], self.alternatives[rule_count:]
            raise

    def _enforce_limits(self, expression: ast.Expression) -> None:
        """Check `expression` without recursion. Every other method relies on its bounded depth."""
        stack = [(expression, 1)]
        while stack:
            node, depth = stack.pop()
            self.current_span = node.span
            if type(node) is ast.Repeat:
                MAX_NESTING_DEPTH.check_size(depth)
                MAX_REPETITION_COUNT.check_size(max(node.minimum, node.maximum or 0))
                stack.append((node.item, depth + (type(node.item) is not ast.Group)))
            elif type(node) is ast.Group:
                MAX_NESTING_DEPTH.check_size(depth)
                stack += [(item, depth + 1) for part in node.alternatives for item in part.items]

    def _lower_expression(self, expression: ast.Expression, definition: ast.Definition) -> Symbol:
        if type(expression) is ast.Reference:
            return expression.name
        if type(expression) is ast.Token:
            return expression.terminal
        use = HelperUse(expression, definition)
        text = self._printer.format_expression(expression)
        match expression:
            case ast.Group([ast.Alternative([item], attachments=())]):
                return self._lower_expression(item, definition)
            case ast.Group(alternatives):
                rhs_list = [
                    tuple([self._lower_expression(item, definition) for item in alternative.items])
                    for alternative in alternatives
                ]
                return self._add_helper(HelperName(text, HelperKind.GROUP), rhs_list, use)
            case ast.Repeat(_, minimum, maximum):
                name = HelperName(text, HelperKind.REPETITION, (minimum, maximum))
                return self._lower_repeat(expression, name, use)
            case ast.CharacterClass(ranges):
                return self._lower_class(ranges, text, use)
            case ast.Literal():
                return self._lower_literal(expression, use)
        return self._add_helper(HelperName(text, HelperKind.ACTION), [()], use)

    def _lower_repeat(self, repeat: ast.Repeat, name: HelperName, use: HelperUse) -> HelperName:
        if repeat.maximum == 0:
            return self._add_helper(name, [()], use)
        item = self._lower_expression(repeat.item, use.definition)
        if name in self.uses:
            return self._add_helper(name, (), use)
        for helper, rhs_list in expand_repetition(name, item, self._printer.format_symbol(item)):
            if helper not in self.uses:
                self._add_helper(helper, rhs_list, use)
        return name

    def _lower_class(self, ranges: Ranges, text: str, use: HelperUse) -> HelperName:
        rhs_list = ((Terminal(minterm),) for minterm in self._minterms[ranges])
        return self._add_helper(HelperName(text, HelperKind.CHARACTER_CLASS), rhs_list, use)

    def _lower_literal(self, literal: ast.Literal, use: HelperUse) -> Symbol:
        rhs: list[Symbol] = []
        for character in literal.text:
            ranges = _get_character_ranges(character, literal.ignores_case)
            if len(ranges) == 1:
                rhs.append(Terminal(self._minterms[ranges][0]))
            else:
                text = literal.source if len(literal.text) == 1 else f'"{character.lower()}"'
                rhs.append(self._lower_class(ranges, text, use))
        if len(rhs) == 1:
            return rhs[0]
        return self._add_helper(HelperName(literal.source, HelperKind.LITERAL), [tuple(rhs)], use)

    def _add_helper(self, name: HelperName, rhs_list: Iterable[Rhs], use: HelperUse) -> HelperName:
        """Record `use`, and add the rules of `name` if it is new."""
        if name not in self.uses:
            rules = [Rule(name, rhs) for rhs in rhs_list]
            self.current_span = use.expression.span
            self._size += len(name) + sum(1 + len(rule.rhs) for rule in rules)
            MAX_EXPANSION_SIZE.check_size(self._size)
            self.rules += rules
            if type(use.expression) is ast.Group:
                self.alternatives += use.expression.alternatives
            else:
                self.alternatives += [None] * len(rules)
        self.uses[name].append(use)
        return name

    def add_markers(
        self,
        rules: list[Rule],
        alternatives: Sequence[ast.Alternative],
        definitions: Sequence[ast.Definition],
    ) -> None:
        """Append a marker to those equal `rules` whose attachments differ from the first one's."""
        for group in group_duplicate_rules(rules):
            texts = [
                " ".join(item.text for item in alternatives[index].attachments) for index in group
            ]
            for index, text in zip(group, texts, strict=True):
                if text != texts[0]:
                    name = HelperName(f"⟨{' '.join(text.split())}⟩", HelperKind.MARKER)
                    use = HelperUse(ast.Action(name, alternatives[index].span), definitions[index])
                    marker = self._add_helper(name, [()], use)
                    rules[index] = Rule(rules[index].lhs, (*rules[index].rhs, marker))


def _get_character_ranges(character: str, ignores_case: bool) -> Ranges:
    if ignores_case and character.isascii() and character.isalpha():
        return merge_ranges((ord(item), ord(item)) for item in (character, character.swapcase()))
    return ((ord(character), ord(character)),)


def _iter_character_classes(definitions: Sequence[ast.Definition]) -> Iterator[Ranges]:
    for definition in definitions:
        for node in ast.iter_nodes(definition.alternatives):
            if type(node) is ast.CharacterClass:
                yield node.ranges
            elif type(node) is ast.Literal:
                for character in dict.fromkeys(node.text):
                    yield _get_character_ranges(character, node.ignores_case)
