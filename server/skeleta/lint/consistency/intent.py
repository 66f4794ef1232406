"""Recognize the near duplicates whose difference the author intends."""

from collections.abc import Iterable, Sequence, Set

from skeleta.grammar import Grammar, Rhs
from skeleta.grammar.analysis.dependencies import index_alternatives, index_symbol_uses
from skeleta.grammar.analysis.terminal_style import is_programming_language
from skeleta.lint.consistency.name_families import is_feature_value
from skeleta.lint.consistency.near_duplicates import NearDuplicate
from skeleta.minimization.findings.name_evidence import NameEvidence
from skeleta.syntax import Document
from skeleta.text.identifiers import find_descriptive_words, split_segments

_RESTRICTING_WORDS = frozenset({"no", "non", "not", "without", "except", "nonempty", "only"})
_EXTENDING_WORDS = frozenset({"opt", "optional", "maybe", "or", "with", "any", "all"})


def remove_intended_differences(
    document: Document, matches: Sequence[NearDuplicate]
) -> list[NearDuplicate]:
    """Return the first match of each copy, unless any match of that copy is intended."""
    grammar = document.grammar
    evidence = NameEvidence(grammar, {name for match in matches for name in match.original_names})
    has_constructs = is_programming_language(grammar)
    first_matches: dict[str, NearDuplicate] = {}
    intended_copies = set()
    for match in matches:
        first_matches.setdefault(match.copy, match)
        if match.copy not in intended_copies and (
            _is_difference_named(match.copy, match.original)
            or _is_missing_rule_named(document, match)
            or _is_difference_used(grammar, match)
            or _is_missing_case_handled(grammar, match)
            or _have_different_actions(document, match)
            or (has_constructs and evidence.names_construct(match.copy, match.original))
        ):
            intended_copies.add(match.copy)
    return [match for copy, match in first_matches.items() if copy not in intended_copies]


def _is_difference_named(copy: str, original: str) -> bool:
    copy_words, original_words = set(split_segments(copy)), set(split_segments(original))
    added_words = copy_words - original_words
    if not _RESTRICTING_WORDS.isdisjoint(added_words):
        return True
    if copy_words >= original_words:  # `number_pl` restricts `number`, and `number2` does not.
        return any(map(is_feature_value, added_words))
    # In unrelated names, such words describe something other than the difference.
    are_related = not copy_words.isdisjoint(original_words)
    qualifiers = (copy_words | original_words) & _RESTRICTING_WORDS
    qualifiers |= (copy_words ^ original_words) & _EXTENDING_WORDS
    return are_related and bool(qualifiers)


def _is_missing_rule_named(document: Document, match: NearDuplicate) -> bool:
    """Return whether the author mentions a word that only the missing rule has.

    The word is in the copy's comment, or extends the copy's name to that of the original, as in
    `edge` and `conditional_edge`.
    """
    grammar = document.grammar
    missing_rhs = match.build_missing_rule(grammar).rhs
    copy_words = find_descriptive_words(match.copy)
    unique_words = _collect_words([missing_rhs]) - copy_words
    unique_words -= _collect_words(index_alternatives(grammar)[match.copy])
    comment = " ".join(document.get_doc_comment(grammar.rule_indices_by_lhs[match.copy][0]))
    if not unique_words.isdisjoint(split_segments(comment)):
        return True
    original_words = find_descriptive_words(match.original)
    return bool(copy_words) and copy_words < original_words and bool(unique_words & original_words)


def _collect_words(rhs_list: Iterable[Rhs]) -> Set[str]:
    symbols = {symbol for rhs in rhs_list for symbol in rhs}
    return {word for symbol in symbols for word in find_descriptive_words(str(symbol))}


def _is_difference_used(grammar: Grammar, match: NearDuplicate) -> bool:
    """Return whether the original builds on the copy, as on a restricted form of itself.

    The missing rule may extend the copy. Or a copied rule has both side by side, as in the usual
    remedy for the dangling else: `if_else -> 'if' closed_statement 'else' statement`.
    """
    if match.copy in grammar.rules[match.missing_rule_index].rhs:
        return True
    alternatives = index_alternatives(grammar)
    return any(
        match.copy in rhs and match.original in rhs
        for name in match.original_names.values()
        for rhs in alternatives[name]
    )


def _is_missing_case_handled(grammar: Grammar, match: NearDuplicate) -> bool:
    """Return whether a rule that uses the copy has a sibling that starts as the missing rule would.

    In `result -> type | '(' parameters ')'`, a `type` must not start with a parenthesis.
    """
    missing_rhs = match.build_missing_rule(grammar).rhs
    alternatives = index_alternatives(grammar)
    if missing_rhs and any(rhs[:1] == missing_rhs[:1] for rhs in alternatives[match.copy]):
        return False
    for index in index_symbol_uses(grammar).get(match.copy, ()):
        lhs, rhs, _ = grammar.rules[index]
        if lhs in match.original_names:
            continue
        position = rhs.index(match.copy)
        if not missing_rhs:
            if rhs[:position] + rhs[position + 1 :] in alternatives[lhs]:
                return True
        elif any(
            sibling[: position + 1] == (*rhs[:position], missing_rhs[0])
            for sibling in alternatives[lhs]
        ):
            return True
    return False


def _have_different_actions(document: Document, match: NearDuplicate) -> bool:
    """Return whether most rules that the two share literally have different semantic actions."""
    copy_actions, original_actions = (
        _index_actions(document, name) for name in (match.copy, match.original)
    )
    shared_rhs = copy_actions.keys() & original_actions.keys()
    different_count = sum(copy_actions[rhs] != original_actions[rhs] for rhs in shared_rhs)
    return 2 * different_count > match.shared_rule_count


def _index_actions(document: Document, name: str) -> dict[Rhs, list[str]]:
    """Return the text that is attached to each rule of `name`, split at whitespace."""
    actions: dict[Rhs, list[str]] = {}
    for index in document.grammar.rule_indices_by_lhs[name]:
        for span in document.get_rule_origin(index).attachments:
            lines = list(document.lines[span.line : span.end_line + 1])
            lines[-1] = lines[-1][: span.end_column]
            lines[0] = lines[0][span.column :]
            rhs = document.grammar.rules[index].rhs
            actions.setdefault(rhs, []).extend(" ".join(lines).split())
    return actions
