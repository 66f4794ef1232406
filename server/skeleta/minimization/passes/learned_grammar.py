"""The pass that replaces all rules by the grammar of the learned automaton."""

from collections.abc import Iterator

from skeleta.budget import Budget
from skeleta.grammar import Grammar, Size
from skeleta.grammar.transform.rename import rename_rule
from skeleta.learning import GrammarTeacher, LearningResult, StateCover
from skeleta.minimization.changes import LearnedReplacement, RuleDelta
from skeleta.minimization.state import MinimizationState, Transformation


def replace_with_learned_grammar(
    state: MinimizationState,
    budget: Budget,
    *,
    teacher: GrammarTeacher,
    learning_result: LearningResult,
    best_size: Size,
) -> Iterator[Transformation]:
    """Propose the learned grammar, under names from `state`, if it is smaller than `best_size`.

    `learning_result` must be a finished run with `teacher`. The pass does not preserve weights.
    """
    cover = StateCover(teacher, learning_result, budget)
    if cover.rule_count > best_size.rules:
        return
    learned = cover.build_grammar()
    if not learned.size.is_smaller_than(best_size):
        return
    original = state.grammar
    new_names = [name for name in learned.nonterminals if name not in original.rule_indices_by_lhs]
    free_names = [name for name in original.nonterminals if name not in learned.rule_indices_by_lhs]
    renames = dict(zip(new_names, free_names, strict=False))
    rules = tuple(rename_rule(rule, renames) for rule in learned.rules)
    change = LearnedReplacement(original.nonterminals, RuleDelta.from_rules(original.rules, rules))
    yield Transformation(Grammar(original.start, rules), (change,))
