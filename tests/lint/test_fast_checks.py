import subprocess
import sys
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skeleta import lint
from skeleta.grammar.analysis.first_follow import compute_first_set, compute_follow_set
from skeleta.syntax import read, write
from tests.lint.helpers import compute_diagnostics, list_marked_text
from tests.oracles import generate_grammars


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# Nothing yet\n",
        "L -> L 'and' 'x' | 'x'",
        "D -> 'the' |",
        "S -> O O 'x'\nO -> 'y' |",
        "S -> S S [0.5] | 'x' [0.5]",
        "S -> S S [0.502] | 'x' [0.502]",
        "S -> S S S [0.33333333333333334] | 'x' [0.66666666666666666]",
        "C -> 'r' [0.333] | 'g' [0.333] | 'b' [0.333]",
    ],
)
def test_fast_checks_accept_valid_grammar(text):
    assert list_marked_text(text) == []


def test_fast_checks_report_one_cause_for_long_chain():
    chain = "".join(f"N{level} -> N{level + 1} 'x'\n" for level in range(5_000))
    assert list_marked_text(f"{chain}N5000 -> N5000 'x'") == [("unproductive", "N5000")]
    assert list_marked_text(f"S -> 's'\n{chain}N5000 -> 'x'") == [("unreachable", "N0")]


def compute_incremental_results(document):
    diagnostics = [
        (diagnostic.code, diagnostic.span, diagnostic.message, diagnostic.related, diagnostic.notes)
        for diagnostic in lint.run_fast_checks(document)
    ]
    first_sets = [compute_first_set(document.grammar, name) for name in "SABC"]
    follow_sets = [compute_follow_set(document.grammar, name) for name in "SABC"]
    return diagnostics, first_sets, follow_sets


@given(st.data(), st.booleans())
def test_fast_checks_agree_on_edited_and_fresh_document(data, weighted):
    lines = write(data.draw(generate_grammars(weighted=weighted))).splitlines()
    other_lines = write(data.draw(generate_grammars(weighted=weighted))).splitlines()
    document = read("\n".join(lines))
    for _ in range(4):
        fresh_document = read(document.text)
        assert compute_incremental_results(document) == compute_incremental_results(fresh_document)
        start = data.draw(st.integers(0, len(lines)))
        end = start + data.draw(st.integers(0, 1))
        lines[start:end] = data.draw(st.lists(st.sampled_from(other_lines), max_size=2))
        document = document.reparse_text("\n".join(lines))


def test_fast_checks_do_not_import_analyses():
    script = """
import sys
from skeleta import lint
from skeleta.syntax import read
lint.run_fast_checks(read("S -> 'a' [0.5] | 'a' [0.4]"))
packages = "ambiguity", "minimization", "parsing", "redundancy", "render", "workspace"
print([name for name in packages if f"skeleta.{name}" in sys.modules])
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


@pytest.mark.slow
def test_fast_checks_on_commandtalk(corpus):
    diagnostics = compute_diagnostics((corpus / "nltk/commandtalk.cfg").read_text("latin-1"))
    code_counts = Counter(diagnostic.code for diagnostic in diagnostics)
    assert code_counts.keys() == {"undefined-symbol", "unreachable"}
    assert code_counts["undefined-symbol"] == 24
