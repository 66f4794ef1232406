"""The outline, folding ranges, semantic tokens and symbol search."""

from inline_snapshot import snapshot

from skeleta.budget import UNLIMITED, Budget
from skeleta.ide.folding import compute_folding_ranges
from skeleta.ide.fuzzy_match import rank_matches
from skeleta.ide.semantic_tokens import compute_semantic_tokens
from skeleta.ide.symbols import iter_document_symbols
from skeleta.ide.workspace_symbols import search_directories
from tests.ide.fixtures import OWLS_GRAMMAR, parse_fixture, read_document


def test_outline_has_one_symbol_per_run_of_rules():
    symbols = iter_document_symbols(read_document(OWLS_GRAMMAR))
    rows = [(item.name, item.rule_count, item.is_preterminal, item.span.line) for item in symbols]
    assert rows == snapshot(
        [
            ("S", 1, False, 2),
            ("NP", 2, False, 4),
            ("Det", 2, False, 5),
            ("N", 2, True, 6),
            ("V", 2, True, 7),
            ("NP", 1, False, 8),
        ]
    )


def test_folding_ranges_cover_definitions_and_comment_blocks():
    document = read_document("# one\n# two\nS -> A  # x\nS -> A A  # y\n\n# single\nA -> 'a'\n")
    assert compute_folding_ranges(document) == [(2, 3, False), (0, 1, True)]


def list_tokens(text, first_line, last_line):
    fixture = parse_fixture(text)
    tokens = compute_semantic_tokens(fixture.document, first_line, last_line)
    return [
        (fixture.get_text(span), kind.name, is_definition) for span, kind, is_definition in tokens
    ]


def test_semantic_tokens_classify_unquoted_terminals():
    assert list_tokens("S -> 😀 N [1.0]\nN -> owls [1.0] # note\n", 0, 2) == snapshot(
        [
            ("S", "NONTERMINAL", True),
            ("😀", "TERMINAL", False),
            ("N", "PRETERMINAL", False),
            ("[1.0]", "WEIGHT", False),
            ("N", "PRETERMINAL", True),
            ("owls", "TERMINAL", False),
            ("[1.0]", "WEIGHT", False),
            ("# note", "COMMENT", False),
        ]
    )


def test_semantic_tokens_are_limited_to_line_range():
    assert list_tokens("S -> A\nA -> 'a' Typo\n#> a\n# note\n", 1, 2) == snapshot(
        [
            ("A", "NONTERMINAL", True),
            ("'a'", "TERMINAL", False),
            ("Typo", "UNDEFINED", False),
            ("a", "TERMINAL", False),
        ]
    )


def test_rank_matches_orders_prefix_substring_subsequence():
    names = ["NameOfPlace", "SubjNP", "VP", "np_sg", "]^"]
    assert rank_matches(names, "NP") == ["np_sg", "SubjNP", "NameOfPlace"]
    assert rank_matches(names, "]^") == ["]^"]


def test_search_directories_skips_excluded_unreadable_and_other_files(tmp_path):
    for name in ("a.cfg", "open.cfg"):
        (tmp_path / name).write_text("NounPhrase -> 'owls'\nVerb -> 'hoot'\n")
    (tmp_path / "binary.pcfg").write_bytes(bytes(range(256)))
    (tmp_path / "setup.cfg").write_text("[metadata]\nname = NounPhrase\n")
    results = search_directories([tmp_path], {tmp_path / "open.cfg"}, "np", UNLIMITED)
    names = [(path.name, [symbol.name for symbol in symbols]) for path, _, symbols in results]
    assert names == [("a.cfg", ["NounPhrase"])]
    assert list(search_directories([tmp_path], (), "np", Budget(0))) == []
