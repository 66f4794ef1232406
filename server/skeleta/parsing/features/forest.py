"""The `Forest` of a sentence under a feature grammar."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import override

from skeleta.budget import Budget
from skeleta.errors import UnboundedStructureError
from skeleta.grammar.features import FeatureGrammar
from skeleta.parsing.features.differences import build_choice_point
from skeleta.parsing.forest.ambiguous_nodes import ChoicePoint
from skeleta.parsing.forest.forest import Forest, Parse, parse
from skeleta.parsing.recovery.partial_parses import PartialParse
from skeleta.parsing.recovery.viable_prefix import DottedRule, next_words
from skeleta.parsing.tagged_input import SentenceToken, get_tags, get_word
from skeleta.unification.approximation import DEFAULT_MAX_STEPS, compute_approximation
from skeleta.unification.chart import parse_words
from skeleta.unification.forest import PackedForest

_COMPARED_TREES_PER_CHOICE = 4


def find_next_feature_words(
    grammar: FeatureGrammar, prefix: Sequence[SentenceToken], start: str, budget: Budget
) -> list[str]:
    """Return the words that follow `prefix`: in the backbone, if no approximation is exact."""
    approximation = compute_approximation(grammar, start, DEFAULT_MAX_STEPS, budget)
    source = approximation.grammar if approximation.is_exact else grammar.backbone
    return next_words(source, prefix, start, budget)


class FeatureForest(Forest):
    """All trees of a sentence. Their labels show their features.

    `position` is that of the backbone, and `expected` and `may_end` apply the features there.

    Raises:
        SkeletaError: A token has tags.
        OutOfBudgetError: `budget` expired, or the structures exceed a size limit.
    """

    def __init__(
        self, grammar: FeatureGrammar, tokens: Sequence[SentenceToken], start: str, budget: Budget
    ) -> None:
        if any(map(get_tags, tokens)):
            grammar.require_context_free("parsing tagged words")
        self.grammar = grammar
        self._words = tuple(map(get_word, tokens))
        self._start_symbol = start
        self._budget = budget
        try:
            self._packed_forest = parse_words(grammar, self._words, start, budget)
        except UnboundedStructureError:
            if self.backbone_forest.accepted:
                raise
            self._packed_forest = PackedForest([], budget)

    @cached_property
    def backbone_forest(self) -> Forest:
        """The trees that the sentence has if features are ignored."""
        return parse(self.grammar.backbone, self._words, self._start_symbol, self._budget)

    @cached_property
    @override
    def words(self) -> tuple[str, ...]:
        return self._words

    @property
    @override
    def accepted(self) -> bool:
        return not self._packed_forest.is_empty

    @cached_property
    @override
    def count(self) -> int | float:
        return self._packed_forest.tree_count

    @cached_property
    @override
    def log_probability(self) -> None:
        return None

    @override
    def trees(self) -> Iterator[Parse]:
        return (Parse(tree, None) for tree in self._packed_forest.iter_trees())

    @override
    def choices(self, most: int = 10) -> list[ChoicePoint]:
        """Return up to `most` constituents in which the first tree differs from the next ones."""
        trees = self._packed_forest.iter_trees()
        if (first_tree := next(trees, None)) is None:
            return []
        choice_points: dict[str, ChoicePoint] = {}
        for tree in islice(trees, most * _COMPARED_TREES_PER_CHOICE):
            choice_point = build_choice_point(self.grammar, first_tree, tree)
            choice_points.setdefault(choice_point.description, choice_point)
        return list(choice_points.values())[:most]

    @override
    def rule_counts(self) -> dict[int, float]:
        return {}

    @property
    @override
    def position(self) -> int:
        return self.backbone_forest.position

    @cached_property
    @override
    def expected(self) -> list[str]:
        prefix = self._words[: self.position]
        return find_next_feature_words(self.grammar, prefix, self._start_symbol, self._budget)

    @property
    @override
    def may_end(self) -> bool:
        prefix = self._words[: self.position]
        return parse(self.grammar, prefix, self._start_symbol, self._budget).accepted

    @override
    def pending(self) -> list[DottedRule]:
        """Return the incomplete items of the backbone."""
        return self.backbone_forest.pending()

    @override
    def pieces(self) -> list[PartialParse]:
        """Return those longest constituents of the backbone whose features unify."""
        return [
            piece
            for piece in self.backbone_forest.pieces()
            if parse(
                self.grammar, self._words[piece.start : piece.end], piece.label, self._budget
            ).accepted
        ]
