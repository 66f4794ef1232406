import pytest
from hypothesis import given
from hypothesis import strategies as st

from skeleta.editing import apply_grammar_edit
from skeleta.errors import SkeletaError
from skeleta.refactor.extract import build_extract_edit, find_selection
from skeleta.syntax import read, write
from tests.oracles import count_trees_by_sentence, generate_grammars
from tests.refactor.helpers import apply_to_text, assert_same_distribution, read_selection
from tests.syntax.invariants import get_file_span


def extract(marked_text, everywhere=False):
    document, span = read_selection(marked_text)
    return apply_to_text(document, build_extract_edit(document, span, everywhere=everywhere))


@pytest.mark.parametrize(
    ("marked_text", "expected"),
    [
        ("S -> 'a' «'b' 'c'»\n", "S -> 'a' S_part\nS_part -> 'b' 'c'\n"),
        (
            "S -> «'a' [0.1] | 'b' [0.3]» | 'c' [0.6]\n",
            "S -> S_part [0.4] | 'c' [0.6]\nS_part -> 'a' [0.25] | 'b' [0.75]\n",
        ),
        ("S → a «s_part b»\n", "S → a S_part\nS_part → s_part b\n"),
        ("S -> 'S_part' «'b'»\n", "S -> 'S_part' S_part2\nS_part2 -> 'b'\n"),
    ],
)
def test_extract_moves_selection_to_fresh_nonterminal(marked_text, expected):
    assert extract(marked_text) == expected


def test_extract_everywhere_aligns_matches_with_selection():
    assert extract("S -> 'a' «'a' 'a'» | 'a' 'a' 'b'\n", everywhere=True) == (
        "S -> 'a' S_part | S_part 'b'\nS_part -> 'a' 'a'\n"
    )


@pytest.mark.parametrize(
    ("marked_text", "expected"),
    [
        (
            "S -> “a” «“b”» [50%] | “c” [50%]\n",
            "S -> “a” S_part [50%] | “c” [50%]\nS_part -> “b” [100%]\n",
        ),
        (
            "S -> 'a'   «\"b\" 'c'»\t\"d\" [ 1.00 ]\n",
            "S -> 'a'   S_part\t\"d\" [ 1.00 ]\nS_part -> \"b\" 'c' [ 1.0 ]\n",
        ),
        (
            "S -> [1.] 'a' \\\n   «'b' 'c'»  # end\n",
            "S -> [1.] 'a' \\\n   S_part  # end\nS_part -> 'b' 'c' [1.0]\n",
        ),
        ("S -> «A A»|'b'\nA -> 'a'\n", "S -> S_part|'b'\nA -> 'a'\nS_part -> A A\n"),
    ],
)
def test_extract_preserves_spelling_of_other_tokens(marked_text, expected):
    assert extract(marked_text) == expected


@pytest.mark.parametrize(
    ("marked_text", "everywhere", "expected"),
    [
        (
            "#> 1 : a b\nS -> «'a'» 'b' | 'a' 'b'\n",
            False,
            "#> 1 : a b\nS -> S_part 'b' | S_part 'b'\nS_part -> 'a'\n",
        ),
        (
            "S -> 'a' «'a' 'a'»\nS -> 'a' 'a' 'a'\n",
            True,
            "S -> 'a' S_part\nS -> 'a' S_part\nS_part -> 'a' 'a'\n",
        ),
        ("S -> «'a' | 'b'» | 'c' | 'a'\n", False, "S -> S_part | 'c'\nS_part -> 'a' | 'b' | 'a'\n"),
        (
            "S -> 'a' 'b' [0.25] | 'a' «'b'» [0.75]\n",
            False,
            "S -> 'a' S_part [0.25] | 'a' S_part [0.75]\nS_part -> 'b' [1.0]\n",
        ),
    ],
)
def test_extract_applies_to_duplicate_rules(marked_text, everywhere, expected):
    assert extract(marked_text, everywhere) == expected


@pytest.mark.parametrize(
    ("marked_text", "message"),
    [
        ("S -> «»'a'", "select symbols of one rule"),
        ("S -> 'a' «'b' | 'c'»", "select symbols of one rule"),
        ("S -> «A\nA -> 'a'»", "select symbols of one rule"),
        ("S -> «'a' [0.5] | 'b'»", "some selected rules of `S` have no probability"),
        ("S -> «'a'»\nS -> 'b", "line 2, column 6"),
    ],
)
def test_extract_rejects_invalid_selection(marked_text, message):
    with pytest.raises(SkeletaError, match=message):
        extract(marked_text)


@given(generate_grammars(weighted=True, max_rules=7), st.booleans(), st.data())
def test_extract_preserves_probabilities_and_tree_counts(grammar, everywhere, data):
    document = read(write(grammar))
    spans = [item.span for item in document.find_occurrences_in(get_file_span(document))]
    first = data.draw(st.integers(1, len(spans) - 1))
    span = spans[first].extend_to(data.draw(st.sampled_from(spans[first : first + 3])))
    if find_selection(document, span):
        edit = build_extract_edit(document, span, everywhere=everywhere)
        assert_same_distribution(document, edit)
        edited = apply_grammar_edit(document, edit).document
        assert count_trees_by_sentence(edited.grammar, 3) == count_trees_by_sentence(grammar, 3)
