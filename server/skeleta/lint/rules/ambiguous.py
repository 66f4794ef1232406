"""The `ambiguous` rule, and the analysis that searches a document for ambiguity."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import replace
from functools import partial

from skeleta.budget import Budget
from skeleta.diagnostics import CaptionedTree, Diagnostic, Fix, RelatedInformation, Severity
from skeleta.errors import LimitError
from skeleta.grammar import Grammar, Tree
from skeleta.grammar.characters import list_character_sets
from skeleta.grammar.edit import EditCapability
from skeleta.lint.analysis import Analysis
from skeleta.lint.differing_rules import describe_differing_rules, format_rule_lines
from skeleta.lint.locations import get_rule_span
from skeleta.lint.quoting import quote_rule, quote_symbol
from skeleta.lint.rule import LintRule, Requirement, SlowCheck
from skeleta.lint.rules import undefined_symbol, unproductive
from skeleta.syntax import Document, build_accept_edits, build_example_edits
from skeleta.text.messages import format_all_count, format_count
lazy from skeleta.ambiguity import (
    AmbiguityCause,
    AmbiguityKind,
    AmbiguityResult,
    AmbiguityVerdict,
    CauseGroup,
    format_tokens,
    group_causes_by_rule,
    improve_witnesses,
    iter_ambiguity_results,
)
lazy from skeleta.refactor.precedence import build_precedence_fixes
lazy from skeleta.render import format_percentage, format_probability
lazy from skeleta.syntax.parser_generator import build_generator_grammar
lazy from skeleta.workspace.settings import Settings

CODE = "ambiguous"

_DOCUMENTATION = """## What it does

Checks for sentences that have two parse trees.

A cause is two rules of one nonterminal that derive the same string, or one rule that can divide a
string in two ways. All operators of a nonterminal form one cause for their associativity and one
for their precedence. The diagnostic is on the rule of the witness that is most likely to be wrong,
and lists the other rules on which the trees differ. Causes that share that rule get one diagnostic.

The witness is one of the file's examples, if one shows the cause, and otherwise takes its words
from them. The hover shows both trees of the part that differs, with their probabilities in a
weighted grammar. There the severity is information.

At most ten diagnostics are shown: the rules with the most causes, and then those with the shortest
witnesses. More appear as these are fixed or accepted. The search has a time budget, so a grammar
without this diagnostic is unambiguous only if the code lens of its start rule, or
`skeleta ambiguity`, says so.

## Why is this bad?

The sentence has more than one structure, and different parsers may select different ones. Grammars
of natural language are ambiguous on purpose. To accept one cause and no other, add a comment such
as `# skeleta: accept[S -> 'if' S | 'if' S 'else' S]`.

## Example

```cfg
S -> 'if' S | 'if' S 'else' S | 'go'
```

## Use instead

```cfg
S -> Open | Closed
Open -> 'if' S | 'if' Closed 'else' Open
Closed -> 'if' Closed 'else' Closed | 'go'
```

## Fix safety

One fix adds the witness as an example line, and another adds the comment that accepts the cause.
Rules like `E -> E '+' E` can also be rewritten into precedence levels, which keeps the sentences
and changes their trees. All are unsafe.
"""

MAX_REPORTED_CAUSES = 10

_EXPANSION_BUDGET_SHARE = 0.3
_EXAMPLE_BUDGET_SHARE = 0.1

_MAX_DETAILED_CAUSES = 4
"""The number of causes of one diagnostic that get a note and a fix."""


def decide_document_ambiguity(document: Document, budget: Budget, seed: int = 0) -> AmbiguityResult:
    """Return the final result for `document`, searching past the causes that it accepts."""
    *_, final_result = _iter_results(document, budget, seed)
    return final_result


def _iter_results(
    document: Document, budget: Budget, seed: int = 0, *, is_quick: bool = False
) -> Iterator[AmbiguityResult]:
    is_token_level = document.semantics.precision == "token_level"
    if is_token_level and (proved_result := _prove_on_expanded_rules(document, budget)):
        yield replace(proved_result, over_tokens=True)
        return
    results = iter_ambiguity_results(
        document.grammar,
        budget,
        seed=seed,
        is_accepted=document.is_accepted,
        printer=document.printer,
        is_quick=is_quick,
    )
    for result in results:
        yield improve_witnesses(
            document.grammar,
            replace(result, over_tokens=is_token_level),
            budget.allocate_share(_EXAMPLE_BUDGET_SHARE),
            examples=document.examples,
            printer=document.printer,
            is_resolved=document.semantics.resolves_ambiguity,
        )


def _iter_check_results(document: Document, budget: Budget) -> Iterator[AmbiguityResult]:
    return _iter_results(document, budget, is_quick=True)


def _prove_on_expanded_rules(document: Document, budget: Budget) -> AmbiguityResult | None:
    """Try a proof on a parser generator's rules, which have no empty helpers to cause conflicts."""
    with suppress(LimitError):
        grammar, _, has_same_trees = build_generator_grammar(document)
        if has_same_trees:
            share = budget.allocate_share(_EXPANSION_BUDGET_SHARE)
            result = next(iter_ambiguity_results(grammar.strip_declarations(), share))
            return result if result.verdict is AmbiguityVerdict.UNAMBIGUOUS else None
    return None


def _is_enabled(_document: Document, settings: Settings) -> bool:
    return settings.ambiguity


def _describe_undecided(result: AmbiguityResult, reported_codes: Set[str]) -> str | None:
    if result.verdict is not AmbiguityVerdict.UNDECIDED:
        return None
    question = AMBIGUITY_ANALYSIS.question
    if result.reason:
        is_reason_reported = bool(reported_codes & {undefined_symbol.CODE, unproductive.CODE})
        return None if is_reason_reported else f"{question} ({result.reason})"
    if result.checked_length:
        return f"{question} (no witness of up to {format_count(result.checked_length, 'word')})"
    return question


AMBIGUITY_ANALYSIS: Analysis[AmbiguityResult] = Analysis(
    name="ambiguity",
    progress_title="Looking for ambiguity",
    question="whether the grammar is ambiguous",
    budget_share=1.0,
    iter_results=_iter_results,
    iter_check_results=_iter_check_results,
    is_enabled=_is_enabled,
    describe_undecided=_describe_undecided,
)


def diagnose_result(document: Document, result: AmbiguityResult) -> Iterator[Diagnostic]:
    causes = [
        cause
        for cause in result.causes
        if not document.is_accepted(cause.key)
        and not document.semantics.resolves_ambiguity(*cause.derivations)
        # An `ignore` comment applies on the last competing rule, as well as on the diagnostic.
        and not document.is_suppressed(CODE, get_rule_span(document, max(cause.rule_indices)))
    ]
    groups = [
        group
        for group in group_causes_by_rule(document.grammar, rank_causes(causes))
        if not document.is_suppressed(CODE, get_rule_span(document, group.rule_index))
    ]
    cause_count = sum(len(group.causes) for group in groups)
    omitted_count = sum(len(group.causes) for group in groups[MAX_REPORTED_CAUSES:])
    for number, group in enumerate(groups[:MAX_REPORTED_CAUSES], 1):
        cause = group.causes[0]
        prefix = ""
        if len(group.causes) > 1:
            prefix = f"This rule is in {format_cause_share(group, cause_count)}. "
        message = prefix + _describe_cause(result, cause)
        if result.over_tokens:
            message += " (over token sequences)"
        if omitted_count and number == MAX_REPORTED_CAUSES:
            message += f" (at least {format_count(omitted_count, 'more cause')} not shown)"
        trees = build_captioned_trees(document, cause)
        yield RULE.build_diagnostic(
            message,
            get_rule_span(document, group.rule_index),
            related=_iter_related_rules(document, group),
            fixes=_iter_fixes(document, group),
            notes=_iter_notes(document, result, group),
            trees=trees,
            severity=Severity.INFORMATION if document.grammar.is_weighted else None,
            brief_message=prefix + _explain_cause(cause) if trees else None,
        )


def format_cause_share(group: CauseGroup, cause_count: int) -> str:
    """Return "2 of the 3 causes found", for a `group` of several out of `cause_count` causes."""
    if len(group.causes) == cause_count:
        return f"{format_all_count(cause_count)} causes found"
    return f"{len(group.causes)} of the {cause_count} causes found"


def rank_causes(causes: Iterable[AmbiguityCause]) -> list[AmbiguityCause]:
    """Return the first cause of each `AmbiguityCause.group`, then the second of each, and so on."""
    group_sizes: Counter[tuple[str, AmbiguityKind]] = Counter()
    ranked_causes = []
    for cause in causes:
        ranked_causes.append((group_sizes[cause.group], cause))
        group_sizes[cause.group] += 1
    ranked_causes.sort(key=lambda entry: entry[0])
    return [cause for _, cause in ranked_causes]


def build_captioned_trees(document: Document, cause: AmbiguityCause) -> tuple[CaptionedTree, ...]:
    """Return the two trees of `cause`, each captioned with its root rule and any probability."""
    grammar, trees = document.grammar, cause.display.trees
    if trees[0] == trees[1]:  # They differ only in their helpers, which the message describes.
        return ()
    roots = cause.derivations if grammar.helpers else trees
    root_rules = [document.printer.format_rule(grammar.rules[root.rule_index]) for root in roots]
    titles = ["Tree 1", "Tree 2"]
    if grammar.is_weighted:
        log_probabilities = [_compute_log_probability(grammar, tree) for tree in trees]
        max_log = max(log_probabilities)
        for index, log_probability in enumerate(log_probabilities):
            titles[index] += f", probability {format_probability(log_probability)}"
            if max_log > -math.inf:
                scaled_total = sum(math.exp(log - max_log) for log in log_probabilities)
                share = math.exp(log_probability - max_log) / scaled_total
                titles[index] += f" ({format_percentage(share)} of the two)"
    return tuple(
        CaptionedTree(f"{title}: {rule}", tree)
        for title, rule, tree in zip(titles, root_rules, trees, strict=True)
    )


def _compute_log_probability(grammar: Grammar, tree: Tree) -> float:
    log_probability = 0.0
    for rule_index in _iter_rule_indices(tree):
        weight = grammar.distinct_rule_weights[rule_index]
        if not weight:
            return -math.inf
        # The weight itself may underflow as a float.
        log_probability += math.log(weight.numerator) - math.log(weight.denominator)
    return log_probability


def _iter_rule_indices(tree: Tree) -> Iterator[int]:
    return (node.rule_index for node in tree.iter_preorder() if isinstance(node, Tree))


def _format_sentence(words: Sequence[str]) -> str:
    return format_tokens(words) if words else "the empty sentence"


def _get_witness_label(result: AmbiguityResult, cause: AmbiguityCause) -> str:
    is_shortest = result.shortest and len(cause.witness) == len(result.witness or ())
    return "Shortest witness" if is_shortest else "Witness"


def _describe_cause(result: AmbiguityResult, cause: AmbiguityCause) -> str:
    display = cause.display
    label = _get_witness_label(result, cause) if display.words == cause.witness else "Example"
    sentence = _format_sentence(display.display_words)
    return f"{_explain_cause(cause)}. {label}: {sentence}"


def _explain_cause(cause: AmbiguityCause) -> str:
    return f"Ambiguous ({cause.kind}): {cause.display.explanation}"


def _iter_related_rules(document: Document, group: CauseGroup) -> Iterator[RelatedInformation]:
    """Yield the other competing rules of the first cause, and then the other differing rules."""
    cause = group.causes[0]
    descriptions = {}
    if group.rule_index in cause.rule_indices:
        is_associativity = cause.kind is AmbiguityKind.ASSOCIATIVITY
        relation = "The same applies to" if is_associativity else "It competes with"
        for index in sorted(cause.rule_indices):
            descriptions[index] = f"{relation} {quote_rule(document, index)}"
    for index, description in describe_differing_rules(document, cause):
        descriptions.setdefault(index, description)
    for index, description in descriptions.items():
        if index != group.rule_index:
            yield RelatedInformation(get_rule_span(document, index), description)


def _iter_notes(document: Document, result: AmbiguityResult, group: CauseGroup) -> Iterator[str]:
    cause, *other_causes = group.causes
    tokens = format_tokens(cause.display.trees[0].words())
    nonterminal = quote_symbol(document, cause.nonterminal)
    lines = format_rule_lines(document, cause.differing_rule_indices)
    yield f"The trees differ on {tokens} as {nonterminal}, in rules on {lines}."
    first_tree, second_tree = cause.trees
    if first_tree == second_tree:
        yield "They have the same nodes, and differ in what each operator or group matches."
    elif first_tree.skeleton() == second_tree.skeleton() and not document.grammar.helpers:
        yield "They differ only in labels, so minimizing the grammar may remove this ambiguity."
    if cause.display.display_words != cause.witness:
        yield f"{_get_witness_label(result, cause)}: {_format_sentence(cause.witness)}"
    for other_cause in other_causes[: _MAX_DETAILED_CAUSES - 1]:
        yield _describe_cause(result, other_cause)


def _iter_fixes(document: Document, group: CauseGroup) -> Iterator[Fix]:
    operator_kinds = AmbiguityKind.ASSOCIATIVITY, AmbiguityKind.PRECEDENCE
    operand_names = [cause.nonterminal for cause in group.causes if cause.kind in operator_kinds]
    if operand_names and not list_character_sets(document.grammar):
        yield from build_precedence_fixes(document, operand_names[0])
    display = group.causes[0].display
    has_example = any(
        example.words == display.words and not example.start for example in document.examples
    )
    if not has_example:
        yield Fix(
            f"Add the witness as an example line: {_format_sentence(display.words)}",
            partial(build_example_edits, words=display.words),
            requires=EditCapability.COMMENT,
        )
    span = get_rule_span(document, group.rule_index)
    for cause in group.causes[:_MAX_DETAILED_CAUSES]:
        sentence = _format_sentence(cause.display.display_words)
        yield Fix(
            f"Accept this cause with a comment: {cause.kind} in {sentence}",
            partial(build_accept_edits, key=cause.key, span=span),
            requires=EditCapability.COMMENT,
        )


RULE = LintRule(
    code=CODE,
    severity=Severity.WARNING,
    documentation=_DOCUMENTATION,
    check=SlowCheck(AMBIGUITY_ANALYSIS, diagnose_result),
    requires=Requirement.VALID_SYNTAX | Requirement.EXACT_PARSING,
)
