"""The order of the comparisons: skeletons, probabilities, then sentences, which is undecidable."""

from skeleta.automata import find_weighted_difference
from skeleta.budget import UNLIMITED, Budget
from skeleta.comparison.differences import (
    find_exclusive_sentences,
    label_skeleton,
)
from skeleta.comparison.language_equivalence import GrammarPair, compare_sentences
from skeleta.comparison.result import (
    Comparison,
    ComparisonVerdict,
    DifferenceWitness,
    InputProfile,
    LanguageComparison,
)
from skeleta.comparison.shapes import ShapeComparator
from skeleta.errors import OutOfBudgetError
from skeleta.grammar import Grammar
from skeleta.grammar.analysis.fixpoints import compute_productive_with_undefined
from skeleta.grammar.analysis.reachability import find_reachable_undefined
from skeleta.grammar.characters import align_character_sets, list_character_sets
from skeleta.grammar.helpers import splice_helpers
from skeleta.grammar.probability.weights import ROUNDING_TOLERANCE
from skeleta.grammar.unicode_names import align_unicode_forms

_STRUCTURE_BUDGET_SHARE = 0.8


def compare_grammars(first: Grammar, second: Grammar, budget: Budget = UNLIMITED) -> Comparison:
    """Compare what the start symbols of `first` and `second` derive.

    Returns:
        A verdict on the skeletons, the sentences and the probabilities. A verdict is `undecided` if
        `budget` expires, or if it would rest on a missing weight or an undefined nonterminal.
    """
    first.require_context_free("comparison")
    second.require_context_free("comparison")
    has_levels = [bool(item.declarations and item.declarations.levels) for item in (first, second)]
    first, second = first.strip_declarations(), second.strip_declarations()
    if list_character_sets(first) or list_character_sets(second):
        first, second = align_character_sets(first, second)
    else:
        second = align_unicode_forms(second, first)
    profiles = _build_profile(first, has_levels[0]), _build_profile(second, has_levels[1])
    shapes = ShapeComparator(first, second, budget.allocate_share(_STRUCTURE_BUDGET_SHARE))
    structure, structure_witness = shapes.verdict, shapes.witness
    # A grammar without any weight makes no claim about probabilities, so there is no verdict.
    has_weights = all(profile.has_weights for profile in profiles)
    probabilities = ComparisonVerdict.UNDECIDED if has_weights else None
    has_undefined_starts = all(profile.has_undefined_start for profile in profiles)
    if structure is ComparisonVerdict.SAME and has_undefined_starts:
        # Each grammar has the start symbol as its only skeleton, whatever its rules are.
        language = LanguageComparison(depends_on_undefined=True)
        return Comparison(ComparisonVerdict.UNDECIDED, probabilities, language, profiles)

    probability_witness = None
    if first.is_weighted and second.is_weighted:
        # With equal skeletons, the comparison of sentences requires no time.
        share = 1.0 if structure is ComparisonVerdict.SAME else 0.5
        probabilities, probability_witness = _compare_probabilities(
            first, second, budget.allocate_share(share)
        )
    pair = GrammarPair(first, second)
    if structure is ComparisonVerdict.SAME:
        language = LanguageComparison(proof="They follow from the skeletons.")
    else:
        language = compare_sentences(pair, structure_witness, budget)
    if language.witness:
        structure = ComparisonVerdict.DIFFERENT
    comparison = Comparison(
        structure, probabilities, language, profiles, structure_witness, probability_witness
    )
    comparison = _add_labeled_trees(comparison, pair, budget)
    return comparison._replace(exclusive_skeletons=shapes.find_exclusive_trees(budget))


def _add_labeled_trees(comparison: Comparison, pair: GrammarPair, budget: Budget) -> Comparison:
    """Extend the witnesses on sentences and probabilities to parse trees."""
    if witness := comparison.language.witness:
        sentences = find_exclusive_sentences(pair, witness, budget)
        language = comparison.language._replace(witness=_hide_helper_nodes(witness, pair))
        comparison = comparison._replace(exclusive_sentences=sentences, language=language)
    if (witness := comparison.probability_witness) and witness.skeleton:
        trees = (label_skeleton(witness.skeleton, grammar) for grammar in pair.grammars)
        if tree := next(filter(None, trees), None):
            comparison = comparison._replace(probability_tree=splice_helpers(tree))
    return comparison


def _build_profile(grammar: Grammar, has_precedence: bool) -> InputProfile:
    undefined_names = tuple(find_reachable_undefined(grammar, [grammar.start]))
    return InputProfile(
        undefined_nonterminals=undefined_names,
        has_undefined_start=grammar.start in undefined_names,
        has_productive_start=grammar.start in compute_productive_with_undefined(grammar),
        has_weights=any(rule.weight is not None for rule in grammar.rules),
        unweighted_rule_lhs=tuple(rule.lhs for rule in grammar.rules if rule.weight is None),
        has_precedence=has_precedence,
    )


def _hide_helper_nodes(witness: DifferenceWitness, pair: GrammarPair) -> DifferenceWitness:
    grammar = pair.grammars[witness.only_in or 0]
    if not (grammar.helpers and witness.skeleton):
        return witness
    tree = label_skeleton(witness.skeleton, grammar)
    assert tree is not None
    skeleton = splice_helpers(tree).skeleton()
    return witness._replace(skeleton=skeleton, size=sum(1 for _ in skeleton.iter_preorder()))


def _compare_probabilities(
    first: Grammar, second: Grammar, budget: Budget
) -> tuple[ComparisonVerdict, DifferenceWitness | None]:
    try:
        result = find_weighted_difference(
            first, second, budget=budget, tolerance=ROUNDING_TOLERANCE
        )
    except OutOfBudgetError:
        return ComparisonVerdict.UNDECIDED, None
    if result is None:
        return ComparisonVerdict.SAME, None
    witness = DifferenceWitness(result.skeleton, result.size, probabilities=result.weights)
    return ComparisonVerdict.DIFFERENT, witness
