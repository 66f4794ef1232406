"""Whether two grammars with different skeletons have the same sentences, which is undecidable.

Three proofs are tried: by derivation, by finite automata, and by removing unit rules. If all fail,
sentences are generated shortest first and parsed with the other grammar. Only sentences that use
an unproved rule can differ, so the search reaches an edit deep in a large grammar at once.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from heapq import merge
from itertools import zip_longest

from skeleta.automata import difference
from skeleta.automata.equivalence.union import build_union_grammar
from skeleta.automata.nondeterministic import NondeterministicAutomaton
from skeleta.budget import Budget
from skeleta.comparison.derivability import build_candidate_grammars
from skeleta.comparison.regular_equivalence import NotRegularError, find_shortest_difference
from skeleta.comparison.result import DifferenceWitness, LanguageComparison
from skeleta.errors import LimitError, OutOfBudgetError
from skeleta.generation.enumeration import WordSequence, iter_shortest_sentences
from skeleta.generation.sampling import iter_sampled_sentences
from skeleta.grammar import Grammar, Rule, Terminal
from skeleta.grammar.analysis.reachability import find_reachable_undefined
from skeleta.grammar.analysis.shortest_yield import compute_shortest_yields
from skeleta.grammar.transform.trim import trim_grammar
from skeleta.grammar.transform.unit_removal import remove_unit_rules
from skeleta.limits import MAX_SENTENCE_LENGTH
from skeleta.parsing import parse

MAX_SEARCH_LENGTH = 500
"""The enumeration ends at sentences of this length, unless every candidate is longer."""

_MAX_WITNESS_YIELD_LENGTH = 5_000
"""A longer yield of the structural witness is not parsed."""

_MAX_EXTRA_SAMPLE_LENGTH = 30
"""A sampled sentence is at most this much longer than the exhaustively checked length."""

_WITNESS_BUDGET_SHARE = 0.6
_PROOF_BUDGET_SHARE = 0.2

_ENUMERATION_BUDGET_SHARE = 0.7
"""The fraction of the search's budget that is spent before random sampling starts."""

_SEARCH_BUDGET_SHARE = 1 / 3
_MAX_SEARCH_SECONDS = 600
"""A search that finds no witness may never end, so it gets only a part of the budget."""


class GrammarPair:
    """Two grammars, with the derived grammars that the proofs and the listing share."""

    def __init__(self, first: Grammar, second: Grammar) -> None:
        self.grammars = first, second
        self._simplified: dict[bool, tuple[Grammar, Grammar]] = {}
        self._candidates: dict[bool, tuple[Grammar, Grammar]] = {}

    def simplify_grammars(
        self, budget: Budget, *, merges_terminals: bool = True
    ) -> tuple[Grammar, Grammar]:
        """Trim both grammars. `merges_terminals` retains one of each interchangeable class."""
        if merges_terminals not in self._simplified:
            first, second = map(trim_to_defined_start, self.grammars)
            self._simplified[merges_terminals] = (
                _merge_terminals(first, second, budget) if merges_terminals else (first, second)
            )
        return self._simplified[merges_terminals]

    def build_candidates(
        self, budget: Budget, *, merges_terminals: bool = True
    ) -> tuple[Grammar, Grammar]:
        """Return the result of `build_candidate_grammars` for the simplified grammars."""
        if merges_terminals not in self._candidates:
            first, second = self.simplify_grammars(budget, merges_terminals=merges_terminals)
            self._candidates[merges_terminals] = build_candidate_grammars(first, second, budget)
        return self._candidates[merges_terminals]


def compare_sentences(
    pair: GrammarPair, structure_witness: DifferenceWitness | None, budget: Budget
) -> LanguageComparison:
    """Compare the languages of two grammars within `budget`.

    An undefined nonterminal derives no sentence. A proof of equality is reported only if it also
    holds whatever the undefined nonterminals are later defined as.

    Args:
        structure_witness: A skeleton that only one grammar has. Its yield is tested first.
    """
    result = _LanguageComparator(pair, budget).compare_languages(structure_witness)
    has_undefined = any(
        find_reachable_undefined(grammar, [grammar.start]) for grammar in pair.grammars
    )
    if not result.proof or not has_undefined:
        return result
    general_pair = GrammarPair(*map(_define_placeholders, pair.grammars))
    general_result = _LanguageComparator(general_pair, budget).compare_languages(None)
    if general_result.proof:
        return general_result
    return LanguageComparison(depends_on_undefined=True)


class _LanguageComparator:
    """Improves `_result` step by step. It is valid at all times, so the budget may expire."""

    def __init__(self, pair: GrammarPair, budget: Budget) -> None:
        self._result = LanguageComparison()
        self._pair = pair
        self._grammars = pair.grammars
        self._budget = budget

    def compare_languages(self, structure_witness: DifferenceWitness | None) -> LanguageComparison:
        with suppress(OutOfBudgetError, LimitError):
            if structure_witness and structure_witness.skeleton:
                words = structure_witness.skeleton.words()
                if len(words) <= _MAX_WITNESS_YIELD_LENGTH:
                    self._try_witness(words, self._budget.allocate_share(_WITNESS_BUDGET_SHARE))
        with suppress(OutOfBudgetError, LimitError):
            self._prove_or_refute()
        return self._result

    def _prove_or_refute(self) -> None:
        self._budget.raise_if_expired()
        first, second = self._pair.simplify_grammars(self._budget)
        candidate_grammars = self._pair.build_candidates(self._budget)
        if not any(grammar.rules for grammar in candidate_grammars):
            self._result = LanguageComparison("Each grammar derives every rule of the other.")
            return
        # With a witness there is nothing to prove, but the search may find a shorter one.
        if not self._result.witness and (
            self._try_finite_automata(first, second) or self._try_unit_removal(first, second)
        ):
            return
        budget = self._budget.allocate_share(_SEARCH_BUDGET_SHARE, max_seconds=_MAX_SEARCH_SECONDS)
        try:
            self._enumerate_candidates(
                candidate_grammars, budget.allocate_share(_ENUMERATION_BUDGET_SHARE)
            )
        except OutOfBudgetError:
            if not self._result.witness:
                self._sample_candidates(candidate_grammars, budget)

    def _try_finite_automata(self, first: Grammar, second: Grammar) -> bool:
        """Decide the question exactly if both grammars are regular. Return whether they are."""
        try:
            words = find_shortest_difference(
                first, second, self._budget.allocate_share(_PROOF_BUDGET_SHARE)
            )
        except NotRegularError, OutOfBudgetError:
            return False
        if words is None:
            proof = "Both languages are regular, and their finite automata agree."
            self._result = LanguageComparison(proof)
        else:
            self._set_checked_length(len(words) - 1)
            self._try_witness(words, self._budget)
        return True

    def _try_unit_removal(self, first: Grammar, second: Grammar) -> bool:
        """Look for a proof on the grammars without unit rules. Return whether there is one."""
        budget = self._budget.allocate_share(_PROOF_BUDGET_SHARE)
        with suppress(OutOfBudgetError, LimitError):
            first, second = remove_unit_rules(first, budget), remove_unit_rules(second, budget)
            if difference(first, second, budget=budget) is None:
                proof = "Without unit rules, they have the same skeletons."
                self._result = LanguageComparison(proof)
            elif not any(
                grammar.rules for grammar in build_candidate_grammars(first, second, budget)
            ):
                proof = "Without unit rules, each derives every rule of the other."
                self._result = LanguageComparison(proof)
        return self._result.proof is not None

    def _enumerate_candidates(self, candidate_grammars: Sequence[Grammar], budget: Budget) -> None:
        """Test the candidates of both grammars in order of length, until one is a witness."""

        def iter_candidates(grammar_index: int) -> Iterator[tuple[int, int, WordSequence]]:
            for words in iter_shortest_sentences(candidate_grammars[grammar_index], budget=budget):
                yield len(words), grammar_index, words

        min_length = min(
            compute_shortest_yields(grammar)[grammar.start].length
            for grammar in candidate_grammars
            if grammar.rules
        )
        self._set_checked_length(min(min_length - 1, MAX_SENTENCE_LENGTH.maximum))
        max_length = max(min_length, MAX_SEARCH_LENGTH)
        if (witness := self._result.witness) and witness.skeleton:
            max_length = len(witness.skeleton.words()) - 1
        for length, grammar_index, words in merge(iter_candidates(0), iter_candidates(1)):
            self._set_checked_length(length - 1)
            if length > max_length or self._try_candidate(grammar_index, words, budget):
                return
        self._result = LanguageComparison(
            "Only finitely many could differ, and each of those was parsed."
        )

    def _sample_candidates(self, candidate_grammars: Sequence[Grammar], budget: Budget) -> None:
        """Test random candidates, for grammars with too many short sentences to enumerate."""
        max_length = self._result.checked_length + _MAX_EXTRA_SAMPLE_LENGTH
        samplers = [
            iter_sampled_sentences(grammar, budget=budget, max_length=max_length)
            for grammar in candidate_grammars
        ]
        for samples in zip_longest(*samplers):
            for grammar_index, words in enumerate(samples):
                if words is not None and self._try_candidate(grammar_index, words, budget):
                    return

    def _try_candidate(self, grammar_index: int, words: WordSequence, budget: Budget) -> bool:
        """Record a sentence of one grammar as the witness if the other grammar rejects it."""
        other_forest = parse(self._grammars[1 - grammar_index], words, budget=budget)
        return not other_forest.accepted and self._try_witness(words, self._budget)

    def _try_witness(self, words: Sequence[str], budget: Budget) -> bool:
        """Record `words` as the witness if exactly one grammar accepts them."""
        forests = [parse(grammar, words, budget=budget) for grammar in self._grammars]
        if forests[0].accepted == forests[1].accepted:
            return False
        grammar_index = 0 if forests[0].accepted else 1
        skeleton = next(forests[grammar_index].trees()).tree.skeleton()
        size = sum(1 for _ in skeleton.iter_preorder())
        witness = DifferenceWitness(skeleton, size, only_in=grammar_index)
        self._result = self._result._replace(witness=witness)
        return True

    def _set_checked_length(self, length: int) -> None:
        self._result = self._result._replace(checked_length=length)


def _define_placeholders(grammar: Grammar) -> Grammar:
    """Give each undefined nonterminal a rule for a new terminal that stands for all its yields."""
    # Line feeds distinguish these from the terminals of a source file.
    placeholder_rules = [
        Rule(name, (Terminal(f"\n\n{name}"),))
        for name in find_reachable_undefined(grammar, [grammar.start])
    ]
    return Grammar(grammar.start, (*grammar.strip_weights().rules, *placeholder_rules))


def _merge_terminals(first: Grammar, second: Grammar, budget: Budget) -> tuple[Grammar, Grammar]:
    """Retain the rules with one representative of each class of interchangeable terminals."""
    union, (first_names, second_names) = build_union_grammar(first, second, budget)
    roots = [first_names[first.start], second_names[second.start]]
    terminal_classes = NondeterministicAutomaton(union, roots, budget).leaf_states
    representatives = {number: terminal for terminal, number in reversed(terminal_classes.items())}
    removed_terminals = terminal_classes.keys() - representatives.values()

    def remove_terminals(grammar: Grammar) -> Grammar:
        rules = (
            Rule(lhs, rhs) for lhs, rhs, _ in grammar.rules if removed_terminals.isdisjoint(rhs)
        )
        return Grammar(grammar.start, tuple(rules))

    return remove_terminals(first), remove_terminals(second)


def trim_to_defined_start(grammar: Grammar) -> Grammar:
    """Return the useful rules of `grammar`, or only `S -> S` if its language is empty."""
    trimmed = trim_grammar(grammar)
    if trimmed.rules:
        return trimmed
    return Grammar(grammar.start, (Rule(grammar.start, (grammar.start,)),))
