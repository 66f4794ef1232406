"""Suggestions for a document: run the pipeline, and turn each checkpoint into verified edits."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import fields, replace
from typing import Any, Literal

from skeleta.budget import CHECK_BUDGET_SECONDS, Budget
from skeleta.errors import OutOfBudgetError, SkeletaError, UnsupportedEditError
from skeleta.grammar import Grammar, cache_per_grammar
from skeleta.minimization.findings import CopyFinding, Finding, find_copies, find_subsumed_rules
from skeleta.minimization.passes.catalog import PassCatalog
from skeleta.minimization.pipeline import MinimizationPipeline
from skeleta.minimization.result import (
    AnySuggestion,
    DeferredSuggestion,
    MinimizationOptions,
    MinimizationOutcome,
    Suggestion,
)
from skeleta.minimization.source.fixes import compute_finding_edits
from skeleta.minimization.source.messages import iter_input_notes, list_undefined_names
from skeleta.minimization.source.plan import build_full_plan
from skeleta.minimization.source.proposal import Proposal, ProposalBuilder
from skeleta.minimization.source.scope import (
    DocumentScope,
    compute_document_scope,
    get_pass_capabilities,
)
from skeleta.minimization.state import MinimizationState
from skeleta.minimization.verification.equivalence import (
    is_equivalence_affordable,
    is_refuted_by_recheck,
)
from skeleta.syntax import Document, export_document
lazy from skeleta.editing.parser_conflicts import require_same_parser

_PIPELINE_BUDGET_SHARE = 0.9
_RECHECK_BUDGET_SHARE = 0.25
_SUBSUMPTION_BUDGET_SHARE = 0.25
_FIX_CHECK_BUDGET_SHARE = 0.25
_DEPENDENCY_BUDGET_SHARE = 0.25
_MAX_DEPENDENCY_SECONDS = 5.0

_COMPLETION_SECONDS_PER_RULE = 3e-5
"""An estimate of the time for building the steps and edits, which polls no budget."""

_MAX_COPY_COUNT = 100
"""With this many copies to report, subsumed rules would not be shown, and are not searched for."""


def find_suggestion(
    document: Document,
    budget: Budget,
    options: MinimizationOptions,
    on_result: Callable[[AnySuggestion], object] | None = None,
) -> Suggestion:
    """Return the last result of `iter_suggestions`, complete. `on_result` receives each one."""
    budget = budget.reserve_time(len(document.grammar.rules) * _COMPLETION_SECONDS_PER_RULE)
    for result in iter_suggestions(document, budget, options):
        if on_result:
            on_result(result)
    return complete_suggestion(document, result, budget)


def iter_suggestions(
    document: Document,
    budget: Budget,
    options: MinimizationOptions,
    *,
    findings: Literal["none", "included", "required"] = "none",
) -> Iterator[AnySuggestion]:
    """Yield verified suggestions as the search improves them. The last one is final.

    Those for a large grammar can be deferred: see `complete_suggestion`.

    Args:
        budget: When it expires, the best result so far becomes the final suggestion.
        findings: Whether to compute `Suggestion.findings`. With "included", subsumed rules follow
            the first suggestion. With "required", they come first, and a grammar without any
            finding is not minimized.

    Raises:
        GrammarSyntaxError: `document` has a syntax error.
        SkeletaError: `options.keep` has a name that the grammar does not define.
    """
    document.grammar.require_context_free("minimization")
    document.require_no_syntax_errors()
    pipeline_budget = budget.allocate_share(_PIPELINE_BUDGET_SHARE)
    document_scope = compute_document_scope(document, options)
    scope, capabilities = document_scope.scope, get_pass_capabilities(document)
    pipeline = MinimizationPipeline(scope, capabilities, pipeline_budget, options.level)
    builder = _SuggestionBuilder(document, document_scope, options, budget)
    catalog = PassCatalog(scope.initial_state.grammar.is_weighted, capabilities)
    if findings != "none" and catalog.list_bisimulation_merges():
        with suppress(OutOfBudgetError):
            builder.add_findings(find_copies(scope.initial_state, budget))

    def add_subsumed_rules() -> bool:
        """Return whether the search ended within its budget."""
        share = budget.allocate_share(_SUBSUMPTION_BUDGET_SHARE)
        if len(builder.findings) < _MAX_COPY_COUNT:
            builder.add_findings(find_subsumed_rules(scope, catalog, share))
        return not share.is_expired

    are_findings_complete = findings == "required" and add_subsumed_rules()
    if builder.findings or not are_findings_complete:
        for checkpoint_index, _ in enumerate(pipeline.iter_checkpoints()):
            yield builder.build_suggestion(pipeline, is_final=False)
            if checkpoint_index == 0 and findings == "included":
                add_subsumed_rules()
    yield builder.build_suggestion(pipeline, is_final=True)


def complete_suggestion(
    document: Document, suggestion: AnySuggestion, budget: Budget
) -> Suggestion:
    """Return a result of `iter_suggestions` for `document` with its steps and edits.

    Args:
        budget: The time for the tests that decide which names must change.
    """
    if isinstance(suggestion, Suggestion):
        return suggestion
    # Each fix and the review complete their own unpickled copy of the suggestion.
    cache = _get_completion_cache(document.grammar)
    key = document.text, suggestion.options, suggestion.after
    if (proposal := cache.get(key)) is None:
        document_scope = compute_document_scope(document, suggestion.options)
        builder = _SuggestionBuilder(document, document_scope, suggestion.options, budget)
        builder.update_proposal(suggestion.state)
        proposal = builder.proposal_with_notes
        cache.clear()
        if not budget.is_expired:
            cache[key] = proposal
    outcome = {item.name: getattr(suggestion, item.name) for item in fields(MinimizationOutcome)}
    return Suggestion(**outcome, **proposal._asdict())


@cache_per_grammar
def _get_completion_cache(_: Grammar) -> dict[Hashable, Proposal]:
    return {}


def adapt_options_for_export(
    document: Document, options: MinimizationOptions
) -> MinimizationOptions:
    """Return `options` for a result that `export_suggestion` prints as a grammar of its own.

    It has no unused rules, and no probabilities if any is missing.
    """
    ignore_probabilities = options.ignore_probabilities or not document.grammar.is_weighted
    return replace(options, ignore_probabilities=ignore_probabilities, drop_unused=True)


def export_suggestion(document: Document, suggestion: Suggestion) -> str:
    """Return the suggested grammar with the comments of `document`, in its notation.

    A variant of NLTK's notation without operators is converted to the form that NLTK loads.
    """
    edited = document.reparse_text(suggestion.text)
    return export_document(edited) if is_exported_for_nltk(document) else edited.region.text


def is_exported_for_nltk(document: Document) -> bool:
    return document.notation.name == "nltk" and not document.grammar.helpers


def _can_defer_steps(document: Document, initial_state: MinimizationState) -> bool:
    """Return whether the steps are slow to build, and cannot affect a status or a fix's title."""
    grammar, semantics = document.grammar, document.semantics
    return not (
        is_equivalence_affordable(initial_state)
        or grammar.helpers
        or semantics.precision == "token_level"
        or any(not isinstance(example.expected, bool) for example in document.examples)
        or any(map(semantics.is_name_significant, grammar.nonterminals))
    )


def _can_rename(document: Document, finding: CopyFinding) -> bool:
    """Return whether `finding.new_names` are valid, and no other code can refer to the old ones."""
    try:
        for name in finding.new_names.values():
            document.printer.format_source_symbol(name)
    except UnsupportedEditError:
        return False
    return not any(map(document.semantics.is_name_significant, finding.new_names))


class _SuggestionBuilder:
    """Computes the edits and steps for each new state. On failure, the previous ones remain."""

    def __init__(
        self,
        document: Document,
        document_scope: DocumentScope,
        options: MinimizationOptions,
        budget: Budget,
    ) -> None:
        self.findings: list[Finding] = []
        self._document = document
        self._document_scope = document_scope
        self._options = options
        self._budget = budget
        self._undefined_names = list_undefined_names(document)
        self._notes = list(iter_input_notes(document, document_scope))
        self._proposal_builder = ProposalBuilder(document, document_scope, budget)
        self._last_attempted_state: MinimizationState | None = None
        self._deferred_state: MinimizationState | None = None
        self._proposal = Proposal(document.grammar, document.text)

    @property
    def proposal_with_notes(self) -> Proposal:
        return self._proposal._replace(notes=(*self._notes, *self._proposal.notes))

    def add_findings(self, findings: Iterable[Finding]) -> None:
        """Omit those whose fix is refused, as far as a share of the budget allows checking."""
        budget = self._budget.allocate_share(_FIX_CHECK_BUDGET_SHARE)
        is_token_level = self._document.semantics.precision == "token_level"
        for finding in findings:
            if isinstance(finding, CopyFinding) and not _can_rename(self._document, finding):
                finding = finding._replace(new_names={})
            with suppress(SkeletaError):
                if is_token_level and not budget.is_expired:
                    compute_finding_edits(self._document, finding, self._options)
                self.findings.append(finding)

    def build_suggestion(self, pipeline: MinimizationPipeline, *, is_final: bool) -> AnySuggestion:
        grammar, scope = self._document.grammar, self._document_scope.scope
        outcome: dict[str, Any] = {
            "undefined_nonterminals": self._undefined_names,
            "before": grammar.size,
            "lower_bound": max(pipeline.lower_bound - len(grammar.helpers), 0),
            "learner": pipeline.learning_result._replace(automaton=None),
            "is_final": is_final,
            "is_timed_out": pipeline.is_timed_out,  # The time for computing edits does not count.
            "options": self._options,
            "findings": tuple(self.findings),
        }
        if self._should_update(state := pipeline.best_state):
            self._last_attempted_state = state
            if state.history and _can_defer_steps(self._document, scope.initial_state):
                self._deferred_state = state
            else:
                self.update_proposal(state)
        if self._deferred_state is None:
            return Suggestion(**outcome, **self.proposal_with_notes._asdict())
        size = scope.build_full_grammar(self._deferred_state).size
        return DeferredSuggestion(**outcome, size=size, state=self._deferred_state)

    def _should_update(self, state: MinimizationState) -> bool:
        """Rules and weights that the caller asked to remove are removed even without budget."""
        if state is self._last_attempted_state:
            return False
        if not self._budget.is_expired:
            return True
        scope = self._document_scope
        has_requested_removals = scope.drops_weights or bool(scope.dropped_indices)
        return has_requested_removals and self._last_attempted_state is None

    def update_proposal(self, state: MinimizationState) -> None:
        initial_state, budget = self._document_scope.scope.initial_state, self._budget
        if state.history and is_refuted_by_recheck(
            initial_state, state, budget.allocate_share(_RECHECK_BUDGET_SHARE)
        ):
            self._notes.append(
                "Internal error: the minimized grammar is not structurally equivalent to the "
                "input, so it was discarded."
            )
            return
        share = budget.allocate_share(_DEPENDENCY_BUDGET_SHARE, max_seconds=_MAX_DEPENDENCY_SECONDS)
        plan = build_full_plan(self._document_scope, state, share)
        try:
            proposal = self._proposal_builder.build_proposal(plan)
            if self._document.semantics.precision == "token_level":
                require_same_parser(self._document, proposal.text, Budget(CHECK_BUDGET_SECONDS))
            self._proposal = proposal
        except SkeletaError as error:
            self._notes.append(
                f"A smaller grammar was discarded, as it cannot be written: {error}."
            )
