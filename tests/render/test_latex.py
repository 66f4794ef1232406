import shutil
import subprocess

import pytest

import skeleta
from skeleta.render.latex import escape_latex

SPECIAL_WORDS = [*"$%_][{}#&^~\\,=<>|\"'`", "--", "é", "ε", "犬", "😀", "\\end{forest}", "\x07"]


def test_escape_latex_escapes_commands_and_ligatures():
    assert escape_latex("5% of $x_1 -- \\y") == r"5\% of \$x\_1 -{}- \textbackslash{}y"


@pytest.mark.slow
def test_latex_document_compiles(tmp_path):
    has_forest = shutil.which("kpsewhich") and shutil.which("pdflatex")
    if not has_forest or subprocess.run(["kpsewhich", "forest.sty"], check=False).returncode:
        pytest.skip("pdflatex with forest is not installed")
    rules = [skeleta.Rule("W_1", (skeleta.Terminal(word),)) for word in SPECIAL_WORDS]
    rules += [skeleta.Rule("S", ("W_1",) * len(SPECIAL_WORDS)), skeleta.Rule("S", ())]
    grammar = skeleta.Grammar("S", tuple(rules))
    reports = [skeleta.parse(grammar, words) for words in (SPECIAL_WORDS, [], ["]", "%"])]
    assert [report.count for report in reports] == [1, 1, 0]
    (tmp_path / "trees.tex").write_text(skeleta.format_latex(reports), "utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "trees.tex"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
    assert result.returncode == 0, result.stdout.decode(errors="replace")
