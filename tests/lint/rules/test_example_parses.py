from inline_snapshot import snapshot

from tests.lint.helpers import compute_diagnostics, format_diagnostics

CODE = "example-parses"


def test_example_parses_reports_only_ambiguous_example_without_weights():
    assert format_diagnostics("S -> S S | 'x'\n#> x\n#> x x x", CODE) == snapshot("""\
information[example-parses] line 3 «#> x x x»
  This sentence has 2 trees: "x" goes with "x", or with "x x"
""")


def test_example_parses_reports_probabilities(samples):
    diagnostics = compute_diagnostics((samples / "astronomer.pcfg").read_text(), CODE)
    assert diagnostics[0].message == (
        "This sentence has 2 trees, total probability 0.000558140625: "
        "0.000334884375 (60%), 0.00022325625 (40%)"
    )
