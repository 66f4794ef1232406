"""The registry of all lint rules: those in `lint.rules`, and those that notations define."""

from collections.abc import Iterable, Mapping
from operator import methodcaller
from pathlib import Path

from skeleta.errors import SkeletaError
from skeleta.lint.rule import LintRule
from skeleta.lint.rules import (
    ambiguous,
    conflict,
    cycle,
    duplicate_rule,
    empty_terminal,
    example_failed,
    example_parses,
    inconsistent,
    missing_probability,
    near_duplicate,
    probability_sum,
    reducible,
    redundant_rule,
    suspicious_start,
    syntax,
    terminal_collision,
    undefined_symbol,
    unenforced_distinction,
    unproductive,
    unreachable,
    vacuous_example,
)
from skeleta.syntax import get_notation_rules
from skeleta.text.messages import format_symbol_list

NOTATION_RULES = tuple(
    LintRule(
        code=info.code,
        severity=info.severity,
        documentation=info.documentation,
        check=methodcaller("get_diagnostics", info.code),
        has_safe_fixes=True,
    )
    for info in get_notation_rules()
)

RULES: Mapping[str, LintRule] = {
    rule.code: rule
    for rule in (
        syntax.RULE,
        undefined_symbol.RULE,
        unproductive.RULE,
        missing_probability.RULE,
        probability_sum.RULE,
        inconsistent.RULE,
        suspicious_start.RULE,
        unreachable.RULE,
        duplicate_rule.RULE,
        cycle.RULE,
        empty_terminal.RULE,
        *NOTATION_RULES,
        example_failed.RULE,
        vacuous_example.RULE,
        example_parses.RULE,
        terminal_collision.RULE,
        conflict.RULE,
        redundant_rule.RULE,
        reducible.RULE,
        unenforced_distinction.RULE,
        near_duplicate.RULE,
        ambiguous.RULE,
    )
}
"""The rules by code. Checks, analyses and safe fixes run in this order."""


def get_documentation_path(code: str) -> Path:
    """Return the path of the reference page of `code`.

    A wheel contains a copy of the pages. In a source checkout they are under `docs/`.
    """
    package_directory = Path(__file__).parent
    directory = package_directory / "diagnostics"
    if not directory.is_dir():
        directory = package_directory.parents[2] / "docs/reference/diagnostics"
    return directory / f"{code}.md"


def validate_codes(codes: Iterable[str]) -> frozenset[str]:
    """Return `codes` as a set.

    Raises:
        SkeletaError: One of them is not a diagnostic code, so ignoring it would have no effect.
    """
    code_set = frozenset(codes)
    if unknown_codes := code_set.difference(RULES):
        valid_codes = format_symbol_list(sorted(RULES), max_count=len(RULES))
        raise SkeletaError(
            f"`{min(unknown_codes)}` is not a diagnostic code. The codes are {valid_codes}."
        )
    return code_set
