"""The documentation of each lint rule is complete, and its grammars behave as it states."""

import re
from pathlib import Path

import pytest

from skeleta import lint
from skeleta.budget import UNLIMITED
from skeleta.diagnostics import Severity
from skeleta.syntax import SourceInfo, read_source_file
from skeleta.workspace.settings import Settings
from tests.lint.helpers import get_documented_grammar

PAGE_DIRECTORY = Path(__file__).parents[2] / "docs/reference/diagnostics"
HEADINGS = ["What it does", "Why is this bad?", "Example", "Use instead", "Fix safety"]


def check_documented_grammar(code, heading):
    language_id = re.search(r"## Example\n.*?```(\w+)", lint.RULES[code].documentation, re.DOTALL)[
        1
    ]
    text = get_documented_grammar(code, heading)
    info = SourceInfo(language_id=language_id)
    if language_id == "gbnf":
        info = SourceInfo(Path("example.gbnf"))
    source_file = read_source_file(text, info)
    diagnostics = [
        diagnostic
        for document in source_file.documents
        for diagnostic in lint.run_all_checks(document, Settings(), UNLIMITED).diagnostics
    ]
    return lint.merge_file_diagnostics(source_file, diagnostics)


@pytest.mark.parametrize("code", lint.RULES)
def test_documentation_has_standard_headings_and_page(code):
    assert re.findall(r"^## (.*)", lint.RULES[code].documentation, re.MULTILINE) == HEADINGS
    assert lint.get_documentation_path(code).samefile(PAGE_DIRECTORY / f"{code}.md")


@pytest.mark.parametrize("code", lint.RULES)
def test_documented_example_has_diagnostic(code):
    diagnostics = check_documented_grammar(code, "Example")
    severities = {diagnostic.severity for diagnostic in diagnostics if diagnostic.code == code}
    assert severities == {lint.RULES[code].severity}


@pytest.mark.parametrize("code", lint.RULES)
def test_documented_correction_has_no_diagnostic(code):
    for diagnostic in check_documented_grammar(code, "Use instead"):
        assert diagnostic.code != code
        assert diagnostic.severity is Severity.INFORMATION, diagnostic
