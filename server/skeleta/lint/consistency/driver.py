"""Run both searches on a document, and collect the evidence and the repair of each finding."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from typing import NamedTuple

from skeleta.budget import Budget
from skeleta.errors import LimitError, OutOfBudgetError
from skeleta.grammar import Grammar
from skeleta.grammar.analysis.dependencies import index_alternatives, index_symbol_uses
from skeleta.grammar.transform.trim import trim_grammar
from skeleta.lint.consistency.agreement import AgreementRepair, build_agreement_repair
from skeleta.lint.consistency.distinctions import find_unenforced_families
from skeleta.lint.consistency.intent import remove_intended_differences
from skeleta.lint.consistency.name_families import NameFamily, find_name_families
from skeleta.lint.consistency.near_duplicates import NearDuplicate, find_near_duplicates
from skeleta.lint.consistency.substitution import SentenceBuilder, SentencePair
from skeleta.lint.rule import MAX_UNSUMMARIZED_DIAGNOSTICS
from skeleta.syntax import Document, SymbolKind


class UnenforcedDistinction(NamedTuple):
    """A split category whose members are interchangeable.

    Attributes:
        family: The members.
        duplicate_partner: The family that they should agree with, if its members have equal rules.
        repair: The edit that makes a rule require agreement, if there is one.
        sentences: Two sentences that show the substitution, if short ones were found in time.
    """

    family: NameFamily
    duplicate_partner: NameFamily | None
    repair: AgreementRepair | None = None
    sentences: SentencePair | None = None


class ConsistencyResult(NamedTuple):
    distinctions: Sequence[UnenforcedDistinction]
    near_duplicates: Sequence[NearDuplicate]


def iter_consistency_results(document: Document, budget: Budget) -> Iterator[ConsistencyResult]:
    """Yield the findings for `document`, once. Generated nonterminals are not reported.

    Raises:
        OutOfBudgetError: `budget` expired before the findings were known.
    """
    grammar = document.grammar

    def is_written(name: str) -> bool:
        return document.get_symbol_info(name).kind is SymbolKind.NONTERMINAL

    near_duplicates = [
        match
        for match in remove_intended_differences(document, find_near_duplicates(grammar, budget))
        if is_written(match.copy) and is_written(match.original)
    ]
    useful_grammar = trim_grammar(grammar, undefined_as_leaves=True).strip_weights()
    families = find_name_families(filter(is_written, useful_grammar.nonterminals))
    unenforced = find_unenforced_families(useful_grammar, families, budget)
    distinctions = [UnenforcedDistinction(*entry) for entry in unenforced]
    if distinctions:
        with suppress(OutOfBudgetError, LimitError):
            builder = SentenceBuilder(grammar, budget)
            for index, distinction in enumerate(distinctions[:MAX_UNSUMMARIZED_DIAGNOSTICS]):
                repair = None
                if distinction.duplicate_partner is None:
                    repair = build_agreement_repair(
                        grammar, document.roots, distinction.family, families, budget
                    )
                sentences = _find_sentences(grammar, builder, distinction.family, repair)
                distinctions[index] = distinction._replace(repair=repair, sentences=sentences)
    names_by_feature: defaultdict[str | None, set[str]] = defaultdict(set)
    for family in families:
        names_by_feature[family.feature].update(family.members.values())
    distinctions = [
        distinction
        for distinction in distinctions
        if not _only_groups_agreement(
            useful_grammar, distinction, names_by_feature[distinction.family.feature]
        )
    ]
    yield ConsistencyResult(distinctions, near_duplicates)


def _only_groups_agreement(
    grammar: Grammar, distinction: UnenforcedDistinction, names_with_value: Set[str]
) -> bool:
    """Return whether the members exist to enforce agreement inside, with none required outside.

    That holds for the alternatives of the start symbol (`S -> S_sg | S_pl`), and for a feature
    other than number that no neighbor has (`NP -> NP_masc | NP_fem`).
    """
    family, _, repair, _ = distinction
    names = family.members.values()
    uses = [grammar.rules[index] for name in names for index in index_symbol_uses(grammar)[name]]
    has_inner_agreement = any(
        sum(symbol in names_with_value and symbol not in names for symbol in rhs) > 1
        for name in names
        for rhs in index_alternatives(grammar)[name]
    )
    if not has_inner_agreement or not all(rule.is_unit for rule in uses):
        return False
    has_partner = repair is not None and repair.copied_name is None
    is_sentence = all(rule.lhs == grammar.start for rule in uses)
    return is_sentence or not (has_partner or family.feature == "number")


def _find_sentences(
    grammar: Grammar, builder: SentenceBuilder, family: NameFamily, repair: AgreementRepair | None
) -> SentencePair | None:
    """Show the substitution in the rule that `repair` changes, or else in the shortest context."""
    if repair:
        (lhs, rhs, _), *_ = repair.new_rules
        contrast_rhs = repair.new_rules[1].rhs
        extended = Grammar(grammar.start, (*grammar.rules, *repair.split_rules)).strip_weights()
        pair = builder.build_pair(lhs, rhs, repair.substituted_rhs, contrast_rhs, extended)
        if pair and pair.original != pair.substituted:
            return pair
    name, substitute, *_ = family.members.values()
    lengths = {index: builder.measure_rule(index) for index in index_symbol_uses(grammar)[name]}
    uses = [(length, index) for index, length in lengths.items() if length is not None]
    if not uses:
        return None
    lhs, rhs, _ = grammar.rules[min(uses)[1]]
    position = rhs.index(name)
    substituted_rhs = (*rhs[:position], substitute, *rhs[position + 1 :])
    return builder.build_pair(lhs, rhs, substituted_rhs, substituted_rhs, grammar)
