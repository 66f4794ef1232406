"""Rule coverage: the rules that occur in some parse tree of some test sentence."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from skeleta.budget import Budget
from skeleta.corpus.sentences import SentenceLine
from skeleta.errors import LimitError, OutOfBudgetError
from skeleta.grammar import Grammar, Rule, cache_per_grammar
from skeleta.grammar.analysis.reachability import find_useful_rules
from skeleta.grammar.helpers import is_helper
from skeleta.parsing import parse
from skeleta.syntax import Document, Example, OriginKind


class RuleUsage(NamedTuple):
    """The use of one written rule.

    Attributes:
        rule: The rule, in the grammar's notation.
        line: Its line number, from 1.
        rule_index: Its index in `Grammar.rules`.
        sentence_count: The number of sentences with a parse tree that uses it.
        is_useful: Whether any sentence of the grammar can use it.
    """

    rule: str
    line: int
    rule_index: int
    sentence_count: int
    is_useful: bool


class Coverage(NamedTuple):
    """The rule coverage of a test suite.

    Attributes:
        usages: One entry for each written rule, in order.
        unparsed: The number of sentences that should parse and do not.
        undecided: The number of sentences that the budget or a limit left out.
    """

    usages: tuple[RuleUsage, ...]
    unparsed: int
    undecided: int

    @property
    def rules(self) -> int:
        """The number of written rules."""
        return len(self.usages)

    @property
    def covered(self) -> int:
        """The number of rules that some sentence uses."""
        return self.rules - len(self.uncovered)

    @property
    def uncovered(self) -> list[RuleUsage]:
        """The rules that no sentence uses."""
        return [usage for usage in self.usages if not usage.sentence_count]


def compute_coverage(
    document: Document, budget: Budget, sentences: Iterable[Example | SentenceLine]
) -> Coverage:
    """Return the coverage of `sentences`. One that must not parse covers nothing.

    Raises:
        SkeletaError: The grammar has features.
    """
    document.grammar.require_context_free("rule coverage")
    grammar = _build_convergent_grammar(document.grammar)
    sentence_counts = Counter[int]()
    unparsed_count = undecided_count = 0
    for words, start in _iter_positive_sentences(sentences):
        try:
            budget.raise_if_expired()
            forest = parse(grammar, words, start, budget)
            sentence_counts.update(forest.rule_counts().keys())
            unparsed_count += not forest.accepted
        except OutOfBudgetError, LimitError:
            undecided_count += 1
    useful_indices = set(find_useful_rules(document.grammar, document.roots))
    usages = []
    for index, rule in enumerate(document.grammar.rules):
        if is_helper(rule.lhs):
            continue
        origin = document.get_rule_origin(index)
        if origin.kind is not OriginKind.IMPORTED:
            text, line = document.printer.format_rule(rule), origin.body.line + 1
            usages.append(
                RuleUsage(text, line, index, sentence_counts[index], index in useful_indices)
            )
    return Coverage(tuple(usages), unparsed_count, undecided_count)


def _iter_positive_sentences(
    sentences: Iterable[Example | SentenceLine],
) -> Iterator[tuple[Sequence[str], str | None]]:
    for sentence in sentences:
        if sentence.expected is None or sentence.expected:
            yield sentence.words, sentence.start if isinstance(sentence, Example) else None


@cache_per_grammar
def _build_convergent_grammar(grammar: Grammar) -> Grammar:
    """Weight the rules so that each rule of a forest has a positive and finite expected count.

    The weights of each nonterminal sum to 1/2, so the sums over cycles and ε-trees converge.
    """
    weights = {
        name: Fraction(1, 2 * len(indices)) for name, indices in grammar.rule_indices_by_lhs.items()
    }
    rules = (Rule(rule.lhs, rule.rhs, weights[rule.lhs]) for rule in grammar.rules)
    return Grammar(grammar.start, tuple(rules))
