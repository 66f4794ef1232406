import pytest
from inline_snapshot import snapshot

from tests.lint.helpers import apply_fix_by_title, compute_diagnostics, format_diagnostics

CODE = "vacuous-example"
AGREEMENT = "S -> 'the' 'owls' 'hoot' | 'the' 'owl' 'hoots'\nName -> 'Hedwig'\n"


def test_vacuous_example_names_unknown_words():
    text = "#> 0 : The dogs barks.\nS -> 'the' 'dogs' 'barks'"
    assert format_diagnostics(text, CODE) == snapshot("""\
warning[vacuous-example] line 1 «The»
  This example tests no rule: it is rejected because the grammar lacks "The" and "barks."
  fix: Change "The" to "the"
  fix: Change "barks." to "barks"
""")


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("#> false : the owl hooot", "hooot"),
        ("#Name> 0 : Errol", "Errol"),
        ("#> 0 : hoots owls nightly", "nightly"),
        ("#> 0 : the the the mice mice", "mice"),
    ],
)
def test_vacuous_example_reports_any_unknown_word(line, word):
    [diagnostic] = compute_diagnostics(AGREEMENT + line, CODE)
    assert diagnostic.message == (
        f'This example tests no rule: it is rejected because the grammar lacks "{word}"'
    )


@pytest.mark.parametrize(
    "lines",
    [
        "#> 0 : the owls hoots",
        "#> 0 : the Hedwig hoots",
        "#> 0 :",
        "#> the mice hoot",
        "#Missing> 0 : mice",
        "# skeleta: ignore[vacuous-example]\n#> 0 : the mice hoot",
        "S -> 'mice\n#> 0 : mice mice",
    ],
)
def test_vacuous_example_ignores_other_examples(lines):
    assert compute_diagnostics(AGREEMENT + lines, CODE) == []


def test_vacuous_example_fix_corrects_word():
    fixed_text = apply_fix_by_title(AGREEMENT + "#> 0 : The owls hoots", 'Change "The"', CODE)
    assert fixed_text == AGREEMENT + "#> 0 : the owls hoots"
    assert compute_diagnostics(fixed_text, CODE) == []
