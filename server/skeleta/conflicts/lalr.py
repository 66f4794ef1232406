"""Lists the LALR(1) conflicts that precedence does not resolve, as Bison counts them."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from skeleta.ambiguity import AmbiguityVerdict, decide_ambiguity
from skeleta.ambiguity.lr.conflict_classifier import ConflictClassifier
from skeleta.ambiguity.scheduler import run_until
from skeleta.automata.bitsets import iter_bits
from skeleta.budget import Budget
from skeleta.conflicts.description import ConflictDescriber
from skeleta.conflicts.result import ConflictAction, ConflictKind, ConflictReport, ParserConflict
from skeleta.lr.examples import ExampleBuilder
from skeleta.lr.lalr import SHIFT
from skeleta.lr.tables import LalrTables, compute_lalr_tables
from skeleta.syntax import Document
from skeleta.syntax.parser_generator import build_generator_grammar

CLASSIFICATION_SHARE = 0.05
"""The fraction of the budget for deciding which conflicts are ambiguities, which may never end."""

_PROOF_SHARE = 0.02
"""The fraction of the budget for proving the entire grammar unambiguous, if conflicts are open."""


def find_lalr_conflicts(
    document: Document, budget: Budget, classification_share: float = CLASSIFICATION_SHARE
) -> ConflictReport:
    """Return every conflict of the rules that the document's parser generator would see.

    The counts are exact. Once `budget` has expired, the remaining conflicts get no example.

    Raises:
        OutOfBudgetError: `budget` expired before the automaton was complete.
        LimitError: The automaton or the number of conflicts is too large.
    """
    grammar, source_rule_indices, _ = build_generator_grammar(document)
    tables = compute_lalr_tables(grammar, grammar.start, budget)
    if not tables.automaton.conflicts:
        return ConflictReport(len(tables.states), 0, 0, ())
    classifier = _classify_conflicts(tables, budget, classification_share)
    builder = _ConflictBuilder(
        classifier, ConflictDescriber(document, tables, source_rule_indices), budget
    )
    states = dict.fromkeys(conflict.state for conflict in tables.automaton.conflicts)
    conflicts = tuple(conflict for state in states for conflict in builder.iter_conflicts(state))
    return ConflictReport(len(tables.states), *tables.count_conflicts(), conflicts)


def _classify_conflicts(tables: LalrTables, budget: Budget, share: float) -> ConflictClassifier:
    classifier = ConflictClassifier(tables, ExampleBuilder(tables))
    search_budget = budget.allocate_share(share)
    run_until(lambda: search_budget.is_expired, classifier.run())
    grammar = tables.grammar.grammar.strip_declarations()
    # The portfolio treats equal rules as one, whereas they conflict here.
    has_equal_rules = len(grammar.distinct_rule_weights) < len(grammar.rules)
    if not (classifier.is_complete or classifier.witnesses or has_equal_rules):
        result = decide_ambiguity(grammar, budget.allocate_share(_PROOF_SHARE))
        if result.verdict is AmbiguityVerdict.UNAMBIGUOUS:
            classifier.open_lookaheads = dict.fromkeys(classifier.open_lookaheads, 0)
    return classifier


class _ConflictBuilder:
    def __init__(
        self, classifier: ConflictClassifier, describer: ConflictDescriber, budget: Budget
    ) -> None:
        self._classifier = classifier
        self._describer = describer
        self._budget = budget
        self._automaton = classifier.tables.automaton

    def iter_conflicts(self, state: int) -> Iterator[ParserConflict]:
        """Yield for each token its shift/reduce conflict, and one for each further reduction."""
        reductions, shifts = self._automaton.reductions[state], self._automaton.shifts[state]
        conflicting = 0
        for first, second in combinations([shifts, *reductions.values()], 2):
            conflicting |= first & second
        for terminal in sorted(iter_bits(conflicting)):
            rules = sorted(rule for rule, mask in reductions.items() if mask >> terminal & 1)
            if shifts >> terminal & 1:
                yield self._build_conflict(state, terminal, rules, SHIFT)
            for index in range(1, len(rules)):
                yield self._build_conflict(state, terminal, rules[:index], rules[index])

    def _build_conflict(
        self, state: int, terminal: int, rules: Sequence[int], other_rule: int
    ) -> ParserConflict:
        """Return the conflict between `other_rule` and whichever of `rules` has a witness."""
        classifier, describer, automaton = self._classifier, self._describer, self._automaton
        ambiguous: bool | None = False
        rule, witness = rules[0], None
        for candidate in rules:
            pair = state, candidate, other_rule
            if witness := classifier.witnesses.get((pair, terminal)):
                rule, ambiguous = candidate, True
                break
            if classifier.open_lookaheads[pair] >> terminal & 1:
                ambiguous = None

        if witness:
            sentences = [witness.example]
        else:
            sentences = []
            for action in () if self._budget.is_expired else (rule, other_rule):
                if example := classifier.examples.find_example(state, terminal, action):
                    sentences.append(example)
                else:
                    break

        reduced_rules = [rule, other_rule]
        shifted_items: Sequence[int] = ()
        if other_rule == SHIFT:
            reduced_rules = [rule, *(other for other in rules if other != rule)]
            shifted_items = automaton.kernels[automaton.goto[state][terminal]]
        descriptions = [
            describer.describe_rule(rule, len(automaton.grammar.rhs[rule]), ConflictAction.REDUCE)
            for rule in reduced_rules
        ]
        for item in shifted_items:
            dot = automaton.get_dot_position(item) - 1
            descriptions.append(
                describer.describe_rule(automaton.item_rules[item], dot, ConflictAction.SHIFT)
            )
        return ParserConflict(
            ConflictKind.SHIFT_REDUCE if other_rule == SHIFT else ConflictKind.REDUCE_REDUCE,
            describer.describe_token(terminal),
            tuple(descriptions),
            describer.format_sentence(sentences),
            ambiguous,
            state,
            tuple(sentences),
            witness.trees if witness else (),
        )
