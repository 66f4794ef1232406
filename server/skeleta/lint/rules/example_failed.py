"""The `example-failed` rule."""

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial

from skeleta.diagnostics import CaptionedTree, Diagnostic, Fix, RelatedInformation, Severity
from skeleta.grammar import Rule, Terminal
from skeleta.grammar.edit import EditCapability, GrammarEdit
from skeleta.lint.example_fixes import build_example_fix, get_token_span, iter_correction_fixes
from skeleta.lint.examples import EXAMPLE_ANALYSIS, ExampleResult
from skeleta.lint.locations import get_rule_span
from skeleta.lint.quoting import quote_symbol
from skeleta.lint.rule import MAX_EXAMPLE_DIAGNOSTICS, LintRule, SlowCheck
from skeleta.syntax import Document, Example, build_prose_edits
from skeleta.text.messages import format_token_span
lazy from skeleta.corpus.prose import requires_prose_tokenization
lazy from skeleta.parsing.recovery.diagnosis import ParseFailure
lazy from skeleta.parsing.report import Report
lazy from skeleta.render import (
    format_competing_rules,
    format_expectation,
    format_repair_heading,
    format_tree_caption,
)

CODE = "example-failed"

_DOCUMENTATION = """## What it does

Checks that each example line meets its expectation.

An example fails if its sentence does not parse, parses when it should not, or has a different
number of trees. For a sentence that does not parse, the diagnostic is on the token at which parsing
fails. It lists the tokens that could follow, links to the rules that matched furthest, and gives
the largest constituents and the closest sentence that parses. For a wrong count, it describes how
the trees differ.

## Why is this bad?

Example lines are the tests of a grammar. Either the grammar or the example is wrong.

## Example

```cfg
#> owls hunt mice
S -> N V
N -> 'owls' | 'mice'
V -> 'hunt'
```

## Use instead

```cfg
#> owls hunt mice
S -> N V | N V N
N -> 'owls' | 'mice'
V -> 'hunt'
```

## Fix safety

The fixes correct a token, add it to a preterminal with which the sentence parses, replace the
sentence by the closest one, or update the expectation. If only case or punctuation makes a word
unknown, the first fix adds `# skeleta: prose`. In a weighted grammar, a new terminal takes
a tenth of the probability of its preterminal's most likely rule. All are unsafe, because they
change the language or what the example tests.
"""

_MAX_QUOTED_TOKENS = 24
_MAX_DISPLAYED_TREES = 2


def diagnose_result(document: Document, results: Iterable[ExampleResult]) -> Iterator[Diagnostic]:
    for example, passed, summary, report in results:
        if passed is not False or report is None:
            continue
        if report.failure:
            yield _build_no_parse_diagnostic(document, example, report.failure)
        else:
            yield _build_wrong_count_diagnostic(document, example, report, summary)


def _build_no_parse_diagnostic(
    document: Document, example: Example, failure: ParseFailure
) -> Diagnostic:
    fixes = list(iter_correction_fixes(document, example, failure))
    if example.raw_text is None and requires_prose_tokenization(example.words, document.grammar):
        title = "Ignore case and punctuation in this file's sentences"
        fixes.insert(0, Fix(title, build_prose_edits, requires=EditCapability.COMMENT))
    for suggestion in failure.lexical_suggestions:
        fixes.append(_build_lexical_fix(document, suggestion.preterminal, suggestion.word))
    trees = []
    notes = list(failure.notes)
    if repair := failure.closest:
        sentence = format_token_span(repair.words, _MAX_QUOTED_TOKENS)
        caption = f"{format_repair_heading(repair)}: {sentence}"
        if document.grammar.has_features:  # Below a clash's links, a hover has no room for a tree.
            notes.append(caption)
        else:
            trees.append(CaptionedTree(caption, repair.tree))
        source_tokens = [document.tokenizer.join_tokens([word]) for word in repair.words]
        title = f"Change the sentence to {format_token_span(source_tokens, _MAX_QUOTED_TOKENS)}"
        fixes.append(build_example_fix(title, example, words=repair.words))

    span = get_token_span(example, failure.error_range)
    if example.start is None or example.start in document.grammar.rule_indices_by_lhs:
        fixes.append(_build_expectation_fix(example, 0))
    else:
        span = example.start_span or span
    related = (
        RelatedInformation(get_rule_span(document, rule_index), message)
        for rule_index, message in failure.related_rules
    )
    return RULE.build_diagnostic(
        failure.message, span, related=related, fixes=fixes, notes=notes, trees=trees
    )


def _build_wrong_count_diagnostic(
    document: Document, example: Example, report: Report, summary: str
) -> Diagnostic:
    related = []
    if report.choice_points:
        choice = report.choice_points[0]
        messages = format_competing_rules(document, choice)
        for (rule_index, _, _), message in zip(choice.alternatives, messages, strict=True):
            related.append(RelatedInformation(get_rule_span(document, rule_index), message))
    trees = (
        CaptionedTree(format_tree_caption(rank, parse), parse.tree)
        for rank, parse in enumerate(report.parses[:_MAX_DISPLAYED_TREES], 1)
    )
    # An expectation cannot be infinite, so an infinite count is expected as "parses".
    actual = True if report.count == math.inf else int(report.count)
    return RULE.build_diagnostic(
        summary[0].upper() + summary[1:],
        example.span,
        related=related,
        fixes=[_build_expectation_fix(example, actual)],
        notes=report.choices,
        trees=trees,
    )


def _build_expectation_fix(example: Example, expected: bool | int) -> Fix:
    return build_example_fix(f"Expect {format_expectation(expected)}", example, expected=expected)


def _build_lexical_fix(document: Document, preterminal: str, word: str) -> Fix:
    grammar = document.grammar
    terminal = Terminal(word)
    title = f"Add {quote_symbol(document, terminal)} to {quote_symbol(document, preterminal)}"
    requires = EditCapability.ADD_RULE
    if grammar.is_weighted and preterminal in grammar.rule_indices_by_lhs:
        title += " (with a tenth of the probability of its most likely rule)"
        requires |= EditCapability.SET_WEIGHT
    change = partial(_build_lexical_edit, new_rule=Rule(preterminal, (terminal,)))
    return Fix(title, change, requires=requires)


def _build_lexical_edit(document: Document, new_rule: Rule) -> GrammarEdit:
    """Add `new_rule` after the rules of its nonterminal, and preserve their total weight."""
    grammar = document.grammar
    rule_indices: Sequence[int] = grammar.rule_indices_by_lhs.get(new_rule.lhs, ())
    if not rule_indices:
        weight = Fraction(1) if grammar.is_weighted else None
        return GrammarEdit(append=[new_rule._replace(weight=weight)])
    last_index = rule_indices[-1]
    if document.semantics.is_protected(last_index) and not grammar.is_weighted:
        return GrammarEdit(append=[new_rule])

    replacements = {last_index: [grammar.rules[last_index]]}
    if grammar.is_weighted:
        donor_index = max(rule_indices, key=lambda index: grammar.rules[index].weight or 0)
        donor_rule = grammar.rules[donor_index]
        new_weight = (donor_rule.weight or Fraction(0)) / 10
        replacements[donor_index] = [donor_rule._replace(weight=9 * new_weight)]
        new_rule = new_rule._replace(weight=new_weight)
    replacements[last_index].append(new_rule)
    return GrammarEdit(replace=replacements)


RULE = LintRule(
    code=CODE,
    severity=Severity.ERROR,
    documentation=_DOCUMENTATION,
    check=SlowCheck(EXAMPLE_ANALYSIS, diagnose_result),
    max_diagnostics=MAX_EXAMPLE_DIAGNOSTICS,
)
