"""Conversion from and to NLTK's grammars and trees. NLTK is imported only to construct one."""

from fractions import Fraction
from typing import Any, Protocol, runtime_checkable

lazy import nltk

from skeleta.errors import SkeletaError
from skeleta.grammar import Grammar, Rule, Symbol, Terminal, Tree
from skeleta.grammar.dispatch import is_feature_grammar
lazy from skeleta.api.nltk_features import convert_from_nltk_feature_grammar


@runtime_checkable
class NltkGrammar(Protocol):
    """An `nltk.CFG`, an `nltk.PCFG` or an `nltk.grammar.FeatureGrammar`."""

    def start(self) -> Any: ...

    def productions(self) -> Any: ...


@runtime_checkable
class NltkTree(Protocol):
    """An `nltk.Tree`."""

    def label(self) -> Any: ...


def convert_from_nltk_grammar(grammar: NltkGrammar) -> Grammar:
    """Return `grammar` as a `Grammar`, or as a `FeatureGrammar` if it has feature structures."""
    if isinstance(grammar.start(), dict):
        return convert_from_nltk_feature_grammar(grammar)
    rules = tuple(_convert_production(production) for production in grammar.productions())
    return Grammar(_get_nonterminal_name(grammar.start()), rules)


def _convert_production(production: Any) -> Rule:
    weight = None
    if hasattr(production, "prob"):
        # The shortest decimal that rounds to the float is the one that the author wrote.
        weight = Fraction(repr(float(production.prob())))
    rhs = tuple(_convert_symbol(symbol) for symbol in production.rhs())
    return Rule(_get_nonterminal_name(production.lhs()), rhs, weight)


def _convert_symbol(symbol: Any) -> Symbol:
    return _get_nonterminal_name(symbol) if hasattr(symbol, "symbol") else Terminal(str(symbol))


def _get_nonterminal_name(nonterminal: Any) -> str:
    name = nonterminal.symbol()
    if not isinstance(name, str):
        raise SkeletaError(f"`{nonterminal}` is a feature structure, not a plain nonterminal")
    return name


def convert_from_nltk_tree(tree: NltkTree) -> Tree:
    """Return `tree` as a `Tree`, without recursion."""
    breadth_first_nodes: list[Any] = [tree]
    for node in breadth_first_nodes:
        breadth_first_nodes += (child for child in node if hasattr(child, "label"))
    trees_by_id: dict[int, Tree] = {}
    for node in reversed(breadth_first_nodes):
        children = [trees_by_id.get(id(child)) or str(child) for child in node]
        trees_by_id[id(node)] = Tree(str(node.label()), children)
    return trees_by_id[id(tree)]


def convert_to_nltk_tree(tree: Tree) -> Any:
    """Return `tree` as an `nltk.Tree`."""
    return tree.fold(str, lambda node, children: nltk.Tree(node.label, children))


def convert_to_nltk_grammar(grammar: Grammar) -> Any:
    """Return `grammar` as an `nltk.PCFG` if it is weighted, and otherwise as an `nltk.CFG`."""
    if is_feature_grammar(grammar):
        return nltk.grammar.FeatureGrammar.fromstring(grammar.format_text())
    productions = []
    for rule in grammar.rules:
        lhs = nltk.Nonterminal(rule.lhs)
        rhs = [
            symbol.word if isinstance(symbol, Terminal) else nltk.Nonterminal(symbol)
            for symbol in rule.rhs
        ]
        if grammar.is_weighted:
            productions.append(nltk.ProbabilisticProduction(lhs, rhs, prob=float(rule.weight or 0)))
        else:
            productions.append(nltk.Production(lhs, rhs))
    grammar_class = nltk.PCFG if grammar.is_weighted else nltk.CFG
    try:
        return grammar_class(nltk.Nonterminal(grammar.start), productions)
    except ValueError as error:
        raise SkeletaError(f"NLTK rejects this grammar: {error}") from None
