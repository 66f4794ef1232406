"""Syntax errors as diagnostics, and the diagnostic codes that only NLTK's notation has."""

from collections.abc import Callable, Iterator, Mapping

from skeleta.diagnostics import (
    SYNTAX_ERROR_CODE,
    Diagnostic,
    Fix,
    RelatedInformation,
    RuleInfo,
    Severity,
)
from skeleta.grammar import Grammar, Symbol, Terminal
from skeleta.grammar.edit import GrammarEdit, build_placeholder_rule
from skeleta.syntax.notations.nltk.errors.suspicious_comments import find_suspicious_comments
from skeleta.syntax.notations.nltk.errors.suspicious_terminals import find_suspicious_terminals
from skeleta.text.diff import compute_minimal_edits
from skeleta.text.edit import Edit
from skeleta.text.messages import format_source_text
lazy from skeleta.syntax.notations.nltk.convert import convert_to_nltk
lazy from skeleta.syntax.notations.nltk.parsed_grammar import NltkParsedGrammar

_MAX_RELATED_COUNT = 10

NLTK_SYNTAX = RuleInfo(
    "nltk-syntax",
    Severity.INFORMATION,
    """\
## What it does

Checks for files that `nltk.data.load` would refuse or misread.

The diagnostic appears once per file and links to the first occurrence of each other cause. A cause
is a spelling that only skeleta reads, or a property of the file: weights in a `.cfg` file, no
weights in a `.pcfg` file, a byte order mark, an encoding other than UTF-8 or Latin-1, or lines that
end in a carriage return. Where a spelling has two readings, the message states the one in use.

In a Python string that is passed to `CFG.fromstring` or `PCFG.fromstring`, it is an error.

## Why is this bad?

A program that loads the file with NLTK fails, or gets a different grammar. If the file is not meant
for NLTK, suppress the diagnostic.

## Example

```cfg
S → NP VP
NP → 'owls'
VP → 'hoot'
```

## Use instead

```cfg
S -> NP VP
NP -> 'owls'
VP -> 'hoot'
```

## Fix safety

The fix converts the text and preserves its comments, as `skeleta convert` does. It is safe unless
it would change a name, round a probability, or make a guess permanent, such as which unquoted
symbols are terminals or whether a number is a weight. No fix renames or re-encodes the file.
""",
)

SUSPICIOUS_TERMINAL = RuleInfo(
    "suspicious-terminal",
    Severity.WARNING,
    """\
## What it does

Checks for unquoted terminals that are spelled like nonterminals.

In a file without quotes, every symbol without rules is a terminal. The check reports such a symbol
if it is a near miss of a nonterminal, or follows the naming style of the nonterminals. Capitalized
words in a list of words, such as `Name -> Sam | New York`, are not reported.

## Why is this bad?

A misspelled nonterminal, or one that has no rules yet, becomes a word of the language. If the
symbol is a terminal, suppress the diagnostic or quote the terminals.

## Example

```cfg
S -> Det Nuon | Det Noun
Det -> the
Noun -> dog
```

## Use instead

```cfg
S -> Det Noun
Det -> the
Noun -> dog
```

## Fix safety

The fixes replace the symbol with the similar nonterminal, or add a rule for it. Both change the
language, so they are unsafe. `skeleta convert` leaves a reported symbol unquoted.
""",
)

SUSPICIOUS_COMMENT = RuleInfo(
    "suspicious-comment",
    Severity.WARNING,
    """\
## What it does

Checks for trailing comments that appear to be a part of their rule.

It reports weights that are written as comments, and, in a file without quotes, a `//` or `#` that
is followed by further symbols or alternatives.

## Why is this bad?

The comment is ignored, so the grammar lacks those weights or symbols. If the text is a comment,
move it to its own line or suppress the diagnostic.

## Example

```cfg
S -> 'a' S  # 0.25
S -> 'b'  # 0.75
```

## Use instead

```cfg
S -> 'a' S [0.25]
S -> 'b' [0.75]
```

## Fix safety

The fix turns the comments into weights. It changes probabilities, so it is unsafe.
`skeleta convert` refuses a file with this diagnostic.
""",
)

RULES = (NLTK_SYNTAX, SUSPICIOUS_COMMENT, SUSPICIOUS_TERMINAL)


def compute_diagnostics(parsed: NltkParsedGrammar, code: str) -> list[Diagnostic]:
    """Return the diagnostics with `code`, which is `syntax` or the code of one of `RULES`."""
    if parsed.unsupported_notation and code != SYNTAX_ERROR_CODE:
        return []
    return list(_CHECKS[code](parsed))


def _check_syntax(parsed: NltkParsedGrammar) -> Iterator[Diagnostic]:
    for error in parsed.syntax_errors:
        fixes = (Fix.from_edits(error.fix_title, error.edits),) if error.edits else ()
        yield Diagnostic(SYNTAX_ERROR_CODE, Severity.ERROR, error.message, error.span, fixes=fixes)


def _check_nltk_syntax(parsed: NltkParsedGrammar) -> Iterator[Diagnostic]:
    compatibility = parsed.compatibility
    if not compatibility.deviations:
        return
    first, *others = compatibility.deviations
    subject = "grammar" if parsed.info.loader else "file"
    fixes: tuple[Fix, ...] = ()
    if compatibility.is_convertible and not parsed.syntax_errors:
        is_safe = (
            not compatibility.has_unquoted_terminals
            and not compatibility.assumptions
            and not compatibility.requires_renaming
            and _has_decimal_weights(parsed.grammar)
            and not find_suspicious_comments(parsed.parse_state, parsed.grammar)
        )
        fixes = (
            Fix(f"Convert the {subject} to NLTK's notation", _build_conversion_edits, is_safe),
        )
    verb = "misread" if compatibility.is_misread else "refuse"
    yield Diagnostic(
        NLTK_SYNTAX.code,
        Severity.ERROR if parsed.info.loader else NLTK_SYNTAX.severity,
        f"NLTK would {verb} this {subject}: {first.message}",
        first.span,
        tuple(RelatedInformation(span, message) for span, message in others[:_MAX_RELATED_COUNT]),
        fixes,
    )


def _build_conversion_edits(parsed: NltkParsedGrammar) -> list[Edit]:
    return compute_minimal_edits(parsed.text, convert_to_nltk(parsed, {}))


def _has_decimal_weights(grammar: Grammar) -> bool:
    """Return whether no rule has a weight, or every rule has one with a finite decimal form."""
    denominators = {rule.weight.denominator for rule in grammar.rules if rule.weight is not None}
    return not denominators or (
        grammar.is_weighted and all(pow(10, 1000, divisor) == 0 for divisor in denominators)
    )


def _check_suspicious_terminals(parsed: NltkParsedGrammar) -> Iterator[Diagnostic]:
    for word, span, similar_name in find_suspicious_terminals(parsed.parse_state, parsed.grammar):
        if word in parsed.names_in_invalid_statements:
            continue
        source = format_source_text(word)
        message = f"{source} has no rules, so it is read as a terminal"
        rename: dict[Symbol, Symbol] = {Terminal(word): similar_name or word}
        if similar_name:
            name = format_source_text(similar_name)
            message += f". Did you mean {name}?"
            fix = Fix(f"Change to {name}", GrammarEdit(rename=rename))
        else:
            message += ", but it is spelled like a nonterminal"
            rule = build_placeholder_rule(parsed.grammar, word)
            edit = GrammarEdit(rename=rename, append=(rule,))
            fix = Fix(f"Add a rule for {source}", edit)
        yield Diagnostic(
            SUSPICIOUS_TERMINAL.code, SUSPICIOUS_TERMINAL.severity, message, span, fixes=(fix,)
        )


def _check_suspicious_comments(parsed: NltkParsedGrammar) -> Iterator[Diagnostic]:
    for span, message, edits in find_suspicious_comments(parsed.parse_state, parsed.grammar):
        fixes = (Fix.from_edits("Turn the comments into weights", edits),) if edits else ()
        yield Diagnostic(
            SUSPICIOUS_COMMENT.code, SUSPICIOUS_COMMENT.severity, message, span, fixes=fixes
        )


_CHECKS: Mapping[str, Callable[[NltkParsedGrammar], Iterator[Diagnostic]]] = {
    SYNTAX_ERROR_CODE: _check_syntax,
    NLTK_SYNTAX.code: _check_nltk_syntax,
    SUSPICIOUS_COMMENT.code: _check_suspicious_comments,
    SUSPICIOUS_TERMINAL.code: _check_suspicious_terminals,
}
