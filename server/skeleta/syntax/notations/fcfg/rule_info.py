"""The code and the page of `suspicious-feature`. Start-up imports this, and not the check."""

from skeleta.diagnostics import RuleInfo, Severity

CODE = "suspicious-feature"

_DOCUMENTATION = """## What it does

Checks for features, values and variables of a feature grammar that can never constrain anything,
and for rules that can never unify.

It reports a feature that a rule tests on a category whose own rules never set it, a rare feature or
value that is spelled like a common one, a variable that occurs only once in a rule, and a rule for
whose right-hand side no sequence of constituents exists. A variable is exempt if its name starts
with `?_`, or if its rule has only words.

## Why is this bad?

A feature that one of two structures lacks always unifies. So a misspelled feature or variable
silently turns agreement off, and the grammar accepts too much. A misspelled value matches nothing,
and the grammar accepts too little.

## Example

```fcfg
S -> N[NUM=?n] V[NMU=?n]
N[NUM=sg] -> 'Kim'
V[NUM=sg] -> 'walks'
V[NUM=pl] -> 'walk'
```

## Use instead

```fcfg
S -> N[NUM=?n] V[NUM=?n]
N[NUM=sg] -> 'Kim'
V[NUM=sg] -> 'walks'
V[NUM=pl] -> 'walk'
```

## Fix safety

The fix replaces the name by the similar one. It is unsafe, because it changes which sentences
parse.
"""

RULE = RuleInfo(CODE, Severity.WARNING, _DOCUMENTATION, affects_reading=False)
