from pathlib import Path
from xml.etree import ElementTree

from inline_snapshot import snapshot

from skeleta.ide.hover import draw_nonterminal
from skeleta.ide.hover_rendering import HoverStyle
from tests.conftest import CommandResult
from tests.syntax.ebnf.expressions import read_document

GRAMMAR = '# <b>A list.</b>\nroot ::= item ("," item)* "</svg>]]>"?\nitem ::= [a-z]{2,5} | ""\n'


def list_texts(svg):
    return [node.text for node in ElementTree.fromstring(svg).findall(".//{*}text")]


def test_diagram_draws_operators_in_place(run_skeleta, write_file):
    result = run_skeleta("diagram", write_file("g.gbnf", GRAMMAR))
    assert (result.exit_code, list_texts(result.stdout)) == snapshot(
        (0, ["root", "item", '","', "item", '"</svg>]]>"', "item", "[a-z]", "2 to 5 times"])
    )


def test_diagram_draws_one_nonterminal_of_any_notation(run_skeleta, write_file):
    words = " | ".join(f"'w{index}'" for index in range(100))
    result = run_skeleta("diagram", write_file("g.cfg", f"S -> N\nN -> {words}\n"), "N")
    assert list_texts(result.stdout)[-3:] == ["'w58'", "'w59'", "and 40 more"]


def test_diagram_page_has_links_and_escaped_comments(run_skeleta, write_file):
    assert (
        run_skeleta("diagram", write_file("g.gbnf", GRAMMAR), "--output", "g.html").exit_code == 0
    )
    page = Path("g.html").read_text("utf-8")
    assert [line for line in page.splitlines() if line.startswith(("<h", "<p>"))] == snapshot(
        [
            "<h1>g.gbnf</h1>",
            '<h2 id="root">root</h2>',
            "<p>&lt;b&gt;A list.&lt;/b&gt;</p>",
            '<h2 id="item">item</h2>',
        ]
    )
    assert page.count('href="#item"') == 2


def test_diagram_rejects_unknown_name(run_skeleta, write_file):
    assert run_skeleta("diagram", write_file("g.gbnf", GRAMMAR), "itme") == snapshot(
        CommandResult(
            exit_code=2,
            stdout="",
            stderr="skeleta: cannot draw `itme`: the grammar has no rule for it\n",
        )
    )


def test_hover_has_diagram_only_with_images():
    document = read_document(GRAMMAR, "gbnf")
    [block] = draw_nonterminal(document, "root", HoverStyle(uses_images=True))
    assert block.startswith("![railroad diagram](data:image/svg+xml;base64,")
    assert draw_nonterminal(document, "root", HoverStyle()) == []
