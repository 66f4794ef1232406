import pytest
from hypothesis import given
from hypothesis import strategies as st
from inline_snapshot import snapshot
from nltk.grammar import FeatureGrammar

import skeleta
from skeleta.editing import apply_fix
from skeleta.syntax import SourceInfo, format_document, read_source_file
from tests.syntax import invariants
from tests.unification.support import AGREEMENT, read_features

SAMPLE = r"""% start S[-INV]
S[-INV, SEM=<?v(?s)>]/?x -> NP[AGR=(1)[NUM=?n, PER=3], F->(1)] VP[L=[p, ?v]]/NP[+WH] | \
    "it's" S
NP[W='a b', T=(?s + q), U={p, -1}, E={/}, C=V[], N=None] -> 'owl' |
"""


def load_with_nltk(text):
    try:
        return FeatureGrammar.fromstring(text)
    except ValueError, TypeError, AssertionError:
        return None


def test_sample_is_read_as_nltk_reads_it():
    converted = skeleta.to_nltk(skeleta.load(load_with_nltk(SAMPLE)).grammar)
    assert converted.productions() == load_with_nltk(SAMPLE).productions()
    assert read_features(SAMPLE).errors == ()


@given(data=st.data())
def test_mutated_text_has_error_if_nltk_rejects_it(data):
    start = data.draw(st.integers(0, len(SAMPLE) - 1))
    inserted_text = data.draw(st.text(" ,=[]()<>{}/?+-'|#a1\n", max_size=1))
    text = SAMPLE[:start] + inserted_text + SAMPLE[start + data.draw(st.integers(0, 3)) :]
    document, reference = read_features(text), load_with_nltk(text)
    invariants.check_document(document)
    if reference is None:
        assert document.errors
    elif document.errors:  # NLTK loads a category without a name, and fails when it parses.
        assert "name" in document.errors[0].message
    else:
        assert skeleta.to_nltk(document.grammar).productions() == reference.productions()
        formatted = load_with_nltk(format_document(document))
        assert formatted.productions() == reference.productions()


def test_syntax_errors_say_what_to_change():
    lines = [
        "S -> NP[NUM=sg VP",
        "S -> NP[NUM=sg",
        "S -> NP[sg]",
        "S -> NP[NUM=3sg]",
        "S -> NP[NUM=é]",
        "S -> NP[NUM=sg, NUM=pl]",
        "S -> NP[A->(1)]",
        "S -> NP[SEM=<\\x.>]",
        "S -> NP[SEM=<owl]",
        "S -> 'owl",
        "S -> NP [0.5]",
        "  | NP",
        "?x -> NP",
        "S NP",
        "% include words.fcfg",
        "S -> NP" + "[F=" * 200,
    ]
    assert [str(error) for error in read_features("\n".join(lines)).errors] == snapshot(
        [
            "1:16: error[syntax]: expected `,` or `]`, found `VP`",
            "2:14: error[syntax]: expected `,` or `]` at the end of the line",
            "3:9: error[syntax]: `sg` has no value: write `FEATURE=sg` or `+sg`",
            "4:14: error[syntax]: expected `,` or `]`, found `sg`: a value with characters other than A-Z, 0-9 and _ needs quotes",
            "5:13: error[syntax]: expected a value, found `é`: a value with characters other than A-Z, 0-9 and _ needs quotes",
            "6:17: error[syntax]: the feature `NUM` is given twice",
            "7:13: error[syntax]: the tag `(1)` is not defined earlier in this category",
            "8:13: error[syntax]: NLTK's logic parser rejects this term. End of input found.  Expression expected.",
            "9:13: error[syntax]: this `<` has no closing `>`",
            "10:6: error[syntax]: this `'` is not closed",
            "11:9: error[syntax]: a feature grammar cannot have probabilities",
            "12:3: error[syntax]: to continue a rule with `|`, end the previous line with a backslash",
            "13:1: error[syntax]: a category needs a name, and `?x` is a variable",
            "14:3: error[syntax]: expected `->`, found `NP`",
            "15:1: error[syntax]: unknown directive `% include`: use `%start`",
            "16:308: error[syntax]: the value is nested more than 100 levels deep",
        ]
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("S-> 'a'", "S -> 'a'"),
        ("S → 'a'", "S -> 'a'"),
        ("S --> 'a'", "S -> 'a'"),
        ("S [+F] -> 'a'", "S[+F] -> 'a'"),
        ("S -> A [+F]", "S -> A[+F]"),
        ("S -> 'a'  # Note", "S -> 'a'\n# Note"),
    ],
)
def test_syntax_fix_gives_text_that_nltk_loads(text, expected):
    document = read_features(text)
    assert apply_fix(document, document.errors[0].fixes[0]).document.text == expected
    assert load_with_nltk(expected)


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("g.fcfg", "S -> 'a'", "features"),
        ("g.cfg", "S -> A[NUM=?n]", "features"),
        ("g.cfg", "S -> A[+AUX]", "features"),
        ("g.txt", "S/?x -> A/?x", "features"),
        ("g.cfg", "# S -> A[NUM=sg]\nS -> 'a[i=0]' | A  # B[+F]", "nltk"),
        ("g.pcfg", "S -> A[0.5] | B[0.5]", "nltk"),
    ],
)
def test_notation_is_selected_by_extension_or_content(tmp_path, path, text, expected):
    document = read_source_file(text, SourceInfo(tmp_path / path)).get_document()
    assert document.notation.name == expected


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_line_ends_and_byte_order_mark_change_no_rule(line_end):
    document = read_features("\ufeff" + AGREEMENT.replace("\n", line_end))
    assert document.grammar == read_features(AGREEMENT).grammar


def test_format_normalizes_only_layout():
    text = "  S[ A = ?x ,B='p ,q']->A[S=<see( a , b )>]'x  y'|\\\n B\n\n\n\n\n #  Note \n"
    assert format_document(read_features(text)) == snapshot("""\
S[A=?x, B='p ,q'] -> A[S=<see( a , b )>] 'x  y' | \\
                   B


#  Note
""")
