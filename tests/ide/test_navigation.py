from inline_snapshot import snapshot

from skeleta.ide.navigation import find_definitions, find_highlighted_occurrences, find_references
from tests.ide.fixtures import parse_fixture, parse_owls_fixture


def mark_definitions(fixture):
    return fixture.mark_spans(find_definitions(fixture.document, fixture.position))


def test_definitions_of_nonterminal_are_left_hand_sides():
    expected = ["«NP» -> Det N | N", "«NP» -> NP 'and' N"]
    assert mark_definitions(parse_owls_fixture("S -> N$0P")) == expected


def test_definitions_of_example_token_are_its_rules():
    assert mark_definitions(parse_owls_fixture("the o$0wls")) == ["N -> «'owls'» | 'mice'"]


def test_definitions_are_empty_without_defined_symbol():
    assert mark_definitions(parse_owls_fixture("# Who $0does")) == []
    assert mark_definitions(parse_fixture("S -> 'a' $0Typo\n")) == []


def test_references_can_exclude_definitions():
    fixture = parse_owls_fixture("S -> N$0P")
    references = find_references(fixture.document, fixture.position, includes_definitions=False)
    assert fixture.mark_spans(reference.span for reference in references) == snapshot(
        ["#«NP»> owls", "S -> «NP» V", "NP -> «NP» 'and' N"]
    )


def test_highlights_are_nearest_to_cursor():
    fixture = parse_owls_fixture("N$0P 'and'")
    occurrences = find_highlighted_occurrences(fixture.document, fixture.position, max_count=3)
    assert fixture.mark_spans(occurrence.span for occurrence in occurrences) == snapshot(
        ["«NP» -> Det N | N", "«NP» -> «NP» 'and' N"]
    )
