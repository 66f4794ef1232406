"""The ambiguity search for a feature grammar.

The portfolio runs on context-free approximations in which distinct feature trees stay distinct, so
its proofs carry over. Each of its witnesses is confirmed by the feature parser.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from skeleta.ambiguity.causes import build_cause
from skeleta.ambiguity.result import (
    AmbiguityCause,
    AmbiguityKind,
    AmbiguityResult,
    AmbiguityVerdict,
)
from skeleta.budget import Budget
from skeleta.errors import (
    LimitError,
    MissingDependencyError,
    OutOfBudgetError,
    UnboundedStructureError,
)
from skeleta.generation.enumeration import iter_shortest_sentences
from skeleta.grammar import Grammar, Tree
from skeleta.grammar.features import FeatureGrammar
from skeleta.parsing.features.differences import (
    find_tree_difference,
    format_difference,
    strip_features,
)
from skeleta.parsing.printer import MessagePrinter
from skeleta.syntax import format_accept_key
from skeleta.unification.approximation import Approximation, iter_approximations
from skeleta.unification.chart import parse_words

_INSTANTIATION_SHARE = 0.6
_PORTFOLIO_SHARE = 0.5
_MAX_CAUSE_SEARCH_SECONDS = 2.0

# An inexact approximation is searched when its size reaches this, and then each time it doubles.
_FIRST_SEARCHED_SIZE = 2_000
_SIZE_PER_WORD = 100

type _Portfolio = Callable[[Grammar, Budget], Iterator[AmbiguityResult]]


def decide_feature_ambiguity(
    grammar: FeatureGrammar, budget: Budget, run_portfolio: _Portfolio, printer: MessagePrinter
) -> AmbiguityResult:
    """Search for a sentence with two feature trees. `run_portfolio` searches a plain grammar."""
    search = _FeatureSearch(grammar, budget, run_portfolio, printer)
    try:
        for approximation in _iter_searched_approximations(grammar, budget):
            if result := search.search_approximation(approximation):
                return result
    except (UnboundedStructureError, MissingDependencyError) as error:
        return replace(search.undecided_result, reason=str(error))
    except OutOfBudgetError, LimitError:
        pass
    return search.undecided_result


def _iter_searched_approximations(
    grammar: FeatureGrammar, budget: Budget
) -> Iterator[Approximation]:
    """Yield approximations of growing size, and the last one before any error."""
    share = budget.allocate_share(_INSTANTIATION_SHARE)
    approximations = iter_approximations(grammar, grammar.start, share, preserves_ambiguity=True)
    min_size: float = _FIRST_SEARCHED_SIZE
    skipped_approximation = None
    try:
        for approximation in approximations:
            size = len(approximation.grammar.rules) + _SIZE_PER_WORD * approximation.length
            skipped_approximation = approximation if size < min_size else None
            if size >= min_size:
                min_size = 2 * size
                yield approximation
    except OutOfBudgetError:
        if skipped_approximation:
            yield skipped_approximation
        raise


class _FeatureSearch:
    def __init__(
        self,
        grammar: FeatureGrammar,
        budget: Budget,
        run_portfolio: _Portfolio,
        printer: MessagePrinter,
    ) -> None:
        self._grammar = grammar
        self._budget = budget
        self._run_portfolio = run_portfolio
        self._printer = printer
        self._checked_length = -1

    @property
    def undecided_result(self) -> AmbiguityResult:
        checked_length = None if self._checked_length < 0 else self._checked_length
        return AmbiguityResult(AmbiguityVerdict.UNDECIDED, checked_length=checked_length)

    def search_approximation(self, approximation: Approximation) -> AmbiguityResult | None:
        """Return a verdict, or None after raising the checked length as far as possible."""
        instance, length = approximation
        result = self._search_instance(instance)
        if approximation.is_exact and result.reason:
            return replace(
                result, reason=f"the start symbol `{instance.start}` derives no sentence"
            )
        if approximation.is_exact and result.proof:
            return replace(result, proof=f"{result.proof}, with the features instantiated")
        if result.proof or result.reason:
            self._checked_length = int(length)
        else:
            checked_length = -1 if result.checked_length is None else result.checked_length
            if result.shortest and result.witness is not None:
                checked_length = len(result.witness) - 1
            self._checked_length = max(self._checked_length, int(min(checked_length, length)))
        if result.witness is None:
            return None
        witnesses = [result.witness, *(cause.witness for cause in result.causes)]
        return self._confirm_witnesses(witnesses) or self._search_exhaustively(approximation)

    def _search_instance(self, instance: Grammar) -> AmbiguityResult:
        """Return the portfolio's last result. Its search for more causes is cut short."""
        deadline = Budget()
        share = self._budget.allocate_share(_PORTFOLIO_SHARE)
        limited = Budget(share.remaining_seconds, lambda: share.is_expired or deadline.is_expired)
        for index, result in enumerate(self._run_portfolio(instance, limited)):
            if index == 0 and result.witness is not None:
                deadline = share.allocate_share(max_seconds=_MAX_CAUSE_SEARCH_SECONDS)
        return result

    def _search_exhaustively(self, approximation: Approximation) -> AmbiguityResult | None:
        """Parse each sentence, since the two trees of the portfolio's witness are equal."""
        max_length = None if approximation.is_exact else int(approximation.length)
        checked_length = self._checked_length
        for words in iter_shortest_sentences(
            approximation.grammar, None, self._budget, max_length=max_length
        ):
            if len(words) > checked_length:
                self._checked_length = len(words) - 1
                if result := self._confirm_witnesses([words]):
                    return result
        if max_length is None:
            return AmbiguityResult(AmbiguityVerdict.UNAMBIGUOUS, proof="parsing every sentence")
        self._checked_length = max_length
        return None

    def _confirm_witnesses(self, witnesses: Iterable[Sequence[str]]) -> AmbiguityResult | None:
        grammar = self._grammar
        tree_pairs: list[tuple[Tree, ...]] = []
        for words in sorted(dict.fromkeys(witnesses), key=len):
            try:
                forest = parse_words(grammar, words, grammar.start, self._budget)
                trees = tuple(islice(forest.iter_trees(), 2))
            except OutOfBudgetError:
                if tree_pairs:
                    break
                raise
            if len(trees) == 2:
                tree_pairs.append(trees)
        if not tree_pairs:
            return None
        causes: dict[str, AmbiguityCause] = {}
        for first, second in tree_pairs:
            cause = self._build_cause(first, second)
            causes.setdefault(cause.key, cause)
        witness = tuple(tree_pairs[0][0].words())
        return replace(
            self.undecided_result,
            verdict=AmbiguityVerdict.AMBIGUOUS,
            witness=witness,
            trees=tree_pairs[0],
            shortest=len(witness) == self._checked_length + 1,
            causes=tuple(causes.values()),
        )

    def _build_cause(self, first: Tree, second: Tree) -> AmbiguityCause:
        grammar = self._grammar
        difference = find_tree_difference(grammar, first, second)
        trees, sentence_trees = difference.trees, (first, second)
        if trees[0].rule_index > trees[1].rule_index:
            trees, sentence_trees = (trees[1], trees[0]), (second, first)
        rule_indices = tuple(dict.fromkeys(tree.rule_index for tree in trees))
        kind, explanation = AmbiguityKind.LABELS, format_difference(grammar, difference)
        if difference.is_structural:
            stripped_first, stripped_second = (strip_features(grammar, tree) for tree in trees)
            cause = build_cause(grammar.backbone, stripped_first, stripped_second, self._printer)
            kind, explanation, rule_indices = cause.kind, cause.explanation, cause.rule_indices
        key = format_accept_key([grammar.rules[index] for index in rule_indices])
        witness = tuple(first.words())
        return AmbiguityCause(
            kind, explanation, key, rule_indices, trees, trees, witness, sentence_trees
        )
