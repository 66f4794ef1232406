"""Witnesses for people. The search finds the shortest ones, which are often hard to read.

`operators` makes a precedence witness use two levels, `examples` takes a witness or its words from
the author's examples, and `token_names` shows tokens by name.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from skeleta.ambiguity.causes import build_cause
from skeleta.ambiguity.readable.examples import ExampleIndex
from skeleta.ambiguity.readable.operators import mix_operator_levels
from skeleta.ambiguity.readable.token_names import (
    find_token_names,
    remove_token_nodes,
    rename_tokens,
)
from skeleta.ambiguity.result import AmbiguityCause, AmbiguityResult, ReadableWitness
from skeleta.budget import UNLIMITED, Budget
from skeleta.errors import LimitError, OutOfBudgetError
from skeleta.grammar import Grammar, Tree
from skeleta.grammar.characters import list_character_sets
from skeleta.grammar.helpers import splice_helpers
from skeleta.parsing.printer import DEFAULT_PRINTER, MessagePrinter
from skeleta.syntax import Example

_MAX_WITNESS_LENGTH = 200
"""A longer witness is unreadable with any words, and is left as it is."""


def improve_witnesses(
    grammar: Grammar,
    result: AmbiguityResult,
    budget: Budget = UNLIMITED,
    *,
    examples: Sequence[Example] = (),
    printer: MessagePrinter = DEFAULT_PRINTER,
    is_resolved: Callable[[Tree, Tree], bool] | None = None,
) -> AmbiguityResult:
    """Return `result` with a readable witness for each cause.

    The verdict, the keys of the causes and the length of each `witness` stay the same.

    Args:
        grammar: The grammar that `result` describes.
        result: A result of the ambiguity search.
        budget: The time limit for parsing `examples`. Those that it does not reach are not used.
        examples: The author's examples.
        printer: Formats the rules and symbols in explanations.
        is_resolved: Tests whether declarations select one of two trees. Such a pair is no witness.
    """
    if not result.causes or grammar.has_features:  # With features, other words may not unify.
        return result
    example_index = ExampleIndex(grammar)
    with suppress(OutOfBudgetError, LimitError):
        example_index.add_examples(examples, budget)
    token_names = {} if list_character_sets(grammar) else find_token_names(grammar)

    def build_variant(
        cause: AmbiguityCause, trees: tuple[Tree, Tree] | None
    ) -> AmbiguityCause | None:
        """Return the cause of the sentence `trees`, if it is `cause` with another witness."""
        if trees is None:
            return None
        variant = build_cause(grammar, *trees, printer)
        is_same_cause = (variant.key, variant.kind) == (cause.key, cause.kind)
        if not is_same_cause or (is_resolved and is_resolved(*variant.derivations)):
            return None
        return variant

    def improve_cause(cause: AmbiguityCause) -> AmbiguityCause:
        if len(cause.witness) > _MAX_WITNESS_LENGTH:
            return cause
        cause = build_variant(cause, mix_operator_levels(grammar, cause)) or cause
        variants = (build_variant(cause, pair) for pair in example_index.iter_tree_pairs(cause))
        example = next(filter(None, variants), None)
        variant = example or build_variant(cause, example_index.substitute_words(cause)) or cause
        words, trees = variant.witness, variant.trees
        if not token_names.keys().isdisjoint(words):
            first, second = (rename_tokens(tree, token_names) for tree in variant.sentence_trees)
            variant = build_cause(grammar, first, second, printer)
            trees = remove_token_nodes(variant.trees[0]), remove_token_nodes(variant.trees[1])
        elif words == cause.witness:
            return cause
        is_example = example is not None
        readable = ReadableWitness(words, variant.witness, is_example, variant.explanation, trees)
        return replace(cause, readable=readable)

    causes = tuple(map(improve_cause, result.causes))
    trees = tuple(map(splice_helpers, causes[0].sentence_trees))
    return replace(result, witness=causes[0].witness, trees=trees, causes=causes)
