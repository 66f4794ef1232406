"""The `unenforced-distinction` rule."""

from collections.abc import Iterable, Sequence
from functools import partial

from skeleta.diagnostics import Diagnostic, Fix, RelatedInformation, Severity
from skeleta.grammar.edit import EditCapability, GrammarEdit
from skeleta.grammar.transform.fresh_names import make_fresh_name
from skeleta.lint.consistency_analysis import CONSISTENCY_ANALYSIS, UNENFORCED_DISTINCTION_CODE
from skeleta.lint.locations import get_definition_span, get_rule_span, iter_definition_links
from skeleta.lint.quoting import quote_rule, quote_symbol, quote_symbols
from skeleta.lint.rule import LazyDiagnostics, LintRule, Requirement, SlowCheck
from skeleta.syntax import Document, build_example_edits
from skeleta.text.messages import format_list, format_token_span
lazy from skeleta.ambiguity.readable.token_names import find_token_names
lazy from skeleta.lint.consistency.agreement import AgreementRepair
lazy from skeleta.lint.consistency.driver import ConsistencyResult, UnenforcedDistinction
lazy from skeleta.lint.consistency.merging import build_merge_edit
lazy from skeleta.lint.consistency.name_families import NameFamily

_DOCUMENTATION = """## What it does

Checks for names that split one category, such as `NP_sg` and `NP_pl`, and are interchangeable
everywhere.

The names differ in a value of a grammatical feature: number, gender, case, person, tense and a few
more. Names that differ in any other last segment count if a rule of several symbols has been
written for each of them, or if a second category has the same unenforced split. Alternatives of one
parent, such as `stmt_if` and `stmt_for`, are not reported. Nor is `S -> S_sg | S_pl`, which only
groups the rules that enforce agreement. In the grammar of a programming language, as `reducible`
defines it, neither are names that differ in an ordinary word: `border_width` and `border_color`.

## Why is this bad?

The split has no effect, so the grammar accepts what it was meant to reject. The example accepts
both "owl hoots" and "owls hoots". The message gives such a pair of sentences.

## Example

```cfg
S -> NP VP
NP -> NP_sg | NP_pl
VP -> VP_sg | VP_pl
NP_sg -> 'owl'
NP_pl -> 'owls'
VP_sg -> 'hoots'
VP_pl -> 'hoot'
```

## Use instead

```cfg
S -> NP_sg VP_sg | NP_pl VP_pl
NP_sg -> 'owl'
NP_pl -> 'owls'
VP_sg -> 'hoots'
VP_pl -> 'hoot'
```

## Fix safety

The first fix makes the topmost rule that combines two split categories require the same value of
both. If there is no second category, it splits a neighboring nonterminal into equal copies, from
which you delete the rules that do not apply. If there is no neighbor either, it adds one of the
sentences as an example that must not parse. The second fix merges the names, and keeps the
sentences. All are unsafe.
"""

_MAX_QUOTED_TOKENS = 24


def diagnose_result(document: Document, result: ConsistencyResult) -> Iterable[Diagnostic]:
    return LazyDiagnostics(result.distinctions, partial(_build_diagnostic, document))


def _build_diagnostic(document: Document, distinction: UnenforcedDistinction) -> Diagnostic:
    family, duplicate_partner, repair, sentences = distinction
    first_name, *other_names = family.members.values()
    subject = "their distinction"
    if family.feature and family.has_agreement:
        subject = f"{family.feature} agreement"
    message = (
        f"{quote_symbols(document, family.members.values())} fit all the same contexts, "
        f"so {subject} is not enforced"
    )
    if sentences and sentences.original != sentences.substituted:
        original, substituted = (_quote_sentence(document, words) for words in sentences)
        message += f": {substituted} parses, as well as {original}"
    elif sentences:
        message += f": {_quote_sentence(document, sentences.original)} parses with either"

    related = list(iter_definition_links(document, other_names, "is defined here"))
    if repair:
        rule = quote_rule(document, repair.rule_index)
        span = get_rule_span(document, repair.rule_index)
        related.append(RelatedInformation(span, f"{rule} could require agreement"))
    notes = []
    if duplicate_partner:
        partner_names = duplicate_partner.members.values()
        notes.append(
            f"{quote_symbols(document, partner_names)} have the same rules. "
            "Delete from each the rules that do not apply to it."
        )
        related += iter_definition_links(document, partner_names, "has the rules of every value")
    return RULE.build_diagnostic(
        message,
        get_definition_span(document, first_name),
        related=related,
        fixes=_list_fixes(document, distinction),
        notes=notes,
    )


def _quote_sentence(document: Document, words: Sequence[str]) -> str:
    if not words:
        return "the empty sentence"
    token_names = find_token_names(document.grammar)
    parts = document.tokenizer.join_tokens([token_names.get(word, word) for word in words]).split(
        " "
    )
    return format_token_span(parts, _MAX_QUOTED_TOKENS, quote="`")


def _list_fixes(document: Document, distinction: UnenforcedDistinction) -> list[Fix]:
    family, _, repair, sentences = distinction
    merge_fix = _build_merge_fix(document, family)
    if repair:
        return [Fix(_format_repair_title(document, repair), repair.edit), merge_fix]
    if not sentences or sentences.original == sentences.substituted:
        return [merge_fix]
    # Only the author knows which of the two sentences is wrong.
    original_fix, substituted_fix = (
        Fix(
            f"Add {_quote_sentence(document, words)} as an example that must not parse",
            partial(build_example_edits, words=words, expected=False),
            requires=EditCapability.COMMENT,
        )
        for words in sentences
    )
    return [substituted_fix, merge_fix, original_fix]


def _build_merge_fix(document: Document, family: NameFamily) -> Fix:
    target = _select_merge_target(document, family)
    effect = "sentences stay the same"
    if document.grammar.is_weighted:
        effect += ", probabilities may change"
    return Fix(
        f"Merge {quote_symbols(document, family.members.values())} into "
        f"{quote_symbol(document, target)} ({effect})",
        partial(_build_merge_edit, renames=dict.fromkeys(family.members.values(), target)),
        requires=EditCapability.RENAME | EditCapability.DELETE_RULE,
    )


def _format_repair_title(document: Document, repair: AgreementRepair) -> str:
    rules = format_list(f"`{document.printer.format_rule(rule)}`" for rule in repair.new_rules)
    if repair.copied_name is None:
        return f"Require agreement: {rules}"
    return (
        f"Split {quote_symbol(document, repair.copied_name)} to require agreement: {rules} "
        "(then delete from each copy the rules that do not apply)"
    )


def _select_merge_target(document: Document, family: NameFamily) -> str:
    """Return the stem of `family`. If that is another nonterminal, only if it is their union."""
    grammar = document.grammar
    rule_indices = grammar.rule_indices_by_lhs.get(family.stem, ())
    alternatives = {grammar.rules[index].rhs for index in rule_indices}
    if alternatives == {(name,) for name in family.members.values()}:
        return family.stem
    return make_fresh_name(family.stem, {*grammar.nonterminals, *grammar.undefined_nonterminals})


def _build_merge_edit(document: Document, renames: dict[str, str]) -> GrammarEdit:
    return build_merge_edit(document.grammar, renames)


RULE = LintRule(
    code=UNENFORCED_DISTINCTION_CODE,
    severity=Severity.WARNING,
    documentation=_DOCUMENTATION,
    check=SlowCheck(CONSISTENCY_ANALYSIS, diagnose_result),
    requires=Requirement.VALID_SYNTAX | Requirement.EXACT_DERIVATIONS,
    summary_template="{count:,} split categories are not enforced",
)
