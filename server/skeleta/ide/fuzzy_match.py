"""Case-insensitive subsequence matching, for completion and symbol search."""

import re
from collections.abc import Iterable


def rank_matches(names: Iterable[str], query: str) -> list[str]:
    """Return the `names` that contain the characters of `query` in order.

    Prefix matches come first, then substring matches, then the rest. Each group keeps the order
    of `names`.
    """
    query = query.casefold()
    # Possessive quantifiers keep matching linear in the length of a name.
    subsequence = re.compile("".join(f"[^{char}]*+{char}" for char in map(re.escape, query)))
    prefix_matches, substring_matches, other_matches = [], [], []
    for name in names:
        casefolded = name.casefold()
        if not subsequence.match(casefolded):
            continue
        if casefolded.startswith(query):
            prefix_matches.append(name)
        elif query in casefolded:
            substring_matches.append(name)
        else:
            other_matches.append(name)
    return [*prefix_matches, *substring_matches, *other_matches]
