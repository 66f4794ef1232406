"""The `conflict` rule, and the analysis that finds the LALR(1) conflicts of a document."""

from collections.abc import Iterator, Sequence, Set
from contextlib import suppress

from skeleta.budget import Budget
from skeleta.diagnostics import Diagnostic, Fix, RelatedInformation, Severity
from skeleta.errors import LimitError
from skeleta.lint.analysis import Analysis
from skeleta.lint.locations import get_rule_span
from skeleta.lint.rule import LintRule, Requirement, SlowCheck
from skeleta.syntax import Document
from skeleta.text.messages import format_count
lazy from skeleta.conflicts import ConflictKind, ConflictReport, ParserConflict, find_lalr_conflicts
lazy from skeleta.conflicts.description import (
    build_captioned_trees,
    format_example,
    format_tokens,
    format_verdict,
    get_primary_rule,
    group_conflicts,
    list_choices,
)
lazy from skeleta.conflicts.precedence_fix import PrecedenceProposal
lazy from skeleta.syntax.parser_generator import ConflictPolicy, find_conflict_policy
lazy from skeleta.workspace.settings import Settings

CODE = "conflict"

_DOCUMENTATION = """## What it does

Checks for LALR(1) conflicts that precedence does not resolve, in a Bison file or in a Lark grammar
that is used with LALR.

A conflict is reported on the rule that the parser could reduce, with an example input in which `•`
marks the parser's position. The message says whether the conflict is a real ambiguity, or only
needs more lookahead. Conflicts whose number `%expect` or `%expect-rr` declares are not reported,
and a declared number that is too high is.

A Lark grammar is used with LALR if it is the argument of `Lark(..., parser="lalr")`, if a Python
file in its directory opens it that way, or if it has the comment `// parser="lalr"`.

## Why is this bad?

The generator selects one action, so the parser builds a tree that you may not intend, or rejects
sentences of the grammar. Lark refuses a grammar with a reduce/reduce conflict.

## Example

```bison
%token NUM
%%
sum: sum '+' sum | NUM;
```

## Use instead

```bison
%token NUM
%left '+'
%%
sum: sum '+' sum | NUM;
```

## Fix safety

In a Bison file, the fix declares the conventional precedence and associativity of all conflicting
operators, and binds `else` to the nearest `if`. It selects among the trees, so it is unsafe.
"""

_MAX_RELATED_RULES = 3
_CLASSIFICATION_SHARE = 0.1


def _iter_results(document: Document, budget: Budget) -> Iterator[ConflictReport]:
    with suppress(LimitError):  # Without a result, `check` reports the question as undecided.
        yield find_lalr_conflicts(document, budget, _CLASSIFICATION_SHARE)


def _is_enabled(document: Document, _settings: Settings) -> bool:
    has_undefined_symbols = bool(document.grammar.undefined_nonterminals)
    return find_conflict_policy(document) is not None and not has_undefined_symbols


def _describe_undecided(_report: ConflictReport, _reported_codes: Set[str]) -> None:
    """Return nothing: a report lists every conflict."""


CONFLICT_ANALYSIS: Analysis[ConflictReport] = Analysis(
    name="conflicts",
    progress_title="Looking for conflicts",
    question="whether the grammar has LALR(1) conflicts",
    budget_share=1.0,
    iter_results=_iter_results,
    is_enabled=_is_enabled,
    describe_undecided=_describe_undecided,
)


def diagnose_result(document: Document, report: ConflictReport) -> Iterator[Diagnostic]:
    if (policy := find_conflict_policy(document)) is None:
        return
    unexpected_kinds = set()
    for kind, count, expected in (
        (ConflictKind.SHIFT_REDUCE, report.shift_reduce, policy.expected_shift_reduce),
        (ConflictKind.REDUCE_REDUCE, report.reduce_reduce, policy.expected_reduce_reduce),
    ):
        if expected is None or count > expected.conflict_count:
            unexpected_kinds.add(kind)
        if expected and count != expected.conflict_count and not policy.splits_states:
            yield RULE.build_diagnostic(
                f"The grammar has {format_count(count, f'{kind} conflict')}, not "
                f"{expected.conflict_count:,}, so {policy.generator_name} refuses it",
                expected.span,
            )
    conflicts = [
        conflict
        for conflict in report.conflicts
        if conflict.kind in unexpected_kinds and _is_certain(conflict, policy)
    ]
    proposal = PrecedenceProposal(document, conflicts) if policy.allows_precedence else None
    fix = proposal.build_fix() if proposal else None
    for group in group_conflicts(conflicts):
        is_resolved = proposal and not proposal.resolved_conflicts.isdisjoint(map(id, group))
        yield _build_diagnostic(document, policy, group, [fix] if fix and is_resolved else [])


def _is_certain(conflict: ParserConflict, policy: ConflictPolicy) -> bool:
    """Return False for a conflict that may arise only from merging LR(1) states."""
    is_shift_reduce = conflict.kind is ConflictKind.SHIFT_REDUCE
    return not policy.splits_states or is_shift_reduce or bool(conflict.ambiguous)


def _build_diagnostic(
    document: Document,
    policy: ConflictPolicy,
    group: Sequence[ParserConflict],
    fixes: Sequence[Fix],
) -> Diagnostic:
    conflict = group[0]
    primary_rule = get_primary_rule(conflict)
    choices = list_choices(conflict)
    examples = [f"`{format_example(document, sentence)}`" for sentence in conflict.sentences]
    message = (
        f"{conflict.kind.capitalize()} conflict on {format_tokens(document, group)}, "
        f"{format_verdict(conflict)}"
    )
    if examples:
        message += f". Example: {examples[0]}"
    notes = []
    if len(examples) == len(choices):
        notes.append(
            f"The parser must {choices[0]} in {examples[0]}, and {choices[1]} in {examples[1]}."
        )
    if not policy.is_glr:
        notes.append(_describe_default(conflict, policy))
    related = [
        RelatedInformation(
            get_rule_span(document, rule.rule_index), f"It can also {rule.action}: `{rule.item}`"
        )
        for rule in conflict.rules
        if rule is not primary_rule
    ]
    return RULE.build_diagnostic(
        message,
        get_rule_span(document, primary_rule.rule_index),
        related=related[:_MAX_RELATED_RULES],
        fixes=fixes,
        notes=notes,
        trees=build_captioned_trees(conflict),
    )


def _describe_default(conflict: ParserConflict, policy: ConflictPolicy) -> str:
    if conflict.kind is ConflictKind.SHIFT_REDUCE:
        return f"{policy.generator_name} shifts, and never reduces `{conflict.rules[0].rule}` here."
    if policy.rejects_reduce_reduce:
        return f"{policy.generator_name} refuses the grammar unless one rule has a higher priority."
    return f"{policy.generator_name} reduces by the rule that comes first in the file."


RULE = LintRule(
    code=CODE,
    severity=Severity.WARNING,
    documentation=_DOCUMENTATION,
    check=SlowCheck(CONFLICT_ANALYSIS, diagnose_result),
    requires=Requirement.VALID_SYNTAX | Requirement.EXACT_DERIVATIONS,
)
