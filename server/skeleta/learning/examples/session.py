"""The resumable state machine that learns a grammar from examples and yes/no answers."""

import re
from collections.abc import Collection, Generator, Mapping
from itertools import takewhile

from skeleta.automata.deterministic import TreeAutomaton
from skeleta.automata.skeleton import Skeleton, Subtree
from skeleta.budget import UNLIMITED, Budget
from skeleta.errors import InconsistentTeacherError, OutOfBudgetError, SkeletaError
from skeleta.grammar.transform.fresh_names import make_fresh_name
from skeleta.learning.examples.answer_log import AnswerLog, Step, StepKind
from skeleta.learning.examples.bracketing import ExampleSet, format_bracketing, list_nodes
from skeleta.learning.examples.example_table import Dialog, ExampleTable
from skeleta.learning.examples.naming import NamedGrammar, build_named_grammar
from skeleta.learning.examples.question import Question, QuestionKind
from skeleta.learning.examples.quotient import build_quotient_automaton
from skeleta.learning.examples.reversible import generalize_examples
from skeleta.learning.examples.review import build_conflict_question, select_review_sentences
from skeleta.learning.result import LearningMethod, LearningResult

_REQUIRED_CLEAN_REVIEWS = 2
"""A session with a person ends after this many consecutive reviews without a rejection."""

_MAX_SUSPECTED_ANSWERS = 3
"""More misclassified answers than this indicate a missing rule, and not a mistake."""

_NAME = re.compile(r"[^\W\d][\w-]*")


class LearningSession:
    """Alternate `find_question` and `answer_question` until there is no question.

    The state is a function of the examples and `log`. A new session with the same two continues
    with the same question, so no time passes inside a session while a teacher thinks.

    Args:
        examples: The result of `read_examples`.
        log: The answers of an earlier session.
        is_interactive: Whether the teacher is a person. A person gets fewer and larger questions,
            reviews new sentences, and can resolve conflicts. With any other teacher, the result is
            exact if the examples use every transition of the minimum automaton.

    Attributes:
        log: The answers and names so far.
        contradicted: The skeletons that were both accepted and rejected, and not yet settled.
        answers: The current answer for each skeleton, including the examples.

    Example:
        >>> from skeleta.learning import read_examples
        >>> session = LearningSession(read_examples("(a (b))"))
        >>> while question := session.find_question():
        ...     session.answer_question(question, accepted_indices=[])
        >>> print(*session.build_grammar().grammar.rules, sep="; ")
        S -> 'a' B; B -> 'b'
    """

    _table: ExampleTable
    _dialog: Generator[Question | None]
    _hypothesis: TreeAutomaton | None
    """The automaton of `_table`, while it agrees with all answers."""

    def __init__(
        self, examples: ExampleSet, log: AnswerLog | None = None, *, is_interactive: bool = False
    ) -> None:
        self.log = log or AnswerLog()
        self._example_set = examples
        self._is_interactive = is_interactive
        self._replay_log()

    @property
    def examples(self) -> list[Skeleton]:
        """The initial and the added examples, without those that the teacher has rejected."""
        added = [step.answers for step in self.log.steps if step.kind == "example"]
        skeletons = [*self._example_set.skeletons, *(key for keys in added for key in keys)]
        return [skeleton for skeleton in dict.fromkeys(skeletons) if self.answers[skeleton]]

    @property
    def teacher_answers(self) -> dict[Skeleton, bool]:
        """The current answer for each skeleton in `log`, in order of first occurrence."""
        return {key: answer for step in self.log.steps for key, answer in step.answers.items()}

    def find_question(self, budget: Budget = UNLIMITED) -> Question | None:
        """Return the next question, or `None` if the session is complete.

        Raises:
            InconsistentTeacherError: Two answers conflict, and the session is not interactive.
            OutOfBudgetError: `budget` expired. The session can continue with another budget.
        """
        if self.contradicted:
            if self._is_interactive:
                return Question(QuestionKind.CONFLICT, list(self.contradicted))
            bracketing = format_bracketing(next(iter(self.contradicted)))
            raise InconsistentTeacherError(
                f"`{bracketing}` is both accepted and rejected: remove it from the examples, or "
                "remove the wrong answer from the answers file"
            )
        self._table.budget = budget
        try:
            question = next(self._dialog)
        except OutOfBudgetError:
            self._dialog = self._run_learner()  # The table stays, for `build_automaton`.
            raise
        return question or self._find_review()

    def answer_question(self, question: Question, accepted_indices: Collection[int]) -> None:
        """Accept the skeletons of `question` at `accepted_indices`, and reject the others."""
        answers = {key: index in accepted_indices for index, key in enumerate(question.skeletons)}
        self.record_answers(question.kind.value, answers)

    def add_example(self, skeleton: Skeleton, *, is_accepted: bool = True) -> None:
        """Accept or reject `skeleton`. If that contradicts an answer, a conflict is asked next."""
        self.record_answers("example", {skeleton: is_accepted})

    def correct_answers(self, answers: Mapping[Skeleton, bool]) -> None:
        """Replace earlier answers."""
        self.record_answers("conflict", answers)

    def record_answers(self, kind: StepKind, answers: Mapping[Skeleton, bool]) -> None:
        """Append one step to `log`. It may answer only a part of a question."""
        has_changed_answer = any(self.answers.get(key, new) != new for key, new in answers.items())
        self.log.steps.append(Step(kind, answers))
        self._apply_step(self.log.steps[-1])
        if has_changed_answer or kind == "conflict":
            self._replay_log()
        elif self._hypothesis is not None and self._list_misclassified(self._hypothesis):
            self._hypothesis = None

    def undo_step(self) -> None:
        """Remove the last step from `log`.

        Raises:
            SkeletaError: There is none.
        """
        if not self.log.steps:
            raise SkeletaError("there is no answer to undo")
        self.log.steps.pop()
        self._replay_log()

    def rename_nonterminal(self, old_name: str, new_name: str) -> None:
        """Name a nonterminal of the current grammar. The name stays with its smallest example.

        Raises:
            SkeletaError: `old_name` does not exist, or `new_name` is invalid or in use.
        """
        grammar, smallest_subtrees = self.build_grammar()
        if old_name not in grammar.nonterminals:
            raise SkeletaError(f"the grammar has no nonterminal `{old_name}`")
        if not _NAME.fullmatch(new_name):
            raise SkeletaError(
                f"`{new_name}` is not a name: use letters, digits, `_` and `-`, with a letter first"
            )
        if make_fresh_name(new_name, set(grammar.nonterminals) - {old_name}) != new_name:
            raise SkeletaError(f"the name `{new_name}` is in use or reserved")
        names = self.log.names.items()
        self.log.names = {node: name for node, name in names if name not in (old_name, new_name)}
        if old_name == grammar.start:
            self.log.start = new_name
        else:
            self.log.names[smallest_subtrees[old_name]] = new_name

    def build_automaton(self) -> TreeAutomaton:
        """Return an automaton that agrees with all answers so far.

        While questions are open, it is the reversible generalization of the accepted skeletons,
        without the merges that the answers refute.
        """
        if self._hypothesis is not None:
            return self._hypothesis
        accepted = [skeleton for skeleton, answer in self.answers.items() if answer]
        automaton = generalize_examples(accepted, UNLIMITED, self._table.blocks)
        if self._list_misclassified(automaton):
            return build_quotient_automaton(list_nodes(accepted), accepted, _get_singleton_block)
        return automaton

    def build_grammar(self) -> NamedGrammar:
        """Return the grammar of `build_automaton`.

        Raises:
            LimitError: The grammar exceeds `MAX_OUTPUT_RULES` or `MAX_OUTPUT_SYMBOLS`.
        """
        return self._name_states(self.build_automaton())

    def build_result(self, *, finished: bool, stop_reason: str = "") -> LearningResult:
        """Return the current grammar and the counts. A review counts as an equivalence query."""
        automaton = self.build_automaton()
        return LearningResult(
            finished=finished,
            method=LearningMethod.QUERIES,
            states=len(automaton.states),
            membership_queries=len(self.teacher_answers),
            equivalence_queries=sum(step.kind == "review" for step in self.log.steps),
            automaton=automaton,
            stop_reason=stop_reason,
            grammar=self._name_states(automaton).grammar,
        )

    def _name_states(self, automaton: TreeAutomaton) -> NamedGrammar:
        accepted = [skeleton for skeleton, answer in self.answers.items() if answer]
        return build_named_grammar(automaton, accepted, self._example_set.label_counts, self.log)

    def _replay_log(self) -> None:
        self.answers = dict.fromkeys(self._example_set.skeletons, True)
        self.contradicted: dict[Skeleton, None] = {}
        self._confirmed: set[Skeleton] = set()
        for step in self.log.steps:
            self._apply_step(step)
        self._hypothesis = None
        self._table = ExampleTable(self.answers, is_exhaustive=not self._is_interactive)
        self._dialog = self._run_learner()

    def _apply_step(self, step: Step) -> None:
        for skeleton, answer in step.answers.items():
            if step.kind == "conflict":
                self._confirmed.add(skeleton)
                self.contradicted.pop(skeleton, None)
            elif self.answers.get(skeleton, answer) != answer:
                self.contradicted[skeleton] = None
            self.answers[skeleton] = answer

    def _run_learner(self) -> Generator[Question | None]:
        """Yield the open question, or `None` whenever the hypothesis agrees with all answers."""
        table = ExampleTable(self.answers, is_exhaustive=not self._is_interactive)
        table.budget, self._table = self._table.budget, table
        examples = [example for example in self._example_set.skeletons if self.answers[example]]
        yield from table.add_examples(examples)
        suspected: set[Skeleton] = set()
        while True:
            hypothesis = yield from table.build_hypothesis()
            while not (misclassified := self._list_misclassified(hypothesis)):
                self._hypothesis = hypothesis
                yield None
            self._hypothesis = None
            if self._is_interactive:
                tests = [
                    key for key in misclassified if key in table.tests and key not in suspected
                ]
                suspected.update(tests)
                yield from self._confirm_answers(hypothesis, tests)
            yield from table.add_counterexample(misclassified[0])

    def _confirm_answers(self, hypothesis: TreeAutomaton, tests: list[Skeleton]) -> Dialog[None]:
        """Ask again about a few `tests` that disagree with what the other answers imply."""
        examples = set(self.examples)
        settled = self._confirmed | examples
        unconfirmed = [test for test in tests if test not in settled]
        while 0 < len(unconfirmed) <= _MAX_SUSPECTED_ANSWERS:  # An answer restarts the dialog.
            yield build_conflict_question(self._table, hypothesis, unconfirmed, examples)

    def _list_misclassified(self, automaton: TreeAutomaton) -> list[Skeleton]:
        prefix_cache: dict[Skeleton, int | None] = {}
        return [
            skeleton
            for skeleton, answer in self.answers.items()
            if automaton.is_final(automaton.run(skeleton, prefix_cache)) != answer
        ]

    def _find_review(self) -> Question | None:
        if not self._is_interactive:
            return None
        clean_reviews = list(takewhile(_is_clean_review, reversed(self.log.steps)))
        if len(clean_reviews) >= _REQUIRED_CLEAN_REVIEWS:
            return None
        skeletons = select_review_sentences(self._table, self.answers, len(self.log.steps))
        return Question(QuestionKind.REVIEW, skeletons) if skeletons or not clean_reviews else None


def _is_clean_review(step: Step) -> bool:
    return step.kind == "review" and all(step.answers.values())


def _get_singleton_block(subtree: Subtree) -> Subtree:
    return subtree
