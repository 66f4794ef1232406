import pytest

from skeleta.syntax import read
from skeleta.text.lines import LineIndex
from tests.syntax.invariants import get_source_text


def get_context(marked_line):
    """Return the document and the context at `‸`, on a line below a rule."""
    marked_text = f"S -> 'a' 'b'\n{marked_line}"
    document = read(marked_text.replace("‸", ""))
    position = LineIndex(marked_text).get_position(marked_text.index("‸"))
    return document, document.get_completion_context(position)


@pytest.mark.parametrize(
    ("marked_line", "kind", "replaced_text", "prefix", "allows_statement"),
    [
        ("‸", "NONTERMINAL", "", "", True),
        ("ru‸", "SYMBOL", "ru", "ru", True),
        ("ru‸ -> S", "SYMBOL", "ru", "ru", False),
        ("T -> ‸", "NONTERMINAL", "", "", False),
        ("T ->S|N‸", "SYMBOL", "N", "N", False),
        ("T -> 'o‸wl' S", "TERMINAL", "'owl'", "o", False),
        ("T -> <noun ph‸rase>", "SYMBOL", "<noun phrase>", "noun ph", False),
        ("%start S‸", "NONTERMINAL", "S", "S", False),
        ("#N‸", "NONTERMINAL", "N", "N", False),
        ("#N‸P> a", "NONTERMINAL", "N", "N", False),
        ("#> a b‸", "SENTENCE", "b", "b", False),
        ("#> 2 : ‸", "SENTENCE", "", "", False),
        ("T -> S  # skeleta: ignore[cycle, unr‸", "DIAGNOSTIC_CODE", "unr", "unr", False),
    ],
)
def test_completion_context_describes_typed_text(
    marked_line, kind, replaced_text, prefix, allows_statement
):
    document, context = get_context(marked_line)
    assert (context.kind.name, get_source_text(document, context.span)) == (kind, replaced_text)
    assert (context.prefix, context.allows_statement) == (prefix, allows_statement)


@pytest.mark.parametrize(
    "marked_line",
    ["T ->‸", "T -> 'a'‸", "T -> S [0.‸", "# the i‸", "T -> S  #x‸", "#> 2‸ : a", "‸#> a", "//x‸"],
)
def test_completion_context_is_none_where_no_symbol_fits(marked_line):
    _, context = get_context(marked_line)
    assert context is None
