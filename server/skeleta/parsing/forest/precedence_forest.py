"""The parse trees of a sentence that the parser declarations of a grammar allow.

Precedence removes actions from LALR(1) tables, so its effect is defined only for an LR parser. The
packed forest of a GLR parser is itself a grammar, which derives just that sentence. Parsing with it
gives a `Forest` whose trees only need their original labels back.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import override

from skeleta.budget import Budget
from skeleta.grammar import Grammar, Rule, Tree
from skeleta.grammar.lexeme import get_terminal_words
from skeleta.lr.glr import Edge, run_glr_parser
from skeleta.lr.tables import LalrTables, compute_declared_parser_tables, compute_lalr_tables
from skeleta.parsing.forest.ambiguous_nodes import ChoicePoint
from skeleta.parsing.forest.forest import Forest, Parse
from skeleta.parsing.forest.tree_difference import format_tree_difference
from skeleta.parsing.parse_input import ParseInput
from skeleta.parsing.tagged_input import SentenceToken, get_word

_MAX_SHORT_SENTENCE_LENGTH = 100


def parse_long_sentence(parse_input: ParseInput, start: str) -> Forest | None:
    """Return the forest of a long sentence that precedence declarations accept, or else None.

    This skips the forest that ignores precedence, which has cubic size for a chain of operators.
    For a short sentence that forest comes first, because a rejection then needs no LALR(1) tables.
    """
    grammar, tokens, budget = parse_input.source_grammar, parse_input.tokens, parse_input.budget
    has_precedence = grammar.declarations and grammar.declarations.levels
    if not has_precedence or len(tokens) <= _MAX_SHORT_SENTENCE_LENGTH:
        return None
    if parse_input.is_tagged or not parse_input.get_root_labels(start):
        return None
    tables = compute_lalr_tables(grammar, start, budget)
    if not all(_get_terminal_word(token) in tables.terminal_ids for token in tokens):
        return None
    forest = _PrecedenceForest(tables, tokens, budget)
    return forest if forest.accepted else None


def apply_declarations(
    forest: Forest, grammar: Grammar, tokens: Sequence[SentenceToken], start: str, budget: Budget
) -> Forest:
    """Restrict `forest`, which has the trees of `tokens` if `grammar.declarations` are ignored.

    A deterministic parser has other rules than `grammar`, so it can only reject the entire forest.
    """
    if grammar.declarations and grammar.declarations.levels:
        return _PrecedenceForest(compute_lalr_tables(grammar, start, budget), tokens, budget)
    tables = compute_declared_parser_tables(grammar, start, budget)
    if tables and tables.has_removed_actions:
        parser = run_glr_parser(tables, _list_terminals(tables, tokens), budget)
        if parser.root is None:
            return _PrecedenceForest(tables, tokens, budget)
    return forest


def _list_terminals(tables: LalrTables, tokens: Sequence[SentenceToken]) -> list[int]:
    return [tables.terminal_ids[_get_terminal_word(token)] for token in tokens]


def _get_terminal_word(token: SentenceToken) -> str:
    return get_terminal_words(get_word(token))[0]


class _PrecedenceForest(Forest):
    def __init__(self, tables: LalrTables, tokens: Sequence[SentenceToken], budget: Budget) -> None:
        self._tables = tables
        self._budget = budget
        self._terminals = _list_terminals(tables, tokens)
        self._parser = run_glr_parser(tables, self._terminals, budget)
        names: dict[Edge | None, str] = {
            edge: str(number) for number, edge in enumerate(self._parser.expansions)
        }
        grammar = tables.grammar
        rules = []
        self._source_rule_indices = []
        for edge, expansions in self._parser.expansions.items():
            for rule, children in expansions:
                if tables.first_copies[rule] != rule:
                    continue
                symbols = zip(children, grammar.rhs[rule], strict=True)
                rhs = tuple(names.get(child, grammar.symbols[symbol]) for child, symbol in symbols)
                if rule != min(other for other, edges in expansions if edges == children):
                    # Equal rules with different actions give different trees.
                    rhs += (f"rule {rule}",)
                    rules.append(Rule(f"rule {rule}", ()))
                    self._source_rule_indices.append(grammar.source_rule_indices[rule])
                rules.append(Rule(names[edge], rhs))
                self._source_rule_indices.append(grammar.source_rule_indices[rule])
        start = names.get(self._parser.root, "")
        super().__init__(ParseInput(Grammar(start, tuple(rules)), tokens, budget), start)

    @override
    def trees(self) -> Iterator[Parse]:
        return (Parse(self._restore_labels(tree), None) for tree, _ in super().trees())

    @override
    def choices(self, most: int = 10) -> list[ChoicePoint]:
        choice_points = []
        for choice_point in super().choices(most):
            alternatives = []
            for alternative in choice_point.alternatives:
                tree = self._restore_labels(alternative.tree)
                alternatives.append(alternative._replace(rule_index=tree.rule_index, tree=tree))
            first, second = alternatives[0].tree, alternatives[1].tree
            choice_points.append(
                choice_point._replace(
                    label=first.label,
                    alternatives=tuple(alternatives),
                    description=format_tree_difference(first, second),
                )
            )
        return choice_points

    @property
    @override
    def position(self) -> int:
        return self._parser.position

    @cached_property
    @override
    def expected(self) -> list[str]:
        prefix = self._terminals[: self.position]
        return sorted(
            word
            for word, terminal in self._tables.terminal_ids.items()
            if run_glr_parser(self._tables, [*prefix, terminal], self._budget).position
            > len(prefix)
        )

    @property
    @override
    def may_end(self) -> bool:
        prefix = self._terminals[: self.position]
        return run_glr_parser(self._tables, prefix, self._budget).root is not None

    def _restore_labels(self, tree: Tree) -> Tree:
        def restore_node(node: Tree, children: list[Tree | str]) -> Tree | str:
            rule_index = self._source_rule_indices[node.rule_index]
            lhs, rhs, _ = self._tables.grammar.grammar.rules[rule_index]
            return Tree(lhs, children[: len(rhs)], rule_index)

        restored = tree.fold(lambda token: token, restore_node)
        assert isinstance(restored, Tree)
        return restored
