"""The portfolio of methods. Ambiguity is undecidable, so they run interleaved until one decides."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from skeleta.ambiguity.approximation.regular import run_approximation_test
from skeleta.ambiguity.enumeration import run_enumeration
from skeleta.ambiguity.lr.counterexample_search import NoveltySearch, ShortestWitnessSearch
from skeleta.ambiguity.lr.noncanonical_test import run_noncanonical_test
from skeleta.ambiguity.lr.product_parser import ProductParser
from skeleta.ambiguity.reduced_grammar import ReducedGrammar
from skeleta.ambiguity.resolved import decide_resolved_ambiguity
from skeleta.ambiguity.result import AmbiguityResult, AmbiguityVerdict
from skeleta.ambiguity.scheduler import (
    CostGenerator,
    CostIterator,
    interleave_methods,
    iter_costs_until,
    run_until,
)
from skeleta.ambiguity.search_state import SearchState
from skeleta.budget import Budget
from skeleta.errors import OutOfBudgetError
from skeleta.grammar import Grammar
from skeleta.grammar.analysis.fixpoints import compute_productive
from skeleta.grammar.analysis.reachability import find_reachable_undefined
from skeleta.grammar.dispatch import is_feature_grammar
from skeleta.lr.indexed_grammar import IndexedGrammar
from skeleta.lr.lalr import LalrAutomaton
from skeleta.parsing.printer import DEFAULT_PRINTER, MessagePrinter
from skeleta.text.messages import format_symbol_list
lazy from skeleta.ambiguity.features import decide_feature_ambiguity

_NONCANONICAL_DEPTHS = (1, 2, 3, 4, 6, 8)

# The fractions of the budget that remains at the first witness, after which each search stops.
_CAUSE_SEARCH_SHARE = 0.2
_SHORTER_WITNESS_SHARE = 0.5

# The search for more causes stops after this cost without a new one, plus the cost before that.
_BASE_IDLE_COST = 25_000
_IDLE_COST_PER_RULE = 1_000
_MAX_IDLE_COST = 2_000_000


def iter_ambiguity_results(
    grammar: Grammar,
    budget: Budget,
    *,
    seed: int = 0,
    is_accepted: Callable[[str], bool] | None = None,
    printer: MessagePrinter = DEFAULT_PRINTER,
    is_quick: bool = False,
) -> Iterator[AmbiguityResult]:
    """Yield the first witness as soon as it is found, and then improved results.

    Args:
        grammar: The grammar to test. Only sentences of its start symbol are considered.
        budget: The time limit. When it expires, the result so far is yielded.
        seed: Varies the order of the search for long witnesses.
        is_accepted: Tests whether the author has accepted the cause with a given key. Accepted
            causes are reported like the others, and the search continues past them.
        printer: Formats the rules and symbols in explanations.
        is_quick: End the search for a shorter witness when the time for more causes ends.

    Yields:
        At least one result. The last is final.
    """
    if is_feature_grammar(grammar):
        run_portfolio = partial(iter_ambiguity_results, seed=seed)
        result = decide_feature_ambiguity(grammar, budget, run_portfolio, printer)
        yield _require_complete_grammar(result, grammar)
        return
    if (resolved := decide_resolved_ambiguity(grammar, budget, printer)) is not None:
        yield _require_complete_grammar(resolved, grammar)
        return
    try:
        state = SearchState(ReducedGrammar(grammar, budget), is_accepted, printer, budget)
    except OutOfBudgetError:
        yield _require_complete_grammar(AmbiguityResult(AmbiguityVerdict.UNDECIDED), grammar)
        return
    methods = _build_portfolio(state, seed)
    with suppress(OutOfBudgetError):
        run_until(lambda: state.is_decided() or budget.is_expired, methods)
        if state.best_cause:
            yield state.build_result()
            yield from _refine_result(state, methods, budget, is_quick=is_quick)
    yield _require_complete_grammar(state.build_result(), grammar)


def decide_ambiguity(
    grammar: Grammar,
    budget: Budget,
    *,
    seed: int = 0,
    is_accepted: Callable[[str], bool] | None = None,
    printer: MessagePrinter = DEFAULT_PRINTER,
) -> AmbiguityResult:
    """Return the final result of `iter_ambiguity_results` for the same arguments."""
    *_, final_result = iter_ambiguity_results(
        grammar, budget, seed=seed, is_accepted=is_accepted, printer=printer
    )
    return final_result


def _require_complete_grammar(result: AmbiguityResult, grammar: Grammar) -> AmbiguityResult:
    """Return `result`, but undecided if it has no witness and `grammar` is incomplete.

    The methods ignore every rule with an undefined nonterminal, and any proof holds vacuously for
    an empty language. A witness remains valid whichever rules are added.
    """
    if result.witness is not None or (reason := describe_incompleteness(grammar)) is None:
        return result
    return replace(result, verdict=AmbiguityVerdict.UNDECIDED, proof=None, reason=reason)


def describe_incompleteness(grammar: Grammar) -> str | None:
    """Return the defect for which the absence of a witness proves nothing, or None."""
    if not grammar.rules:
        return "the grammar has no rules"
    if grammar.start not in grammar.rule_indices_by_lhs:
        return f"the start symbol `{grammar.start}` is undefined"
    undefined = find_reachable_undefined(grammar, [grammar.start])
    if len(undefined) == 1:
        return f"the nonterminal `{undefined[0]}` is undefined"
    if undefined:
        return f"the nonterminals {format_symbol_list(undefined)} are undefined"
    if grammar.start not in compute_productive(grammar):
        return f"the start symbol `{grammar.start}` derives no sentence"
    return None


def _refine_result(
    state: SearchState, methods: CostIterator, budget: Budget, *, is_quick: bool
) -> Iterator[AmbiguityResult]:
    """Search for more causes, and then for a shorter witness. Yield the result in between."""
    cause_budget = budget.allocate_share(_CAUSE_SEARCH_SHARE)
    witness_budget = cause_budget if is_quick else budget.allocate_share(_SHORTER_WITNESS_SHARE)
    _search_for_causes(state, methods, cause_budget)
    if not state.has_shortest_witness and not witness_budget.is_expired:
        yield state.build_result()
        run_until(lambda: state.has_shortest_witness or witness_budget.is_expired, methods)


def _search_for_causes(state: SearchState, methods: CostIterator, budget: Budget) -> None:
    """Advance `methods` for as long as they keep finding new causes."""

    def should_stop() -> bool:
        return state.is_exhausted or state.has_enough_causes or budget.is_expired

    rule_count = len(state.grammar.rhs)
    max_idle_cost = min(_BASE_IDLE_COST + _IDLE_COST_PER_RULE * rule_count, _MAX_IDLE_COST)
    total_cost = cost_at_last_cause = cause_count = 0
    for cost in iter_costs_until(should_stop, methods):
        total_cost += cost
        if state.examined_cause_count > cause_count:
            cause_count = state.examined_cause_count
            cost_at_last_cause = total_cost
        elif total_cost > 2 * cost_at_last_cause + max_idle_cost:
            break


def _build_portfolio(state: SearchState, seed: int) -> CostIterator:
    """Interleave all methods. Those that only give proofs stop at the first witness."""
    weights = {
        run_enumeration(state): 2,
        _run_forward_lr_methods(state, seed): 6,
        iter_costs_until(state.is_decided, _run_backward_lr_methods(state)): 1,
        iter_costs_until(state.is_decided, _prove_by_approximation(state)): 2,
    }
    return interleave_methods(weights)


def _run_forward_lr_methods(state: SearchState, seed: int) -> CostIterator:
    parser = yield from _build_product_parser(state, state.grammar, proof_suffix="")
    if parser is None:
        return
    noncanonical_test = _prove_by_noncanonical_test(state, parser, proof_suffix="")
    weights = {
        ShortestWitnessSearch(parser, state).run(): 2,
        NoveltySearch(parser, state, seed).run(): 2,
        iter_costs_until(state.is_decided, noncanonical_test): 2,
    }
    yield from interleave_methods(weights)


def _run_backward_lr_methods(state: SearchState) -> CostIterator:
    proof_suffix = ", reading from right to left"
    parser = yield from _build_product_parser(state, state.grammar.build_reversed(), proof_suffix)
    if parser is not None:
        yield from _prove_by_noncanonical_test(state, parser, proof_suffix)


def _build_product_parser(
    state: SearchState, grammar: IndexedGrammar, proof_suffix: str
) -> CostGenerator[ProductParser | None]:
    """Return the product parser, or record a proof and return None if `grammar` is LALR(1)."""
    automaton = LalrAutomaton(grammar)
    yield from automaton.build_tables()
    yield from automaton.find_conflicts()
    if not automaton.conflicts:
        state.proof = f"an LALR(1) table with no conflict{proof_suffix}"
        return None
    parser = ProductParser(automaton)
    yield from parser.build_tables()
    return parser


def _prove_by_noncanonical_test(
    state: SearchState, parser: ProductParser, proof_suffix: str
) -> CostIterator:
    for depth in _NONCANONICAL_DEPTHS:
        if (yield from run_noncanonical_test(parser, depth)):
            state.proof = f"the noncanonical test{proof_suffix}"
            return


def _prove_by_approximation(state: SearchState) -> CostIterator:
    if (yield from run_approximation_test(state.grammar)):
        state.proof = "regular approximations that do not overlap"
