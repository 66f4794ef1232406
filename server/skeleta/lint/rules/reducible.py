"""The `reducible` rule, and the analysis that minimizes a document."""

# Evaluating the annotations of a record would resolve the lazy imports.
from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import replace
from functools import partial

from skeleta.budget import DEFAULT_BUDGET_SECONDS, Budget
from skeleta.diagnostics import ChangeBuilder, Diagnostic, Fix, RelatedInformation, Severity
from skeleta.errors import SkeletaError
from skeleta.grammar import Rule, Terminal
from skeleta.grammar.edit import EditCapability
from skeleta.lint.analysis import Analysis
from skeleta.lint.locations import get_definition_span, get_rule_span, iter_definition_links
from skeleta.lint.quoting import quote_rule, quote_symbol
from skeleta.lint.rule import (
    MAX_RELATED_LOCATIONS,
    LazyDiagnostics,
    LintRule,
    Requirement,
    SlowCheck,
)
from skeleta.lint.start_symbol import infer_start_symbol
from skeleta.syntax import KEEP_CODE, Document, SymbolKind, build_suppression_edits
from skeleta.text.edit import Edit
from skeleta.text.messages import format_count, format_symbol_list, truncate_end
lazy from skeleta.minimization import (
    AnySuggestion,
    CopyFinding,
    Finding,
    MinimizationOptions,
    MinimizationStep,
    StepFormatter,
    SubsumptionFinding,
    Suggestion,
    complete_suggestion,
    compute_edits_without_unused_rules,
    compute_finding_edits,
    find_unused_rules,
    format_lost_names,
    iter_suggestions,
)
lazy from skeleta.workspace.settings import Settings

CODE = "reducible"

_DOCUMENTATION = """## What it does

Checks for copied definitions, and for rules that add no skeleton.

A skeleton is a parse tree without its inner labels. A copy has the rules of another nonterminal, up
to the names of other copies. Copies that use each other are one diagnostic, and more than ten
diagnostics become one summary.

These are design, and are not reported. `skeleta minimize` and the editor's review merge them too.

- Names with one short rule (`table -> NAME`, `column -> NAME`), and lists of those.
- The alternatives under one parent.
- A short definition whose name states a role, such as `operator_body` in `operator_declaration`, or
  `embedded_statement` beside `statement`. It is reported if it only lists words, is part of a
  copied block, or causes an LALR(1) conflict.
- In the grammar of a programming language, definitions for which no one name would be accurate,
  such as `union_list` and `minus_list`, unless they cause such a conflict. That is a grammar of 30
  or more nonterminals in which at least 30% of the terminals are token names or punctuation.

## Why is this bad?

A copy has to be maintained together with its original. In the example, `Obj` copies `Subj`. A rule
that adds no skeleton only gives sentences a second parse tree.

To keep one name apart, put `# skeleta: keep` above its definition. To protect a statement and every
name that it uses, put `# skeleta: ignore[reducible]` above it.

## Example

```cfg
S -> Subj 'sees' Obj
Subj -> 'owls' | 'mice'
Obj -> 'mice' | 'owls'
```

## Use instead

```cfg
S -> Animal 'sees' Animal
Animal -> 'owls' | 'mice'
```

## Fix safety

The first fix replaces the copies or deletes the rules. If the name of the original would mislead,
it also renames that: `integer_id_list` and `real_id_list` become `id_list`. Other fixes keep a name
apart, or apply every step of the minimization. Every tree keeps its shape and its probability. The
fixes are unsafe, because a name may carry a meaning that the rules do not yet express.
"""

_LOST_NAME_MARK = "removes names that a transformer may use"
_RECOUNT_MARK = "updates example counts"
_MAX_COMPARED_DEFINITIONS = 4
_MAX_LISTED_NAMES = 4
_MAX_DEFINITION_LENGTH = 120


def _iter_results(document: Document, budget: Budget) -> Iterator[AnySuggestion]:
    return iter_suggestions(document, budget, MinimizationOptions(CODE), findings="included")


def _iter_check_results(document: Document, budget: Budget) -> Iterator[AnySuggestion]:
    return iter_suggestions(document, budget, MinimizationOptions(CODE), findings="required")


def _is_enabled(_document: Document, settings: Settings) -> bool:
    return settings.minimize


def _describe_undecided(suggestion: AnySuggestion, _codes: Set[str]) -> str | None:
    if suggestion.minimal or (suggestion.is_final and not suggestion.is_timed_out):
        return None
    if suggestion.has_edits:
        return "whether the suggested grammar is minimal"
    return MINIMIZATION_ANALYSIS.question


MINIMIZATION_ANALYSIS: Analysis[AnySuggestion] = Analysis(
    name="minimization",
    progress_title="Looking for a smaller grammar",
    question="whether the grammar is minimal",
    budget_share=0.5,
    iter_results=_iter_results,
    iter_check_results=_iter_check_results,
    is_enabled=_is_enabled,
    describe_undecided=_describe_undecided,
)


def diagnose_result(document: Document, suggestion: AnySuggestion) -> Iterable[Diagnostic]:
    if not suggestion.findings:
        return ()
    grammar_fixes = list(iter_grammar_fixes(document, suggestion))
    recounting_steps = _list_recounting_steps(suggestion)

    def build_diagnostic(finding: Finding) -> Diagnostic:
        change = partial(compute_finding_edits, finding=finding, options=suggestion.options)
        if isinstance(finding, CopyFinding):
            diagnostic = _diagnose_copies(document, finding, change)
        else:
            diagnostic = _diagnose_subsumed_rules(document, finding, change)
        names = {name for item in finding.changes for name in item.symbols}
        steps = [step for step in recounting_steps if not names.isdisjoint(step.symbols)]
        fix, *other_fixes = diagnostic.fixes
        marks = [_RECOUNT_MARK] if steps else []
        if isinstance(finding, CopyFinding) and format_lost_names(document, finding.originals):
            marks.append(_LOST_NAME_MARK)
        fix = fix._replace(title=fix.title + _format_marks(marks))
        return replace(diagnostic, fixes=(fix, *other_fixes, *grammar_fixes))

    def get_first_rule_index(finding: Finding) -> int:
        if isinstance(finding, CopyFinding):
            return document.grammar.rule_indices_by_lhs[next(iter(finding.originals))][0]
        return _find_rule_index(document, finding.source_deletions[0].rule)

    return LazyDiagnostics(sorted(suggestion.findings, key=get_first_rule_index), build_diagnostic)


def _diagnose_copies(document: Document, finding: CopyFinding, change: ChangeBuilder) -> Diagnostic:
    pairs = [
        (copy, original)
        for copy, original in finding.originals.items()
        if document.get_symbol_info(copy).kind is not SymbolKind.HELPER
    ]
    copies = [copy for copy, _ in pairs]
    quoted_copies = _quote_names(document, copies)
    quoted_originals = _quote_names(document, dict.fromkeys(original for _, original in pairs))
    span = get_definition_span(document, copies[0])
    keep_fix = Fix(
        f"Keep {quote_symbol(document, copies[0])} apart",
        partial(build_suppression_edits, code=KEEP_CODE, span=span),
        requires=EditCapability.COMMENT,
    )
    title = f"Replace {quoted_copies} with {quoted_originals}"
    if finding.new_names:
        new_names = dict.fromkeys(finding.new_names.get(name, name) for _, name in pairs)
        title += f", renamed to {_quote_names(document, new_names)}"
    notes = [
        f"{_quote_definition(document, copy)} copies {_quote_definition(document, original)}."
        for copy, original in pairs[:_MAX_COMPARED_DEFINITIONS]
    ]
    if finding.conflict:
        notes.append(_describe_conflict(document, *finding.conflict))
    return RULE.build_diagnostic(
        f"{quoted_copies} {'copies' if len(copies) == 1 else 'copy'} {quoted_originals}",
        span,
        related=_iter_copy_links(document, pairs),
        fixes=[Fix(title, change), keep_fix],
        notes=notes,
    )


def _describe_conflict(document: Document, first: str, second: str, lookahead: str) -> str:
    position = "at the end of the input"
    if lookahead:
        position = f"before {quote_symbol(document, Terminal(lookahead))}"
    return (
        f"An LALR(1) parser cannot choose between {quote_symbol(document, first)} and "
        f"{quote_symbol(document, second)} {position}. The merge removes that conflict."
    )


def _quote_names(document: Document, names: Iterable[str]) -> str:
    return format_symbol_list(
        map(document.printer.format_symbol, names), max_count=_MAX_LISTED_NAMES
    )


def _quote_definition(document: Document, name: str) -> str:
    first, *others = (
        document.grammar.rules[index]
        for index in document.grammar.rule_indices_by_lhs[name][:_MAX_DEFINITION_LENGTH]
    )
    printer = document.printer
    parts = [printer.format_rule(first), *(printer.format_rhs(rule.rhs) for rule in others)]
    definition = f" {printer.alternative_separator} ".join(parts)
    return f"`{truncate_end(definition, _MAX_DEFINITION_LENGTH)}`"


def _iter_copy_links(
    document: Document, pairs: Sequence[tuple[str, str]]
) -> Iterator[RelatedInformation]:
    """Yield a link to the original of the first copy, and then to each other copy."""
    (_, first_original), *other_pairs = pairs
    yield from iter_definition_links(document, [first_original], "is the original")
    for copy, original in other_pairs:
        yield from iter_definition_links(
            document, [copy], f"copies {quote_symbol(document, original)}"
        )


def _diagnose_subsumed_rules(
    document: Document, finding: SubsumptionFinding, change: ChangeBuilder
) -> Diagnostic:
    formatter = StepFormatter(document)
    links = []
    for deletion in finding.source_deletions[: MAX_RELATED_LOCATIONS + 1]:
        rule_index = _find_rule_index(document, deletion.rule)
        reason = formatter.format_change(deletion)
        links.append(RelatedInformation(get_rule_span(document, rule_index), reason))
    (span, message), *related = links
    first = finding.source_deletions[0]
    if related:
        rules = f"{len(finding.changes):,} rules of {quote_symbol(document, first.rule.lhs)}"
        notes, message, title = [f"{message}."], f"{rules} add no skeleton", f"Delete {rules}"
    else:
        notes, title = [], "Delete the rule"
        if first.subsuming_rule:
            rule_index = _find_rule_index(document, first.subsuming_rule)
            link_text = f"{quote_rule(document, rule_index)} subsumes it"
            related.append(RelatedInformation(get_rule_span(document, rule_index), link_text))
    fixes = [Fix(title, change)]
    return RULE.build_diagnostic(message, span, related=related, fixes=fixes, notes=notes)


def _find_rule_index(document: Document, rule: Rule) -> int:
    grammar = document.grammar
    indices = grammar.rule_indices_by_lhs[rule.lhs]
    return next(index for index in indices if grammar.rules[index].rhs == rule.rhs)


def _format_marks(marks: Sequence[str]) -> str:
    """Return the suffix of a title that names the side effects of a fix."""
    return f" ({'; '.join(marks)})" if marks else ""


def iter_grammar_fixes(document: Document, suggestion: AnySuggestion) -> Iterator[Fix]:
    """Yield the fixes that apply every step of `suggestion`, if it has edits."""
    if not suggestion.has_edits:
        return
    action = "Minimize the whole grammar" if suggestion.minimal else "Reduce the whole grammar"
    before, after = suggestion.before, suggestion.after
    marks = []
    if suggestion.may_add_ambiguity:
        marks.append("may add ambiguity")
    if _list_recounting_steps(suggestion):
        marks.append(_RECOUNT_MARK)
    if isinstance(suggestion, Suggestion):
        remaining_names = suggestion.grammar.rule_indices_by_lhs
        lost_names = (name for name in document.grammar.nonterminals if name not in remaining_names)
        if format_lost_names(document, lost_names):
            marks.append(_LOST_NAME_MARK)
    suffix = _format_marks(marks)
    yield Fix(
        f"{action}: {before.nonterminals:,} → {after.nonterminals:,} nonterminals, "
        f"{before.rules:,} → {after.rules:,} rules{suffix}",
        partial(_compute_grammar_edits, suggestion=suggestion, deletes_unused=False),
    )
    unused_rules = find_unused_rules(document.grammar, document.roots)
    if unused_rules and not infer_start_symbol(document):
        unused_names = (document.grammar.rules[index].lhs for index in unused_rules)
        if _LOST_NAME_MARK not in marks and format_lost_names(document, unused_names):
            suffix = _format_marks([*marks, _LOST_NAME_MARK])
        yield Fix(
            f"{action}, and delete {format_count(len(unused_rules), 'unused rule')}{suffix}",
            partial(_compute_grammar_edits, suggestion=suggestion, deletes_unused=True),
            requires=EditCapability.DELETE_RULE,
        )


def _list_recounting_steps(suggestion: AnySuggestion) -> list[MinimizationStep]:
    steps = suggestion.steps if isinstance(suggestion, Suggestion) else ()
    return [step for step in steps if step.changes_example_counts]


def _compute_grammar_edits(
    document: Document, suggestion: AnySuggestion, *, deletes_unused: bool
) -> Sequence[Edit]:
    suggestion = complete_suggestion(document, suggestion, Budget(DEFAULT_BUDGET_SECONDS))
    if not suggestion.edits:
        raise SkeletaError(suggestion.notes[-1])  # It says why the result was discarded.
    if deletes_unused:
        return compute_edits_without_unused_rules(document, suggestion)
    return suggestion.edits


RULE = LintRule(
    code=CODE,
    severity=Severity.INFORMATION,
    documentation=_DOCUMENTATION,
    check=SlowCheck(MINIMIZATION_ANALYSIS, diagnose_result),
    requires=Requirement.VALID_SYNTAX | Requirement.EXACT_DERIVATIONS,
    summary_template="{count:,} definitions copy others or have rules that add no skeleton",
)
