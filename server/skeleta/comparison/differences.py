"""The sentences and trees that only one of two grammars has, with the rules responsible."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice

from skeleta.automata import difference
from skeleta.automata.equivalence.union import build_union_grammar
from skeleta.budget import Budget
from skeleta.comparison.language_equivalence import MAX_SEARCH_LENGTH, GrammarPair
from skeleta.comparison.result import DifferenceWitness, ExclusiveTree
from skeleta.errors import LimitError, OutOfBudgetError
from skeleta.generation.enumeration import WordSequence, iter_shortest_sentences
from skeleta.generation.sampling import iter_sampled_sentences
from skeleta.grammar import Grammar, Rhs, Rule, Symbol, Terminal, Tree, cache_per_grammar
from skeleta.grammar.helpers import is_helper, splice_helpers
from skeleta.grammar.tree import SIGMA
from skeleta.parsing import parse

MAX_LISTED_SENTENCES = 5

_MAX_ENUMERATED_CANDIDATES = 1_500
_MAX_ENUMERATED_LENGTH = 40
_MAX_SAMPLED_CANDIDATES = 300
_MAX_EXPLAINED_SENTENCES = 40
"""The listed sentences are selected from this many, to show different causes."""

_MAX_SEARCH_SECONDS = 5.0

type _Labelings = Mapping[Symbol, Tree | str]
"""For each symbol that derives a skeleton, one parse tree with that skeleton."""


def find_exclusive_sentences(
    pair: GrammarPair, witness: DifferenceWitness, budget: Budget
) -> tuple[list[ExclusiveTree], list[ExclusiveTree]]:
    """Return, for each grammar, a few short sentences that only it accepts, by a bounded search.

    Args:
        pair: Two grammars with different languages.
        witness: A sentence that only one accepts. It is listed even if `budget` expires.
        budget: The time limit.
    """
    budget = budget.allocate_share(max_seconds=_MAX_SEARCH_SECONDS)

    def find_trees(index: int, share: Budget) -> list[ExclusiveTree]:
        grammar, other = pair.grammars[index], pair.grammars[1 - index]
        added_indices = _find_added_rules(grammar, other)
        trees_by_sentence: dict[WordSequence, ExclusiveTree] = {}
        if witness.only_in == index and witness.skeleton:
            exclusive_tree = _explain_skeleton(witness.skeleton, grammar, other)
            trees_by_sentence[tuple(witness.skeleton.words())] = exclusive_tree

        def has_every_cause() -> bool:
            trees = trees_by_sentence.values()
            blamed_indices = {rule_index for tree in trees for rule_index in tree.rules}
            is_complete = bool(added_indices) and added_indices <= blamed_indices
            return is_complete and len(trees) > MAX_LISTED_SENTENCES

        def add_trees(candidate_grammar: Grammar, max_count: int) -> None:
            for words in _iter_candidates(candidate_grammar, share):
                if len(trees_by_sentence) >= max_count or has_every_cause():
                    return
                if words in trees_by_sentence or parse(other, words, budget=share).accepted:
                    continue
                tree = next(parse(grammar, words, budget=share).trees()).tree
                trees_by_sentence[words] = _explain_tree(tree, grammar, other)

        with suppress(OutOfBudgetError, LimitError):
            # With one word of each class, the search reaches longer sentences and more causes.
            add_trees(pair.build_candidates(budget)[index], _MAX_EXPLAINED_SENTENCES)
            if 0 < len(trees_by_sentence) < MAX_LISTED_SENTENCES:
                candidates = pair.build_candidates(budget, merges_terminals=False)
                add_trees(candidates[index], MAX_LISTED_SENTENCES)
        return _select_diverse_trees(list(trees_by_sentence.values()))

    return find_trees(0, budget.allocate_share(0.5)), find_trees(1, budget)


def _iter_candidates(grammar: Grammar, budget: Budget) -> Iterator[WordSequence]:
    """Yield the shortest sentences of `grammar`, and then samples if more exist."""
    sentences = iter_shortest_sentences(grammar, budget=budget, max_length=MAX_SEARCH_LENGTH)
    for candidate_count, words in enumerate(sentences, 1):
        yield words
        if candidate_count == _MAX_ENUMERATED_CANDIDATES or len(words) > _MAX_ENUMERATED_LENGTH:
            samples = iter_sampled_sentences(grammar, budget=budget)
            yield from islice(samples, _MAX_SAMPLED_CANDIDATES)
            return


def _select_diverse_trees(trees: Sequence[ExclusiveTree]) -> list[ExclusiveTree]:
    """Return the shortest trees, preferring those that blame a rule which no shorter one does."""
    blamed_indices: set[int] = set()
    novel_trees, other_trees = [], []
    for tree in sorted(trees, key=_count_words):
        if blamed_indices.issuperset(tree.rules):
            other_trees.append(tree)
        else:
            novel_trees.append(tree)
        blamed_indices.update(tree.rules)
    return sorted([*novel_trees, *other_trees][:MAX_LISTED_SENTENCES], key=_count_words)


def _count_words(tree: ExclusiveTree) -> int:
    return len(tree.tree.words())


def find_exclusive_skeletons(
    grammars: tuple[Grammar, Grammar], witness: DifferenceWitness, budget: Budget
) -> tuple[ExclusiveTree | None, ExclusiveTree | None]:
    """Return, for each of `grammars`, a smallest tree whose skeleton the other lacks, or None.

    `witness` is such a skeleton for one of them. The other is None also if `budget` expires.
    """

    def find_tree(index: int) -> ExclusiveTree | None:
        grammar, other = grammars[index], grammars[1 - index]
        skeleton = witness.skeleton if witness.only_in == index else None
        if witness.only_in != index and not _is_subgrammar(grammar, other):
            share = budget.allocate_share(0.5, max_seconds=_MAX_SEARCH_SECONDS)
            with suppress(OutOfBudgetError):
                result = difference(_unite_grammars(grammar, other, share), other, budget=share)
                skeleton = result.skeleton if result else None
        return _explain_skeleton(skeleton, grammar, other) if skeleton else None

    if any(grammar.start not in grammar.rule_indices_by_lhs for grammar in grammars):
        return None, None
    return find_tree(0), find_tree(1)


def _find_added_rules(grammar: Grammar, other: Grammar) -> set[int]:
    """Return the indices of the rules of `grammar` that `other` lacks, regardless of weights."""
    other_rules = _collect_unweighted_rules(other)
    return {
        index for index, (lhs, rhs, _) in enumerate(grammar.rules) if (lhs, rhs) not in other_rules
    }


def _is_subgrammar(grammar: Grammar, other: Grammar) -> bool:
    """Return whether each parse tree of `grammar` is one of `other`, by comparing their rules."""
    return (
        grammar.start == other.start
        and other.rule_indices_by_lhs.keys().isdisjoint(grammar.undefined_nonterminals)
        and not _find_added_rules(grammar, other)
    )


def _unite_grammars(first: Grammar, second: Grammar, budget: Budget) -> Grammar:
    """Return a grammar with the skeletons of both `first` and `second`."""
    union, (first_names, second_names) = build_union_grammar(first, second, budget)
    roots, start = (first_names[first.start], second_names[second.start]), "\nstart"
    start_rules = (Rule(start, rule.rhs) for rule in union.rules if rule.lhs in roots)
    return Grammar(start, (*start_rules, *union.rules))


def label_skeleton(skeleton: Tree, grammar: Grammar) -> Tree | None:
    """Return a parse tree of `grammar` that has `skeleton`, with its helper nodes, or None."""

    def label_node(node: Tree, children: list[_Labelings]) -> _Labelings:
        if node.label != SIGMA:  # An undefined nonterminal is a leaf.
            return {node.label: node}
        return _apply_rules(grammar, children)

    tree = skeleton.fold(_label_token, label_node).get(grammar.start)
    return tree if isinstance(tree, Tree) else None


def _label_token(word: str) -> _Labelings:
    return {Terminal(word): word}


def _apply_rules(grammar: Grammar, children: Sequence[_Labelings]) -> _Labelings:
    """Return the labelings of a node, given those of its `children`."""
    rules_by_key = _index_rules_by_first_symbol(grammar)
    keys = [(len(children), symbol) for symbol in children[0]] if children else [(0, None)]
    labelings: dict[Symbol, Tree | str] = {}
    for index in sorted(chain.from_iterable(rules_by_key.get(key, ()) for key in keys)):
        lhs, rhs, _ = grammar.rules[index]
        pairs = list(zip(rhs, children, strict=True))
        if lhs not in labelings and all(symbol in child for symbol, child in pairs):
            labelings[lhs] = Tree(lhs, [child[symbol] for symbol, child in pairs], index)
    return labelings


@cache_per_grammar
def _index_rules_by_first_symbol(grammar: Grammar) -> Mapping[tuple[int, object], Sequence[int]]:
    """Map a length and a first symbol, or `(0, None)`, to the indices of such rules."""
    indices = defaultdict[tuple[int, object], list[int]](list)
    for index, (_, rhs, _) in enumerate(grammar.rules):
        indices[len(rhs), rhs[0] if rhs else None].append(index)
    return indices


def _explain_skeleton(skeleton: Tree, grammar: Grammar, other: Grammar) -> ExclusiveTree:
    tree = label_skeleton(skeleton, grammar)
    assert tree is not None
    return _explain_tree(tree, grammar, other)


def _explain_tree(tree: Tree, grammar: Grammar, other: Grammar) -> ExclusiveTree:
    """Find the rules of `tree` because of which `other` lacks its skeleton.

    If the grammars share their names, these are the rules that `other` does not have. Otherwise,
    and with operators, they are the rules of the lowest subtrees whose skeleton `other` lacks.
    """
    nodes = [node for node in tree.iter_preorder() if isinstance(node, Tree)]
    used_indices = {node.rule_index for node in nodes if node.rule_index >= 0}
    other_rules = _collect_unweighted_rules(other)
    blamed_indices = {
        index for index in used_indices if grammar.rules[index][:2] not in other_rules
    }
    has_shared_names = 2 * len(blamed_indices) <= len(used_indices) and not grammar.helpers
    if not blamed_indices or not has_shared_names:
        blamed_indices = _find_unmatched_rules(tree, other) or {tree.rule_index}
    # A helper's rule is not written anywhere, so its nearest written ancestor stands for it.
    written_indices = set()
    stack = [(tree, tree.rule_index)]
    while stack:
        node, written_index = stack.pop()
        if not is_helper(node.label):
            written_index = node.rule_index
        if node.rule_index in blamed_indices:
            written_indices.add(written_index)
        stack += [(child, written_index) for child in node.children if isinstance(child, Tree)]
    rules = {index: grammar.rules[index] for index in sorted(written_indices)}
    return ExclusiveTree(splice_helpers(tree), rules)


@cache_per_grammar
def _collect_unweighted_rules(grammar: Grammar) -> frozenset[tuple[str, Rhs]]:
    return frozenset([(lhs, rhs) for lhs, rhs, _ in grammar.rules])


def _find_unmatched_rules(tree: Tree, other: Grammar) -> set[int]:
    rule_indices = set()

    def label_node(node: Tree, children: list[_Labelings]) -> _Labelings:
        if node.rule_index < 0:
            return {node.label: node}
        labelings = _apply_rules(other, children)
        if not labelings and all(children):
            rule_indices.add(node.rule_index)
        return labelings

    tree.fold(_label_token, label_node)
    return rule_indices
