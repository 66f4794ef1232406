"""Mapping of treebank labels, part-of-speech tags and words to the symbols of a grammar.

Text matches a symbol in any Unicode normalization form. A label also matches if one of the two is
the name that export to NLTK's notation gives the other, such as `PRP_S` for `PRP$`.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from skeleta.corpus.bracketed_output import BRACKET_WORDS
from skeleta.corpus.normalization import (
    NormalizedTrees,
    collect_labels,
    normalize_trees,
    remove_indices,
)
from skeleta.grammar import Grammar, Rule, Symbol, Terminal, Tree
from skeleta.grammar.unicode_names import compute_vocabulary, resolve_nonterminal, resolve_word
from skeleta.parsing.tagged_input import WILDCARD_TAG, TaggedToken
from skeleta.syntax import compute_export_names

_BRACKETS_BY_WORD = {word: bracket for bracket, word in BRACKET_WORDS.items()}


def normalize_treebank(
    trees: Sequence[Tree], grammar: Grammar, *, keep_annotations: bool = False
) -> NormalizedTrees:
    """Apply `normalize_trees`, and preserve the labels that match a nonterminal of `grammar`."""
    labels = collect_labels(trees) if grammar.rules else []
    candidates = list(dict.fromkeys([*labels, *filter(None, map(remove_indices, labels))]))
    names = {*grammar.nonterminals, *grammar.undefined_nonterminals}
    defined_labels = {
        label for label, name in map_labels(candidates, grammar).items() if name in names
    }
    return normalize_trees(trees, grammar, defined_labels, keep_annotations=keep_annotations)


def map_tree_word(word: str, grammar: Grammar) -> str:
    """Return `word` as `grammar` spells it. `-LRB-` is `(` if only that is a terminal."""
    vocabulary = compute_vocabulary(grammar)
    if word not in vocabulary and _BRACKETS_BY_WORD.get(word) in vocabulary:
        return _BRACKETS_BY_WORD[word]
    return resolve_word(word, grammar)


def map_tagged_tokens(tokens: Iterable[TaggedToken], grammar: Grammar) -> list[TaggedToken]:
    """Return `tokens` with each word and tag spelled as in `grammar`."""
    mapped_tokens = []
    for word, tags in tokens:
        mapped_tags = tuple((_map_tag(tag, grammar), weight) for tag, weight in tags)
        mapped_tokens.append(TaggedToken(resolve_word(word, grammar), mapped_tags))
    return mapped_tokens


def _map_tag(tag: str, grammar: Grammar) -> str:
    """Match `tag` to a nonterminal, a terminal or an exported name, in that order."""
    name = resolve_nonterminal(tag, grammar)
    if tag == WILDCARD_TAG or name in grammar.rule_indices_by_lhs:
        return name
    if (word := resolve_word(tag, grammar)) in compute_vocabulary(grammar):
        return word
    exported_name = _compute_exported_labels([name]).get(name, name)
    return exported_name if exported_name in grammar.rule_indices_by_lhs else name


def _compute_exported_labels(labels: Sequence[str]) -> dict[str, str]:
    return compute_export_names(Grammar("", tuple(Rule(label, ()) for label in labels)))


def map_labels(labels: Sequence[str], grammar: Grammar) -> dict[str, str]:
    """Return the nonterminal for each of `labels`.

    A label that matches no nonterminal gets its exported name if all names in `grammar` are valid
    in NLTK's notation, and is otherwise unchanged.
    """
    names = {*grammar.nonterminals, *grammar.undefined_nonterminals}
    names_by_export = {new: old for old, new in compute_export_names(grammar).items()}
    exported_labels = _compute_exported_labels(labels)

    def map_label(label: str) -> str:
        if (name := resolve_nonterminal(label, grammar)) in names:
            return name
        exported_label = exported_labels.get(label)
        if exported_label and (exported_label in names or not names_by_export):
            return exported_label
        return names_by_export.get(label, label)

    return {label: map_label(label) for label in labels}


def map_rule_counts(counts: Mapping[Rule, int], grammar: Grammar) -> Counter[Rule]:
    """Return the rule `counts` of a treebank, keyed by the unweighted rules of `grammar`.

    A sequence of words matches a terminal that contains spaces. Unmatched rules are retained.
    """
    names = map_labels(list(dict.fromkeys(rule.lhs for rule in counts)), grammar)
    grammar_rules = dict.fromkeys(grammar.strip_weights().rules)
    rules_by_split_form = {_split_terminals(rule): rule for rule in grammar_rules}

    def map_symbol(symbol: Symbol) -> Symbol:
        if isinstance(symbol, Terminal):
            return Terminal(map_tree_word(symbol.word, grammar))
        return names[symbol]

    mapped_counts: Counter[Rule] = Counter()
    for tree_rule, count in counts.items():
        rule = Rule(names[tree_rule.lhs], tuple(map(map_symbol, tree_rule.rhs)))
        if rule not in grammar_rules:
            rule = rules_by_split_form.get(rule, rule)
        mapped_counts[rule] += count
    return mapped_counts


def _split_terminals(rule: Rule) -> Rule:
    """Return `rule` with each terminal split at whitespace, as in a bracketed tree."""
    symbols: list[Symbol] = []
    for symbol in rule.rhs:
        if isinstance(symbol, Terminal):
            symbols.extend(map(Terminal, symbol.word.split()))
        else:
            symbols.append(symbol)
    return Rule(rule.lhs, tuple(symbols))
