"""The diagnostic codes that only GBNF has."""

from skeleta.diagnostics import RuleInfo, Severity

LEFT_RECURSION = RuleInfo(
    "left-recursion",
    Severity.ERROR,
    """\
## What it does

Checks GBNF grammars for rules that can start with themselves.

The recursion can pass through other rules, and can follow items that match the empty string, as in
`list ::= spaces list item`. A repetition of an item with an empty alternative, such as `(a | "")*`,
is left recursion for llama.cpp too.

## Why is this bad?

llama.cpp expands rules from the top down, so it cannot run such a grammar. It refuses most of them
when it loads them, and does not terminate on the rest.

## Example

```gbnf
root ::= root "+" term | term
term ::= [0-9]+
```

## Use instead

```gbnf
root ::= term ("+" term)*
term ::= [0-9]+
```

## Fix safety

The fix rewrites the left-recursive rules with repetitions. Every rule matches the same texts as
before, but the trees change, so the fix is unsafe.
""",
    affects_reading=False,
)

LLAMA_SYNTAX = RuleInfo(
    "llama-syntax",
    Severity.ERROR,
    """\
## What it does

Checks GBNF grammars for text that skeleta reads, and that llama.cpp refuses or discards:

- A name with an underscore. Other readers allow it, so it is reported only in a `.gbnf` file.
- A repetition count of 2,000 or more.
- A second definition of a name. This is a warning: llama.cpp uses only the last definition, and so
  does skeleta.
- A rule that can reach its first character in more than 30,000 ways. This is a warning: llama.cpp
  keeps a stack for each way, and then needs seconds or much longer for each character.

## Why is this bad?

llama.cpp fails to load the grammar, stalls, or constrains the model with other rules than you
wrote.

## Example

```gbnf
root ::= first_name
first_name ::= [A-Z] [a-z]+
```

## Use instead

```gbnf
root ::= first-name
first-name ::= [A-Z] [a-z]+
```

## Fix safety

The fix replaces underscores by hyphens. It changes names, so it is unsafe.
""",
)

RULES = (LEFT_RECURSION, LLAMA_SYNTAX)
