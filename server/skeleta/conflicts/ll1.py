"""Lists the LL(1) conflicts: two rules of a nonterminal that one lookahead token predicts."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from skeleta.ambiguity import AmbiguityResult, AmbiguityVerdict, decide_ambiguity
from skeleta.budget import Budget
from skeleta.conflicts.description import ConflictDescriber
from skeleta.conflicts.lalr import CLASSIFICATION_SHARE
from skeleta.conflicts.result import ConflictAction, ConflictKind, ConflictReport, ParserConflict
from skeleta.errors import LimitError
from skeleta.grammar import Grammar, Rule, Tree
from skeleta.grammar.helpers import HelperKind, HelperName, is_helper
from skeleta.limits import MAX_CONFLICTS
from skeleta.lr.examples import ANY_TERMINAL, Example, ExampleBuilder
from skeleta.lr.tables import LalrTables
from skeleta.syntax import Document

type _Witnesses = Mapping[tuple[int, int, str], tuple[Example, tuple[Tree, ...]]]
"""By two rule indices and a word, a sentence whose leftmost derivations first differ there."""


def find_ll1_conflicts(document: Document, budget: Budget) -> ConflictReport:
    """Return a conflict for each rule and token that also predicts an earlier rule.

    Precedence has no meaning in LL(1). A repetition is a loop, and not a left recursion.

    Raises:
        OutOfBudgetError: `budget` expired before all conflicts were listed.
        LimitError: The grammar or the number of conflicts is too large.
    """
    grammar, source_rule_indices = _make_repetitions_right_recursive(document.grammar)
    # The Follow sets of the LALR(1) transitions give both FOLLOW and the contexts of examples.
    tables = LalrTables(grammar, budget, lists_conflicts=False)
    finder = _ConflictFinder(tables)
    pairs = []
    for pair in finder.iter_rule_pairs():
        budget.raise_if_expired()
        pairs.append(pair)
        MAX_CONFLICTS.check_size(len(pairs))
    if not pairs:
        return ConflictReport(None, 0, 0, ())

    result = decide_ambiguity(grammar, budget.allocate_share(CLASSIFICATION_SHARE))
    is_unambiguous = result.verdict is AmbiguityVerdict.UNAMBIGUOUS
    witnesses = _index_witnesses(tables, result)
    describer = ConflictDescriber(document, tables, source_rule_indices)
    conflicts = []
    for rules, terminal in pairs:
        first_index, second_index = (tables.grammar.source_rule_indices[rule] for rule in rules)
        sentences: list[Example] = []
        trees: tuple[Tree, ...] = ()
        if witness := witnesses.get((first_index, second_index, tables.get_word(terminal))):
            sentences, trees = [witness[0]], witness[1]
        elif not budget.is_expired:
            with suppress(LimitError):
                sentences = [finder.build_example(rule, terminal) for rule in rules]
        is_first = all(finder.can_start(rule, terminal) for rule in rules)
        conflicts.append(
            ParserConflict(
                ConflictKind.FIRST_FIRST if is_first else ConflictKind.FIRST_FOLLOW,
                describer.describe_token(terminal),
                tuple(describer.describe_rule(rule, 0, ConflictAction.PREDICT) for rule in rules),
                describer.format_sentence(sentences),
                True if witness else False if is_unambiguous else None,
                sentences=tuple(sentences),
                trees=trees,
            )
        )
    return ConflictReport(None, 0, 0, tuple(conflicts))


class _ConflictFinder:
    def __init__(self, tables: LalrTables) -> None:
        self._grammar = tables.grammar
        self._examples = ExampleBuilder(tables)
        self._origins: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        """For each nonterminal, the states where it can start, nearest first, with Follow sets."""
        automaton = tables.automaton
        for state in sorted(tables.states, key=self._examples.get_distance):
            for symbol in automaton.goto[state]:
                if symbol >= self._grammar.terminal_count:
                    follow_set = automaton.follow_sets[automaton.encode_transition(state, symbol)]
                    self._origins[symbol].append((state, follow_set))

    def can_start(self, rule: int, terminal: int) -> bool:
        return self._examples.can_start(self._grammar.rhs[rule], terminal)

    def iter_rule_pairs(self) -> Iterator[tuple[tuple[int, int], int]]:
        """Yield the first rule that a terminal predicts with each later one, and the terminal."""
        grammar = self._grammar
        for lhs, rules in enumerate(grammar.rules_by_lhs):
            if len(rules) < 2:
                continue
            follow_set = 0
            for _, origin_follow_set in self._origins[lhs]:
                follow_set |= origin_follow_set
            nullable = {rule for rule in rules if grammar.nullable.issuperset(grammar.rhs[rule])}
            for terminal in range(grammar.terminal_count):
                is_follower = follow_set >> terminal & 1
                if not is_follower and not self._examples.can_start([lhs], terminal):
                    continue
                predicted = [
                    rule
                    for rule in rules
                    if (is_follower and rule in nullable) or self.can_start(rule, terminal)
                ]
                yield from (((predicted[0], rule), terminal) for rule in predicted[1:])

    def build_example(self, rule: int, terminal: int) -> Example:
        """Return a sentence in which `rule` is predicted before `terminal`, or raise a limit."""
        lhs = self._grammar.lhs[rule]
        follower = ANY_TERMINAL if self.can_start(rule, terminal) else terminal
        origin = next(
            state
            for state, follow_set in self._origins[lhs]
            if follower == ANY_TERMINAL or follow_set >> terminal & 1
        )
        context = next(self._examples.iter_contexts(origin, lhs, follower))
        if not self._examples.is_buildable(context, self._grammar.rhs[rule]):
            raise LimitError("the shortest example is too long")
        return self._examples.build_example(context, rule, 0, terminal)


def _index_witnesses(tables: LalrTables, result: AmbiguityResult) -> _Witnesses:
    witnesses = {}
    for cause in result.causes:
        trees = [tables.grammar.build_sentence_tree(tree) for tree in cause.trees]
        words = tuple(trees[0].words())
        position = 0
        for first, second in zip(*(tree.iter_preorder() for tree in trees), strict=False):
            if not isinstance(first, Tree) or not isinstance(second, Tree):
                position += 1
            elif first.rule_index != second.rule_index:
                if first.rule_index > second.rule_index:
                    first, second = second, first
                    trees.reverse()
                word = words[position] if position < len(words) else ""
                key = first.rule_index, second.rule_index, word
                witnesses[key] = Example(words, position), tuple(trees)
                break
    return witnesses


def _make_repetitions_right_recursive(grammar: Grammar) -> tuple[Grammar, Sequence[int]]:
    """Rewrite `H → α | H X` as `H → α T` and `T → ε | X T`. Also return each rule's source."""
    loops = {
        lhs: (index, rhs[1:])
        for index, (lhs, rhs, _) in enumerate(grammar.rules)
        if is_helper(lhs, HelperKind.REPETITION) and rhs[:1] == (lhs,)
    }
    rules, source_indices = [], []
    for index, (lhs, rhs, _) in enumerate(grammar.rules):
        if index not in grammar.distinct_rule_weights or (rhs[:1] == (lhs,) and lhs in loops):
            continue
        if lhs not in loops:
            rules.append(Rule(lhs, rhs))
            source_indices.append(index)
            continue
        loop_index, item = loops[lhs]
        tail = HelperName(f"{lhs}…", HelperKind.REPETITION) if rhs else lhs
        if rhs:
            rules.append(Rule(lhs, (*rhs, tail)))
            source_indices.append(index)
        rules += [Rule(tail, ()), Rule(tail, (*item, tail))]
        source_indices += [index, loop_index]
    return Grammar(grammar.start, tuple(rules)), source_indices
