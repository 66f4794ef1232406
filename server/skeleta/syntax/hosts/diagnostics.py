"""The diagnostic code that hosts report."""

from skeleta.diagnostics import RuleInfo, Severity

UNREADABLE_GRAMMAR = RuleInfo(
    "unreadable-grammar",
    Severity.INFORMATION,
    """\
## What it does

Checks for calls of `CFG.fromstring`, `PCFG.fromstring`, `FeatureGrammar.fromstring` and `Lark`
whose text is known only at run time, in Python files and notebooks.

skeleta never runs the code. It does not read an f-string with replacement fields, the result of a
function, or a variable that a branch or a loop assigns.

## Why is this bad?

The grammar is not checked. If it has to be built at run time, pass the finished text to
`skeleta.check`, and add this code to the `ignore` setting.

## Example

```python
noun = "owls"
grammar = nltk.CFG.fromstring(f"S -> '{noun}' 'hoot'")
```

## Use instead

```python
grammar = nltk.CFG.fromstring("S -> 'owls' 'hoot'")
```

## Fix safety

There is no fix.
""",
)
