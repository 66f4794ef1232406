"""The `suspicious-feature` diagnostic."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator
from functools import cached_property
from operator import attrgetter

from skeleta.diagnostics import Diagnostic, Fix
from skeleta.grammar.features import FALSE, SLASH_FEATURE, TRUE, TYPE_FEATURE, FeatureGrammar
from skeleta.syntax.notations.fcfg.reader import FeatureToken, FeatureTokenKind
from skeleta.syntax.notations.fcfg.rule_info import CODE, RULE
from skeleta.syntax.notations.fcfg.source_map import FeatureSourceMap
from skeleta.syntax.notations.fcfg.statements import LocatedStatement
from skeleta.syntax.notations.fcfg.vocabulary import FeatureVocabulary
from skeleta.text.edit import Edit
from skeleta.text.spelling import SpellingIndex
lazy from skeleta.unification.inapplicable_rules import find_inapplicable_rules
lazy from skeleta.unification.projection import find_passive_features

_MAX_RARE_USES = 2
_MIN_SUBSTITUTION_LENGTH = 4
"""In a shorter name, another letter (`nom`, `non`) is usually another word."""

_MIN_COMMON_USES = 3
_MAX_COMPARED_NAMES = 300
"""A feature with more values is an open class, such as a lemma, with many similar values."""


def find_suspicious_features(
    grammar: FeatureGrammar, source_map: FeatureSourceMap, vocabulary: FeatureVocabulary
) -> list[Diagnostic]:
    """Return the diagnostics of a grammar that has no syntax error, in source order."""
    checker = _NameChecker(grammar, vocabulary)
    diagnostics = []
    misspelled_lines = set()
    for statement in source_map.statements:
        for token, message, replacement in checker.iter_findings(statement):
            diagnostics.append(_build_diagnostic(statement, token, message, replacement))
            if token.kind is FeatureTokenKind.ATOM:
                misspelled_lines.add(statement.line)
    for rule_index, dot, reason in find_inapplicable_rules(grammar):
        statement = source_map.get_statement(rule_index)
        if statement.line not in misspelled_lines:
            alternative = statement.parsed.alternatives[rule_index - statement.first_rule_index]
            start, _ = alternative.symbols[dot]
            token = next(
                token
                for token in statement.parsed.tokens
                if token.kind is FeatureTokenKind.CATEGORY and token.end > start
            )
            message = f"This rule can never unify: {reason}"
            diagnostics.append(_build_diagnostic(statement, token, message, None))
    return sorted(diagnostics, key=attrgetter("span"))


def _build_diagnostic(
    statement: LocatedStatement, token: FeatureToken, message: str, replacement: str | None
) -> Diagnostic:
    span = statement.get_span(token.start, token.end)
    fixes: tuple[Fix, ...] = ()
    if replacement:
        message += f": did you mean `{replacement}`?"
        title = f"Change `{token.value}` to `{replacement}`"
        fixes = (Fix.from_edits(title, [Edit(span, replacement)]),)
    return Diagnostic(CODE, RULE.severity, message, span, fixes=fixes)


type _Finding = tuple[FeatureToken, str, str | None]
"""A token, the message about it, and the name that was probably intended."""


class _NameChecker:
    """Finds the suspicious names first, and tokenizes only the statements that have one."""

    def __init__(self, grammar: FeatureGrammar, vocabulary: FeatureVocabulary) -> None:
        self._grammar = grammar
        self._vocabulary = vocabulary
        self._words = {terminal.word.casefold() for terminal in grammar.terminals}
        self._misspelled_features = dict(self._iter_misspelled_features())
        self._misspelled_atoms = dict(self._iter_misspelled_atoms())
        self._unset_features = {
            (name, feature)
            for name, features in vocabulary.tested_features.items()
            if name in grammar.rule_indices_by_lhs
            for feature in features - vocabulary.defined_features[name]
        }
        self._suspicious_features = {
            *self._misspelled_features,
            *(feature for _, feature in self._unset_features),
        }
        self._suspicious_texts = {
            *self._misspelled_features,
            *(atom.strip("'") for _, atom in self._misspelled_atoms),
        }

    @cached_property
    def _passive_features(self) -> frozenset[str]:
        return find_passive_features(self._grammar)

    def _iter_misspelled_features(self) -> Iterator[tuple[str, str]]:
        """A feature that one rule sets and another tests on the same category is intended."""
        vocabulary = self._vocabulary
        effective_features = {
            feature
            for name, features in vocabulary.tested_features.items()
            for feature in features & vocabulary.defined_features[name]
        }
        for feature, common_feature in _iter_near_misses(vocabulary.features):
            parents = vocabulary.features_by_parent.values()
            has_same_parent = any(feature in item and common_feature in item for item in parents)
            if has_same_parent and feature not in effective_features:
                yield feature, common_feature

    def _iter_misspelled_atoms(self) -> Iterator[tuple[tuple[str, str], str]]:
        """An atom that is a word of the grammar, such as the `in` of `PFORM=in`, is intended."""
        for feature, atoms in self._vocabulary.atoms_by_feature.items():
            for atom, common_atom in _iter_near_misses(atoms):
                differs_in_case = atom.casefold() == common_atom.casefold()
                is_word = atom.strip("'").casefold() in self._words and not differs_in_case
                is_rare = atoms[atom] == 1 and atom not in (TRUE, FALSE)
                if is_rare and not is_word and feature not in self._passive_features:
                    yield (feature, atom), common_atom

    def iter_findings(self, statement: LocatedStatement) -> Iterator[_Finding]:
        parsed = statement.parsed
        has_unset_feature = any(
            (category.name, feature) in self._unset_features
            for category in parsed.categories[bool(parsed.rules) :]
            for feature, _ in category.structure.features
        )
        has_misspelling = any(text in parsed.text for text in self._suspicious_texts)
        if not (has_unset_feature or has_misspelling or parsed.single_variables):
            return
        for token in parsed.tokens:
            if token.kind is FeatureTokenKind.FEATURE and token.value in self._suspicious_features:
                yield from self._check_feature(statement, token)
            elif token.kind is FeatureTokenKind.ATOM:
                feature = token.path[-1]
                if common_atom := self._misspelled_atoms.get((feature, token.value)):
                    yield token, f"No other rule has `{feature}={token.value}`", common_atom
        yield from _check_variables(
            statement, self._passive_features if parsed.single_variables else ()
        )

    def _check_feature(
        self, statement: LocatedStatement, token: FeatureToken
    ) -> Iterator[_Finding]:
        feature, parsed = token.value, statement.parsed
        siblings = {
            other.value
            for other in parsed.tokens
            if other.kind is FeatureTokenKind.FEATURE
            and (other.category_index, other.path[:-1]) == (token.category_index, token.path[:-1])
        }
        name = parsed.categories[token.category_index].name
        is_tested = len(token.path) == 1 and (token.category_index > 0 or not parsed.rules)
        if is_tested and (name, feature) in self._unset_features:
            candidates = sorted(self._vocabulary.defined_features[name] - siblings)
            similar_feature = _find_similar_name(feature, candidates)
            if similar_feature not in self._misspelled_features:  # Else that one is reported.
                message = f"No rule for `{name}` sets `{feature}`, so it constrains nothing here"
                yield token, message, similar_feature
        elif (common_feature := self._misspelled_features.get(feature)) not in (None, *siblings):
            yield token, f"No rule tests the feature `{feature}`", common_feature


def _check_variables(
    statement: LocatedStatement, passive_features: Container[str]
) -> Iterator[_Finding]:
    """Of two single variables with one feature, the later is taken to be the misspelled one.

    A passive feature is not meant to agree, so there only another single variable is suggested.
    """
    parsed = statement.parsed
    variables = [token for token in parsed.tokens if token.kind is FeatureTokenKind.VARIABLE]
    singles = [token for token in variables if token.value in parsed.single_variables]
    for token in singles:
        if token.path[-1] in (SLASH_FEATURE, TYPE_FEATURE):
            continue  # `/?x` requires a slash.
        expects_agreement = token.path[0] not in passive_features
        partners = [
            other
            for other in variables
            if other.path[-1] == token.path[-1]
            and other.value != token.value
            and other.category_index != token.category_index
            and (other.start < token.start if other in singles else expects_agreement)
        ]
        names = list(dict.fromkeys(other.value for other in partners))
        intended_name = names[0] if len(names) == 1 else _find_similar_name(token.value, names)
        message = f"`{token.value}` occurs only once in its rule, so it constrains nothing"
        yield token, message, intended_name


def _find_similar_name(name: str, candidates: Iterable[str]) -> str | None:
    matches = SpellingIndex(candidates).find_similar(name)
    return matches[0].word if matches else None


def _iter_near_misses(counts: Counter[str]) -> Iterator[tuple[str, str]]:
    """Yield each rare name of `counts` that is spelled like a more common one, with that name."""
    rare_names = [name for name, use_count in counts.items() if use_count <= _MAX_RARE_USES]
    if not rare_names or not 1 < len(counts) <= _MAX_COMPARED_NAMES:
        return
    index = SpellingIndex(name for name, use_count in counts.items() if use_count > 1)
    for name in rare_names:
        for distance, other in index.find_similar(name):
            if counts[other] > counts[name] and _is_typo(name, other, distance, counts[other]):
                yield name, other
                break


def _is_typo(name: str, common_name: str, distance: int, common_count: int) -> bool:
    """Names that differ in a digit or a suffix after `_` are a series, such as `val1`, `val2`."""
    if distance == 0:
        return True
    stems = {text.rpartition("_")[0] or text.rstrip("0123456789") for text in (name, common_name)}
    if len(stems) == 1 or min(len(name), len(common_name)) < 2:
        return False
    is_substitution = len(name) == len(common_name) and sorted(name) != sorted(common_name)
    if is_substitution and len(name) < _MIN_SUBSTITUTION_LENGTH:
        return common_count >= _MIN_COMMON_USES and len(name) > 2
    return True
