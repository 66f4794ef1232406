import pytest
from inline_snapshot import snapshot

from skeleta.ambiguity import decide_ambiguity
from skeleta.budget import UNLIMITED
from skeleta.errors import UnsupportedEditError
from skeleta.ide.completion import compute_completions
from skeleta.ide.hover import describe_symbol
from skeleta.ide.preview import compute_preview
from skeleta.ide.rename import rename_symbol
from skeleta.ide.status import AnalysisSummary, compute_file_status
from skeleta.syntax import SourceInfo, read_source_file
from skeleta.text.edit import apply_edits
from skeleta.text.lines import LineIndex
from tests.unification.support import AGREEMENT, read_features


def read_marked(marked_text):
    text = marked_text.replace("$0", "")
    position = LineIndex(text).get_position(marked_text.index("$0"))
    return read_source_file(text, SourceInfo(notation="features")), position


def rename_marked(marked_text, new_name):
    source_file, position = read_marked(marked_text)
    return apply_edits(source_file.text, rename_symbol(source_file, position, new_name))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("S -> V[$0", ["NUM", "TRANS"]),
        ("S -> V[NUM=sg, $0]", ["TRANS"]),
        ("S -> V[T$0]", ["TRANS"]),
        ("S -> V[+$0", ["TRANS"]),
        ("S -> V[NUM=$0", ["pl", "sg"]),
        ("S -> V[NUM=s$0]", ["sg"]),
        ("S -> NP[NUM=?num] V[NUM=?$0", ["?num"]),
        ("S -> NP[NUM=?n] \\\n  V[NUM=$0", ["pl", "sg", "?n"]),
        ("S -> NP[NUM=sg] De$0", ["Det"]),
        ("S -> 'vol$0", ["'vole'", "'voles'"]),
        ("#> these $0", ["owls", "voles"]),
    ],
)
def test_completion_offers_features_values_and_variables(line, expected):
    source_file, position = read_marked(AGREEMENT + line)
    document = source_file.get_document()
    completions = compute_completions(
        document, UNLIMITED, document.get_completion_context(position)
    )
    assert [item.label for item in completions.items] == expected


@pytest.mark.parametrize(
    ("marked_text", "new_name", "expected"),
    [
        ("S -> N$0P S/NP[F=NP[]]\nNP/NP ->", "DP", "S -> DP S/DP[F=DP[]]\nDP/DP ->"),
        ("S -> A[N$0UM=NUM]\nA[+NUM] -> 'NUM'", "PL", "S -> A[PL=NUM]\nA[+PL] -> 'NUM'"),
        (
            "S[G=?x] -> A[F=?x, H=p]\nA[F=$0p] -> S[G='p']",
            "two words",
            "S[G=?x] -> A[F=?x, H=p]\nA[F='two words'] -> S[G='two words']",
        ),
        (
            "S[F=<?x(a)>] -> A[F=?$0x]/?x\nA[F=?x] -> 'a'",
            "y",
            "S[F=<?y(a)>] -> A[F=?y]/?y\nA[F=?x] -> 'a'",
        ),
        ("S[+F] -> 'o$0wl'\n#> owl", "it's", "S[+F] -> \"it's\"\n#> it's"),
    ],
    ids=["category", "feature", "value", "variable", "terminal"],
)
def test_rename_changes_exactly_one_name(marked_text, new_name, expected):
    assert rename_marked(marked_text, new_name) == expected


@pytest.mark.parametrize(
    ("marked_text", "new_name", "message"),
    [
        ("S[F$0=p, G=q] -> 'a'", "G", "already in use"),
        ("S[F=$0p] -> S[F=q]", "'q'", "already in use"),
        ("S[F=?$0x] -> S[F=?y]", "?y", "already in use"),
        ("S$0 -> S/Gap", "Gap", "in use inside a category"),
        ("S[F$0=p] -> 'a'", "a=b", "not a valid feature"),
        ("S$0 -> 'a'", "S[F=p]", "not a name"),
    ],
)
def test_rename_rejects_invalid_or_used_name(marked_text, new_name, message):
    with pytest.raises(UnsupportedEditError, match=message):
        rename_marked(marked_text, new_name)


def test_hover_shows_features_and_only_phrases_that_agree():
    assert describe_symbol(read_features(AGREEMENT), "NP") == snapshot(
        [
            """\
```cfg
NP[NUM=?n] -> Det[NUM=?n] N[NUM=?n]
NP[NUM=pl] -> N[NUM=pl]
```\
""",
            """\
- **Used** 2 times, by `S` and `VP`
- **Derives:** `owls`, `voles`, `these owls`, `the owls`, `this owl`\
""",
        ]
    )


def test_preview_draws_features():
    preview = compute_preview(read_features(AGREEMENT), UNLIMITED, "the owl hoots")
    assert (preview.report.count, preview.rule_indices) == (1, [0, 1, 3, 7, 8, 12])
    assert "NUM=sg" in preview.parses[0].svg


def test_status_after_analysis_claims_no_minimality():
    document = read_features(AGREEMENT)
    summary = AnalysisSummary(
        document, None, decide_ambiguity(document.grammar, UNLIMITED), False, {}
    )
    assert tuple(compute_file_status([summary]))[1:] == snapshot(
        (
            "Checked",
            "unambiguous: proved by an LALR(1) table with no conflict, with the features instantiated",
        )
    )
