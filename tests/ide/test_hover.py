import json
from urllib.parse import unquote

from inline_snapshot import snapshot

import skeleta
from skeleta.budget import UNLIMITED
from skeleta.diagnostics import CaptionedTree, Diagnostic, RelatedInformation, Severity
from skeleta.grammar import Tree
from skeleta.ide import hover
from skeleta.ide.hover_rendering import (
    HoverStyle,
    compute_image_height,
    format_command_link,
    render_captioned_trees,
    shorten_diagnostic,
)
from skeleta.text.span import Span
from tests.ide.fixtures import parse_fixture, parse_owls_fixture, read_document

TEXT_STYLE = HoverStyle()


def render_symbol_hover(fixture):
    target = hover.find_hover_target(fixture.document, fixture.position)
    return hover.join_sections([hover.describe_symbol(fixture.document, target.symbol)])


def render_example_hover(text, max_trees=3):
    document = read_document(text)
    example = document.examples[0]
    section = hover.describe_example(document, UNLIMITED, example, TEXT_STYLE, max_trees)
    return hover.join_sections([section])


def test_nonterminal_hover_lists_rules_comment_and_properties():
    assert render_symbol_hover(parse_owls_fixture("S -> N$0P")) == snapshot("""\
```cfg
NP -> Det N
NP -> N
NP -> NP 'and' N
```

Who does it.

- **Used** 2 times, by `S` and `NP`
- **Derives:** `owls`, `mice`, `the owls`, `the mice`, `owls and owls`
- **Not nullable**
- **FIRST:** `mice`, `owls` and `the`
- **FOLLOW:** `and`, `hoot` and `mice`\
""")


def test_nullable_start_symbol_hover():
    assert render_symbol_hover(parse_fixture("$0S -> 'a' S |\n")) == snapshot("""\
```cfg
S -> 'a' S
S -> ε
```

- **Start symbol** of 1 nonterminal, 2 rules. Skeletal alphabet: σ with ranks 0, 2.
- **Used** 1 time, by `S`
- **Derives:** `ε`, `a`, `a a`, `a a a`, `a a a a`
- **Nullable**
- **FIRST:** `a`
- **FOLLOW:** the end of the sentence\
""")


def test_undefined_nonterminal_hover():
    assert render_symbol_hover(parse_fixture("S -> 'a' $0Typo\n")) == snapshot("""\
`Typo` has no rules, so it derives nothing.

**Used** 1 time, by `S`\
""")


def test_terminal_hover_lists_preterminals():
    assert render_symbol_hover(parse_owls_fixture("'mi$0ce'")) == snapshot("""\
`mice` is a terminal of 2 preterminals: `N` and `V`.

```cfg
N -> 'mice'
V -> 'mice'
```\
""")


def test_hover_limits_rules_and_names():
    rules = "".join(f"N{index} -> 'a'\n" for index in range(14))
    assert render_symbol_hover(parse_fixture(f"S -> N0 $0'a'\n{rules}")) == snapshot("""\
`a` is a terminal of 14 preterminals: `N0`, `N1`, `N2`, `N3`, `N4`, `N5`, `N6`, `N7`, `N8`, `N9`, `N10` and 3 more.

```cfg
S -> N0 'a'
N0 -> 'a'
N1 -> 'a'
N2 -> 'a'
N3 -> 'a'
N4 -> 'a'
N5 -> 'a'
N6 -> 'a'
N7 -> 'a'
N8 -> 'a'
# and 5 more
```\
""")


def test_hover_shows_weight_beyond_float_range():
    assert render_symbol_hover(parse_fixture("S -> $0'a' [1e999]\n")) == snapshot("""\
`a` is a terminal of 1 preterminal: `S`.

```cfg
S -> 'a' [1e+999]
```\
""")


def test_similar_nonterminal_hover_shows_added_tree():
    document = read_document("S -> A 'x' | B 'y'\nA -> 'a' | 'b'\nB -> 'a' | 'c'\n")
    assert hover.describe_similar_nonterminal(document, UNLIMITED, "A", TEXT_STYLE) == snapshot(
        [
            """\
`B` is the nonterminal most similar to `A`. Merging them would add this parse tree

```text
 S
┌┴─┐
B  │
│  │
c  x
```\
"""
        ]
    )


def test_example_hover_orders_trees_by_probability(samples):
    assert render_example_hover((samples / "astronomer.pcfg").read_text("utf-8")) == snapshot("""\
Tree 1: 0.000334884375 (60%)

```text
          S
 ┌────────┴─────────┐
 │                 VP*
 │       ┌──────────┴───────────┐
 │      VP*                    PP
 │   ┌───┴────┐             ┌───┴───┐
NP   │       NP             │      NP
 │   │    ┌───┴────┐        │       │
 N   V   Art       N      Prep      N
 │   │    │        │        │       │
 I  saw  an   astronomer  with  telescope
```

Tree 2: 0.00022325625 (40%)

```text
       S
 ┌─────┴──────┐
 │           VP*
 │   ┌────────┴────────┐
 │   │                NP*
 │   │        ┌────────┴────────┐
 │   │        │                PP
 │   │        │             ┌───┴───┐
NP   │       NP             │      NP
 │   │    ┌───┴────┐        │       │
 N   V   Art       N      Prep      N
 │   │    │        │        │       │
 I  saw  an   astronomer  with  telescope
```

2 trees, total probability 0.000558140625

**Surprisal in bits:** `I` 1.57 · `saw` 0.32 · `an` 1.19 · `astronomer` 2.74 · `with` 1.18 · `telescope` 2.83 · `(end)` 0.97

- "with telescope" goes with "saw", or with "an astronomer"\
""")


def test_failed_example_hover_shows_repair():
    assert render_example_hover("#> Owls hoot\nS -> 'owls' 'hoot'\n") == snapshot("""\
**No parse.** "Owls" differs from `'owls'` by case

The closest sentence that parses: `owls hoot`

Its tree

```text
     S
  ┌──┴──┐
owls  hoot
```\
""")


def test_failed_example_hover_names_syntax_error():
    assert render_example_hover("#> owls\nS -> N\nN -> 'owls\nN -> 'mice'\n") == snapshot("""\
**No parse.** The grammar has no word "owls"

The closest sentence that parses: `mice`

- The grammar is incomplete: syntax error in line 3: the quote of `'owls` is never closed: write `'owls'`.
- What can come first: "mice"
- "owls" would fit as `N`

Its tree

```text
  S
  │
  N
  │
mice
```\
""")


def test_example_hover_escapes_backticks():
    assert render_example_hover("S -> S S | '``' | 'a'\n#> `` a ``\n", max_trees=1) == snapshot("""\
Tree 1

```text
   S
 ┌─┴──┐
 │    S
 │  ┌─┴─┐
 S  S   S
 │  │   │
``  a  ``
```

2 trees

- "\\`\\`" goes with "a", or with "\\`\\` a"\
""")


def test_hover_target_is_none_in_comment():
    fixture = parse_owls_fixture("# Who $0does")
    assert hover.find_hover_target(fixture.document, fixture.position) is None


def test_hover_target_has_only_diagnostics_with_details():
    fixture = parse_fixture("S -$0> 'a'\n")
    plain = Diagnostic("cycle", Severity.WARNING, "plain", Span(0, 0, 0, 8))
    detailed = Diagnostic("cycle", Severity.WARNING, "detailed", Span(0, 1, 0, 8), notes=("a *b*",))
    target = hover.find_hover_target(fixture.document, fixture.position, [plain, detailed])
    assert target == (detailed.span, None, None, [detailed], [plain, detailed])
    assert hover.describe_diagnostic(detailed, TEXT_STYLE) == [r"a \*b\*"]


def test_captioned_trees_are_limited_in_size():
    large_tree = CaptionedTree("large", Tree("S", ["word"] * 20_000))
    blocks = render_captioned_trees(
        [CaptionedTree("small", Tree("S", ["a"])), large_tree], TEXT_STYLE
    )
    assert blocks == snapshot(
        [
            """\
small

```text
S*
 │
 a
```\
""",
            "*The remaining trees are too large for a hover.*",
        ]
    )


def test_command_link_survives_double_decoding():
    arguments = ["file:///a%20b.cfg", "100% (sure)", None]
    link = format_command_link("Open", "skeleta.preview", arguments)
    query = link.removeprefix("[Open](command:skeleta.preview?").removesuffix(")")
    assert json.loads(unquote(unquote(query))) == arguments
    assert not set(query) & set("() ")


def build_diagnostic_with_trees(message):
    tree = Tree("x", ["x"])
    for _ in range(12):
        tree = Tree("S", ["x", tree])
    return Diagnostic(
        "ambiguous",
        Severity.WARNING,
        message,
        Span(0, 0, 0, 1),
        related=(RelatedInformation(Span(4, 0, 4, 1), "Tree 1 uses `S`"),),
        trees=(CaptionedTree("Tree 1", tree), CaptionedTree("Tree 2", tree)),
    )


def test_diagnostic_hover_states_what_published_diagnostic_omits():
    diagnostic = build_diagnostic_with_trees("word " * 100 + "end")
    image_style = HoverStyle(uses_images=True)
    published = shorten_diagnostic(diagnostic, image_style)
    assert (len(published.message), published.related) == snapshot((244, ()))
    _images, *details = hover.describe_diagnostic(diagnostic, image_style, [diagnostic])
    assert details == [diagnostic.message, "- Line 5: Tree 1 uses `S`"]
    assert shorten_diagnostic(diagnostic, TEXT_STYLE) == diagnostic


def test_failed_example_with_closest_tree_keeps_related_locations():
    diagnostics = skeleta.check("#> owls owls hoot\nS -> N 'hoot'\nN -> 'owls'\n")
    (diagnostic,) = (item for item in diagnostics if item.code == "example-failed")
    image_style = HoverStyle(uses_images=True)
    published = shorten_diagnostic(diagnostic, image_style)
    assert [related.span.line for related in published.related] == [1, 2]
    image, *details = hover.describe_diagnostic(diagnostic, image_style, [diagnostic])
    assert image.startswith("| ![tree](")
    assert details == list(diagnostic.notes)


def test_diagnostic_images_shrink_below_longer_messages():
    image_style = HoverStyle(uses_images=True)
    short, long = build_diagnostic_with_trees("word"), build_diagnostic_with_trees("word " * 100)
    heights = [compute_image_height(items, image_style) for items in ([short], [long], [long] * 3)]
    assert heights == snapshot([170, 151, 130])
