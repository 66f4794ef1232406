from inline_snapshot import snapshot

from skeleta.ide.call_hierarchy import find_hierarchy_root, find_incoming_calls, find_outgoing_calls
from tests.ide.fixtures import parse_fixture, parse_owls_fixture


def mark_calls(fixture, find_calls):
    root = find_hierarchy_root(fixture.document, fixture.position)
    calls = find_calls(fixture.document, root.name)
    return {call.symbol.name: fixture.mark_spans(call.spans) for call in calls}


def test_incoming_calls_are_grouped_by_parent():
    assert mark_calls(parse_owls_fixture("S -> N$0P"), find_incoming_calls) == snapshot(
        {"S": ["S -> «NP» V"], "NP": ["NP -> «NP» 'and' N"]}
    )


def test_outgoing_calls_are_grouped_by_child():
    assert mark_calls(parse_owls_fixture("S -> N$0P"), find_outgoing_calls) == snapshot(
        {
            "Det": ["NP -> «Det» N | N"],
            "N": ["NP -> Det «N» | «N»", "NP -> NP 'and' «N»"],
            "NP": ["NP -> «NP» 'and' N"],
        }
    )


def test_hierarchy_omits_terminals_and_undefined_names():
    assert mark_calls(parse_fixture("$0S -> 'a' Typo\n"), find_outgoing_calls) == {}
    for text in ("S -> $0'a' Typo\n", "S -> 'a' $0Typo\n"):
        fixture = parse_fixture(text)
        assert find_hierarchy_root(fixture.document, fixture.position) is None
