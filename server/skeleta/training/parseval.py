"""PARSEVAL scores (Black et al. 1991), with the conventions of evalb's `COLLINS.prm`."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from skeleta.corpus.normalization import TOP_LABELS
from skeleta.grammar import Tree

_DELETED_LABELS = frozenset({"TOP", "-NONE-", ",", ":", "``", "''", "."})
_EQUIVALENT_LABELS = {"PRT": "ADVP"}
_FUNCTION_TAGS = re.compile(r"[-=].*")

type _Bracket = tuple[str, int, int]


class SentenceScore(NamedTuple):
    """The bracket counts of one sentence.

    Attributes:
        tree: The best parse tree, with the labels of the gold trees. None if there is none.
        undecided_reason: Why the parser did not finish, if it did not.
    """

    matched_count: int
    gold_count: int
    predicted_count: int
    tree: Tree | None
    undecided_reason: str | None = None

    @property
    def is_exact_match(self) -> bool:
        counts_agree = self.matched_count == self.gold_count == self.predicted_count
        return self.tree is not None and counts_agree


class Evaluation(NamedTuple):
    """The PARSEVAL scores of a grammar on a treebank. Each ratio is between 0 and 1.

    Attributes:
        sentences: The number of gold trees.
        parsed: The number of their sentences that got a tree.
        precision: Matched brackets divided by predicted brackets.
        recall: Matched brackets divided by gold brackets, including those of unparsed sentences.
        f1: The harmonic mean of `precision` and `recall`.
        exact_match: The fraction of `sentences` whose brackets all match.
        undecided: The number of sentences that are unparsed because of the budget or a limit.
        scores: The bracket counts and the predicted `tree` of each sentence.
    """

    sentences: int
    parsed: int
    precision: float
    recall: float
    f1: float
    exact_match: float
    undecided: int
    scores: tuple[SentenceScore, ...]


def list_gold_tags(tree: Tree) -> list[str | None]:
    """Return the preterminal of each word of `tree`, or None for a word that has siblings."""
    tags: list[str | None] = []
    previous: Tree | str = ""
    for node in tree.iter_preorder():
        if isinstance(node, str):
            is_tagged = isinstance(previous, Tree) and previous.is_preterminal
            tags.append(previous.label if isinstance(previous, Tree) and is_tagged else None)
        previous = node
    return tags


def score_sentence(gold_tree: Tree, predicted_tree: Tree | None) -> SentenceScore:
    """Compare two trees of the same words. The gold tags decide which words are punctuation."""
    is_scored = (tag not in _DELETED_LABELS for tag in list_gold_tags(gold_tree))
    positions = list(accumulate(is_scored, initial=0))
    gold = _collect_brackets(gold_tree, positions)
    predicted = _collect_brackets(predicted_tree, positions) if predicted_tree else Counter()
    return SentenceScore(
        (gold & predicted).total(), gold.total(), predicted.total(), predicted_tree
    )


def _collect_brackets(tree: Tree, positions: Sequence[int]) -> Counter[_Bracket]:
    """Return the scored brackets. `positions[i]` is the number of scored words before word `i`."""
    brackets = Counter[_Bracket]()
    word_index = 0
    stack: list[Tree | str | tuple[Tree, int]] = [tree]  # A pair is a node to close, and its start.
    while stack:
        match stack.pop():
            case str():
                word_index += 1
            case Tree() as node:
                stack += [(node, positions[word_index]), *reversed(node.children)]
            case node, start:
                label, end = _FUNCTION_TAGS.sub("", node.label), positions[word_index]
                is_deleted = label in _DELETED_LABELS or (node is tree and label in TOP_LABELS)
                if start < end and not is_deleted and not node.is_preterminal:
                    brackets[_EQUIVALENT_LABELS.get(label, label), start, end] += 1
    return brackets


def summarize_scores(sentence_scores: Iterable[SentenceScore]) -> Evaluation:
    """Return the totals over all brackets. A ratio with the denominator 0 is 0."""
    scores = tuple(sentence_scores)
    matched_count = sum(score.matched_count for score in scores)
    gold_count = sum(score.gold_count for score in scores)
    predicted_count = sum(score.predicted_count for score in scores)
    return Evaluation(
        sentences=len(scores),
        parsed=sum(score.tree is not None for score in scores),
        precision=matched_count / max(1, predicted_count),
        recall=matched_count / max(1, gold_count),
        f1=2 * matched_count / max(1, gold_count + predicted_count),
        exact_match=sum(score.is_exact_match for score in scores) / max(1, len(scores)),
        undecided=sum(score.undecided_reason is not None for score in scores),
        scores=scores,
    )
