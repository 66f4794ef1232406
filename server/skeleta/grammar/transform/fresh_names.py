"""Generate nonterminal names that are not in use."""

from collections.abc import Container

EPSILON_NAMES = frozenset({"ε", "ϵ", "λ", "epsilon", "Epsilon", "EPSILON", r"\e", r"\epsilon"})
"""Names that denote the empty string in a grammar file, unless the file defines them."""


def make_fresh_name(base: str, used_names: Container[str]) -> str:
    """Return the first of `base`, `base2`, `base3`, … that is not in `used_names`.

    An underscore separates the number from a `base` that ends in a digit. The result is never in
    `EPSILON_NAMES`, because defining such a name would change the meaning of other rules.
    """
    prefix = f"{base}_" if base[-1:].isdigit() else base
    name, number = base, 1
    while name in used_names or name in EPSILON_NAMES:
        number += 1
        name = f"{prefix}{number}"
    return name
