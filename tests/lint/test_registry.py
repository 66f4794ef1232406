import pkgutil

import pytest

from skeleta import lint
from skeleta.errors import SkeletaError
from skeleta.lint import rules
from skeleta.syntax import get_notation_rules


def test_registry_contains_every_rule_module_and_notation_rule():
    module_codes = [
        module.name.replace("_", "-") for module in pkgutil.iter_modules(rules.__path__)
    ]
    notation_codes = [rule.code for rule in get_notation_rules()]
    assert sorted(lint.RULES) == sorted(module_codes + notation_codes)


def test_rule_summary_is_first_paragraph():
    rule = lint.RULES["cycle"]
    assert rule.summary == "Checks for nonterminals that derive exactly themselves."
    assert rule.documentation == f"## What it does\n\n{rule.summary}\n\n{rule.details}"


def test_validate_codes_returns_valid_codes():
    assert lint.validate_codes(["cycle", "nltk-syntax", "cycle"]) == {"cycle", "nltk-syntax"}


def test_validate_codes_rejects_unknown_code():
    expected = (
        r"^`cylce` is not a diagnostic code\. The codes are `ambiguous`, `conflict`, `cycle`, "
    )
    with pytest.raises(SkeletaError, match=expected):
        lint.validate_codes(["cycle", "cylce"])
