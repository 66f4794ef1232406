"""Parsing the sentences of a treebank, and scoring the best trees against it."""

from collections.abc import Sequence

from skeleta.budget import Budget
from skeleta.corpus.normalization import collect_labels
from skeleta.corpus.sentences import resolve_token
from skeleta.errors import LimitError, OutOfBudgetError, SkeletaError
from skeleta.grammar import Grammar, Tree
from skeleta.grammar.characters import list_character_sets
from skeleta.grammar.helpers import splice_helpers
from skeleta.parsing import TaggedToken
from skeleta.parsing.lexical_backoff import parse_with_backoff
from skeleta.parsing.tagged_input import SentenceToken
from skeleta.training.label_mapping import (
    map_labels,
    map_tagged_tokens,
    map_tree_word,
    normalize_treebank,
)
from skeleta.training.parseval import SentenceScore, list_gold_tags, score_sentence
from skeleta.training.tree_transforms import relabel_tree, restore_tree


class TreebankEvaluator:
    """Scores a grammar on the trees of a treebank, one at a time. It is picklable.

    Args:
        grammar: The grammar, with the start symbol to parse from.
        is_raw_text: Whether the sentences of its notation are raw text, which is refused.
        trees: Trees as `read_trees` returns them.
        uses_gold_tags: Give the parser the preterminals of the gold trees.
        max_length: Omit the trees with more words.
        budget_seconds: The time limit for each sentence.

    Attributes:
        gold_trees: The trees to score, without traces and function tags.

    Raises:
        SkeletaError: There is no tree to score, or `grammar` is not context-free over words.
    """

    def __init__(
        self,
        grammar: Grammar,
        trees: Sequence[Tree],
        *,
        is_raw_text: bool,
        uses_gold_tags: bool,
        max_length: int | None,
        budget_seconds: float,
    ) -> None:
        grammar.require_context_free("evaluation")
        if is_raw_text or list_character_sets(grammar):
            raise SkeletaError("evaluation needs a grammar over words, not over raw text")
        self._grammar = grammar
        self._uses_gold_tags = uses_gold_tags
        self._budget_seconds = budget_seconds
        self.gold_trees = [
            tree
            for tree in normalize_treebank(trees, grammar).trees
            if max_length is None or len(tree.words()) <= max_length
        ]
        if not self.gold_trees:
            condition = "" if max_length is None else f" of length {max_length:,} or less"
            raise SkeletaError(f"there is no gold tree{condition} to evaluate on")
        labels = collect_labels(self.gold_trees)
        self._label_by_name = {name: label for label, name in map_labels(labels, grammar).items()}
        self._label_by_name |= {label: label for label in labels}

    def score_tree(self, gold_tree: Tree) -> SentenceScore:
        """Parse the words of `gold_tree`, and score the best tree."""
        try:
            return score_sentence(gold_tree, self._predict_tree(gold_tree))
        except (OutOfBudgetError, LimitError) as error:
            return score_sentence(gold_tree, None)._replace(undecided_reason=str(error))

    def _predict_tree(self, gold_tree: Tree) -> Tree | None:
        grammar = self._grammar
        names = {*grammar.nonterminals, *grammar.undefined_nonterminals}
        tokens: list[SentenceToken] = []
        leaves: list[Tree | str] = []
        for word, tag in zip(gold_tree.words(), list_gold_tags(gold_tree), strict=True):
            if tag is None or not self._uses_gold_tags:
                tokens.append(resolve_token(map_tree_word(word, grammar), grammar))
                leaves.append(word)
                continue
            [token] = map_tagged_tokens([TaggedToken(word, ((tag, 1.0),))], grammar)
            [(name, _)] = token.tags
            tokens.append(token)
            # If the tag is a terminal of the grammar, the parse tree has no node for it.
            leaves.append(word if name in names else Tree(tag, [word]))
        forest = parse_with_backoff(grammar, tokens, None, Budget(self._budget_seconds))
        if (best_parse := next(forest.trees(), None)) is None:
            return None
        tree = restore_tree(splice_helpers(best_parse.tree), self._label_by_name)
        return _replace_leaves(relabel_tree(tree, self._label_by_name), leaves)


def _replace_leaves(tree: Tree, leaves: Sequence[Tree | str]) -> Tree:
    remaining_leaves = list(leaves)  # `fold` visits the leaves from right to left.
    result = tree.fold(
        lambda _: remaining_leaves.pop(), lambda node, children: Tree(node.label, children)
    )
    assert isinstance(result, Tree)
    return result
