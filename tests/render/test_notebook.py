"""Rich output, through IPython's formatters."""

import subprocess
import sys
from base64 import b64decode
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from inline_snapshot import snapshot
from IPython.core.formatters import DisplayFormatter

import skeleta
from skeleta import Grammar, Rule, Terminal, Tree

AMBIGUOUS = "S -> A [0.75] | B [0.25]\nA -> 'owls' [1.0]\nB -> 'owls' [1.0]\n"


class HtmlOutput(HTMLParser):
    """The tags, the lines of text and the images of a value's HTML output."""

    def __init__(self, value):
        super().__init__()
        self.tags, self.text, self.images = set(), "", []
        bundle, _ = DisplayFormatter().format(value)
        self.feed(bundle["text/html"])
        self.lines = [line.strip() for line in self.text.split("\n") if line.strip()]

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.text += (
            "\n"
            if tag in ("p", "tr", "li", "div", "br", "summary")
            else "  " * (tag in ("td", "th"))
        )
        if tag == "img":
            self.images.append(get_svg_texts(b64decode(dict(attrs)["src"].partition(",")[2])))

    def handle_data(self, data):
        self.text += data


def get_svg_texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).findall(".//{*}text")]


def test_tree_is_a_picture():
    bundle, _ = DisplayFormatter().format(Tree("<b>", ["&", Tree("N", ["\0"])]))
    assert sorted(bundle) == ["image/svg+xml", "text/plain"]
    assert sorted(get_svg_texts(bundle["image/svg+xml"])) == ["&", "<b>", "N", "\\x00"]


def test_report_shows_trees_and_probabilities():
    output = HtmlOutput(skeleta.parse(AMBIGUOUS, "owls", explain=True))
    assert (output.lines, output.images) == snapshot(
        (
            [
                "owls: 2 trees, total probability 1",
                "Tree 1: 0.75 (75%)",
                "Tree 2: 0.25 (25%)",
                '"owls" as S is A, or B',
            ],
            [["S", "A", "owls"], ["S", "B", "owls"]],
        )
    )


def test_failed_report_shows_the_cause_and_the_closest_sentence():
    output = HtmlOutput(skeleta.parse(AMBIGUOUS, "owl", explain=True))
    assert (output.lines, len(output.images), "mark" in output.tags) == snapshot(
        (
            [
                "owl: no parse",
                "The grammar has no word \"owl\": did you mean 'owls'?",
                'What can come first: "owls"',
                '"owl" would fit as A or B',
                "The closest sentence that parses: owls",
            ],
            1,
            True,
        )
    )


def test_grammar_is_a_table():
    assert HtmlOutput(skeleta.load(AMBIGUOUS).grammar).lines == snapshot(
        [
            "3 nonterminals, 4 rules, start symbol S",
            "Nonterminal  Alternatives",
            "S  A [0.75] | B [0.25]",
            "A  'owls' [1]",
            "B  'owls' [1]",
        ]
    )
    assert HtmlOutput(skeleta.load("S -> 'a' |\nS 'b'\n")).lines == snapshot(
        [
            "Line 2: this line has no arrow: write a rule as S -> …, or start a comment with #",
            "1 nonterminal, 2 rules, start symbol S",
            "Nonterminal  Alternatives",
            "S  'a' | ε",
        ]
    )


@pytest.mark.parametrize(
    ("notation", "text", "expected_row"),
    [
        ("features", "S[N=?n] -> V[N=?n] 'a'\n", "S[N=?n]  V[N=?n] 'a'"),
        ("abnf", 's = *t\nt = %s"a"\n', "s  *t"),
    ],
)
def test_grammar_table_shows_features_and_operators(notation, text, expected_row):
    assert HtmlOutput(skeleta.load(text, notation=notation)).lines[2] == expected_row


def test_suggestion_lists_its_steps():
    assert HtmlOutput(skeleta.minimize("S -> A B\nA -> 'a'\nB -> 'a'\n")).lines == snapshot(
        [
            "3 nonterminals, 3 rules: can be reduced to 2 nonterminals and 2 rules, which is minimal",
            "Step  Reason  Change",
            "1  A and B derive the same skeletons: merge them into A  - S -> A B",
            "- B -> 'a'",
            "+ S -> A A",
            "The minimized grammar",
            "2 nonterminals, 2 rules, start symbol S",
            "Nonterminal  Alternatives",
            "S  A A",
            "A  'a'",
        ]
    )


def test_user_text_stays_text():
    word = '"><script>$x$`</code><i>&amp;'
    text = f"S -> A B\nA -> '{word}'\nB -> '{word}'\n"
    values = [
        skeleta.load(text),
        skeleta.minimize(text),
        skeleta.parse(text, [word, word]),
        skeleta.parse(text, [word, f"{word}!"], explain=True),
    ]
    for output in map(HtmlOutput, values):
        assert output.tags.isdisjoint({"script", "i"})
        assert word in output.text


def test_large_values_have_bounded_output():
    rules = tuple(Rule(f"N{index % 500}", (Terminal(str(index)),)) for index in range(20_000))
    assert HtmlOutput(Grammar("N0", rules)).lines[-1] == "and 440 more rows"
    report = skeleta.parse("S -> 'a' S | 'a'", ["a"] * 3_000)
    assert len(report._repr_html_()) < 100_000


def test_importing_a_value_does_not_import_its_renderer():
    code = "import sys, skeleta.grammar; print('skeleta.render.notebook' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
