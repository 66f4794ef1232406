"""The result of a minimization: the grammar, its edits, the steps and the lower bound."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Set
from dataclasses import dataclass, field

from skeleta.grammar import Grammar, Size
from skeleta.learning import LearningResult
from skeleta.minimization.changes import (
    Change,
    DeletionCriterion,
    RuleDeletion,
    StepKind,
    may_add_parse_trees,
)
from skeleta.minimization.findings import Finding
from skeleta.minimization.passes.catalog import Level
from skeleta.minimization.state import MinimizationState
from skeleta.rich_output import render_rich_output
from skeleta.text.edit import Edit
from skeleta.text.messages import format_count, format_symbol_list


@dataclass(frozen=True)
class MinimizationOptions:
    """What a minimization may change.

    Attributes:
        suppression_code: The diagnostic code whose `ignore` directives mark rules that must not
            change, or None to disregard `ignore` and `keep` directives.
        level: `duplicates` allows only the steps of the kinds `duplicate` and `subsumed`.
        keep: Nonterminals that are not merged, renamed or removed, and retain their skeletons.
        ignore_probabilities: Remove the weights, and preserve only the skeletons.
        drop_unused: Delete unreachable and unproductive rules. Otherwise they are only renamed in.
    """

    suppression_code: str | None = None
    level: Level = "all"
    keep: tuple[str, ...] = ()
    ignore_probabilities: bool = False
    drop_unused: bool = False


@dataclass(frozen=True)
class MinimizationStep:
    """One change that the author can select, described in terms of the source document.

    Attributes:
        id: The number of the step in the full suggestion, from 1.
        kind: `duplicate`, `subsumed`, `interchangeable` or `restructure`.
        reason: What changes and why that is valid, with symbols and rules in backticks.
        symbols: The nonterminals of the source grammar that the step is about.
        name: The name of the nonterminal that the step merges into or extends, if there is one.
        depends_on: The ids of the steps that this one requires. They may require further steps.
        saving: The numbers of nonterminals and rules that it removes. One may be negative.
        hunk: The rules that it removes and adds, as lines that start with `-` and `+`, and a
            line with `~` for each nonterminal whose other rules it renames.
        rule_indices: The rules of the source grammar that it changes, the most relevant first.
        editable_names: The names that the author may replace: `name`, and further new names.
        change: The record from which `select_steps` repeats the step.
        batch_index: Steps with the same index are applied simultaneously.
        adds_ambiguity: Whether a skeleton gains a parse tree, or None if that is undecided.
        changes_example_counts: Whether the number of parse trees of a counted example changes,
            or None if that is undecided.
        warnings: A sentence for each such side effect.
    """

    id: int
    kind: StepKind
    reason: str
    symbols: tuple[str, ...]
    name: str | None
    depends_on: tuple[int, ...]
    saving: Size
    hunk: tuple[str, ...] = field(repr=False)
    rule_indices: tuple[int, ...] = field(repr=False)
    editable_names: tuple[str, ...] = field(repr=False)
    change: Change = field(repr=False)
    batch_index: int = field(repr=False)
    adds_ambiguity: bool | None = False
    changes_example_counts: bool | None = False
    warnings: tuple[str, ...] = ()

    @property
    def removes_duplicate_rule(self) -> bool:
        change = self.change
        return isinstance(change, RuleDeletion) and change.criterion is DeletionCriterion.DUPLICATE


@dataclass(frozen=True)
class MinimizationOutcome(ABC):
    """What a status and a diagnostic need of a result. `Suggestion` describes the fields."""

    undefined_nonterminals: tuple[str, ...]
    before: Size
    lower_bound: int
    learner: LearningResult
    is_final: bool
    is_timed_out: bool
    options: MinimizationOptions
    findings: tuple[Finding, ...]

    @property
    @abstractmethod
    def after(self) -> Size:
        """The numbers of nonterminals and rules of the minimized grammar."""

    @property
    @abstractmethod
    def has_edits(self) -> bool:
        """Whether the minimized grammar differs from the input."""

    @property
    @abstractmethod
    def may_add_ambiguity(self) -> bool:
        """Whether a step adds a parse tree to a skeleton, or that is undecided."""

    @abstractmethod
    def affects_rules(self, grammar: Grammar, rule_indices: Set[int]) -> bool:
        """Return whether a step changes one of these rules of the input, or its nonterminal."""

    @property
    def minimal(self) -> bool:
        """Whether it is proved that no grammar with these skeletons has fewer nonterminals."""
        return self.lower_bound == self.after.nonterminals

    @property
    def summary(self) -> str:
        """The outcome in one line."""
        outcome = self._format_unreduced() if self.after == self.before else self._format_reduced()
        if self.is_final and not self.learner.finished:
            return f"{outcome}; the learner did not finish"
        return outcome

    def _format_reduced(self) -> str:
        nonterminals = format_count(self.after.nonterminals, "nonterminal")
        outcome = f"can be reduced to {nonterminals} and {format_count(self.after.rules, 'rule')}"
        if self.minimal:
            return f"{outcome}, which is {self._format_minimality()}"
        if self.is_final and self.lower_bound:
            return f"{outcome} (lower bound {format_count(self.lower_bound, 'nonterminal')})"
        return outcome

    def _format_unreduced(self) -> str:
        if self.minimal:
            return self._format_minimality()
        if not self.is_final:
            return "no smaller grammar found so far"
        if self.options.level == "duplicates":
            return "no duplicates found"
        nonterminals = format_count(self.after.nonterminals, "nonterminal")
        bound = f"; lower bound {self.lower_bound:,}" if self.lower_bound else ""
        return f"no smaller grammar found ({nonterminals}{bound})"

    def _format_minimality(self) -> str:
        if not (names := self.undefined_nonterminals):
            return "minimal"
        verb = "is" if len(names) == 1 else "are"
        return f"minimal while {format_symbol_list(names, max_count=3)} {verb} undefined"


@dataclass(frozen=True)
class Suggestion(MinimizationOutcome):
    """A verified grammar with the same skeletons and probabilities as the input, and no larger.

    Attributes:
        grammar: The minimized grammar.
        text: The source text after `edits`, which reads as `grammar`.
        edits: The edits to the source text. Empty if the grammar is unchanged.
        renames: The new name of each nonterminal that was merged or renamed.
        steps: The changes, in order, each with its reason.
        notes: Sentences on what was removed, retained, rounded or recounted.
        undefined_nonterminals: The reachable nonterminals without rules. Each counts as a leaf, so
            `lower_bound` may not hold once it is defined.
        before: The numbers of nonterminals and rules of the input.
        lower_bound: A proved minimum number of nonterminals for these skeletons. With EBNF
            operators, it holds for the grammars that have no more helpers than the input.
        learner: The statistics of the learner's run, without its automaton.
        is_final: False if the search continues and a better suggestion may follow.
        is_timed_out: Whether the time budget interrupted a stage, so more time may do better.
        options: The options of the search.
        findings: The copies and subsumed rules of the input, if the caller asked for them.
        implicit_steps: The merges of helpers for EBNF operators that follow from `steps`.

    Example:
        >>> import skeleta
        >>> suggestion = skeleta.minimize("S -> A | B\\nA -> 'a'\\nB -> 'a'\\n")
        >>> suggestion.summary
        'can be reduced to 2 nonterminals and 2 rules, which is minimal'
    """

    grammar: Grammar
    text: str
    edits: tuple[Edit, ...]
    renames: Mapping[str, str]
    steps: tuple[MinimizationStep, ...]
    notes: tuple[str, ...]
    implicit_steps: tuple[MinimizationStep, ...] = ()

    def _repr_html_(self) -> str:
        return render_rich_output(self)

    @property
    def after(self) -> Size:
        """The numbers of nonterminals and rules of `grammar`."""
        return self.grammar.size

    @property
    def has_edits(self) -> bool:
        """Whether `edits` is not empty."""
        return bool(self.edits)

    @property
    def may_add_ambiguity(self) -> bool:
        """Whether a step adds a parse tree to a skeleton, or that is undecided."""
        return any(step.adds_ambiguity is not False for step in self.steps)

    def affects_rules(self, grammar: Grammar, rule_indices: Set[int]) -> bool:
        """Return whether a step changes one of these rules of the input, or its nonterminal."""
        names = {grammar.rules[index].lhs for index in rule_indices}
        return any(
            not (names.isdisjoint(step.symbols) and rule_indices.isdisjoint(step.rule_indices))
            for step in self.steps
        )


@dataclass(frozen=True)
class DeferredSuggestion(MinimizationOutcome):
    """A verified result for a large grammar, whose steps and edits have not been built.

    No step of it changes the count of an example or removes a name that other code can refer to.
    `complete_suggestion` converts it to a `Suggestion`.

    Attributes:
        size: The value of `after`.
        state: The verified state, whose history is not empty.
    """

    size: Size
    state: MinimizationState = field(repr=False)

    @property
    def after(self) -> Size:
        return self.size

    @property
    def has_edits(self) -> bool:
        return True

    @property
    def may_add_ambiguity(self) -> bool:
        return any(may_add_parse_trees(batch.changes[0]) for batch in self.state.history)

    def affects_rules(self, grammar: Grammar, rule_indices: Set[int]) -> bool:
        rules = [grammar.rules[index] for index in rule_indices]
        symbols = {symbol for rule in rules for symbol in (rule.lhs, *rule.rhs)}
        changes = (change for batch in self.state.history for change in batch.changes)
        return any(not symbols.isdisjoint(change.symbols) for change in changes)


type AnySuggestion = Suggestion | DeferredSuggestion
