import pytest

from skeleta.budget import UNLIMITED
from skeleta.ide.completion import CompletionItemKind, compute_completions
from skeleta.text.edit import Edit
from tests.ide.fixtures import parse_fixture, parse_owls_fixture


def complete(fixture):
    context = fixture.document.get_completion_context(fixture.position)
    return context and compute_completions(fixture.document, UNLIMITED, context)


def list_labels(fixture, kind=None):
    completions = complete(fixture)
    items = completions.items if completions else []
    return [item.label for item in items if kind in (None, item.kind)]


@pytest.mark.parametrize(
    ("marked_excerpt", "expected"),
    [
        ("S -> N$0P", ["NP", "N", "'and'"]),
        ("Det -> 'th$0e'", ["'the'"]),
        ("S -> $0NP", ["S", "NP", "Det", "N", "V"]),
        ("#> the $0owls", ["mice", "owls"]),
        ("#> the o$0wls", ["owls"]),
        ("#> the owls $0hoot", ["and", "hoot", "mice"]),
        ("#N$0P> owls", ["NP", "N"]),
        ("# Who $0does", []),
        ("$0#> the owls", []),
    ],
)
def test_completion_depends_on_context(marked_excerpt, expected):
    assert list_labels(parse_owls_fixture(marked_excerpt)) == expected


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("'ow$0'", "'owls'"),
        ("'ow$0z' 'a'", "'owls' 'a'"),
        ("'ow$0|'a'", "'owls'|'a'"),
        ("'ow$0 <s>  # the owner's", "'owls' <s>  # the owner's"),
        ("'ow$0l pellets' | 'a'", "'owls' | 'a'"),
        ("<barn o$0", "<barn owl>"),
        ("<barn o$0> 'a'", "<barn owl> 'a'"),
    ],
)
def test_completion_replaces_delimited_symbol(typed, expected):
    template = "<barn owl> ::= 'owls'\n<s> ::= {}\n"
    fixture = parse_fixture(template.format(typed))
    completions = complete(fixture)
    edit = Edit(completions.span, completions.items[0].label)
    assert fixture.apply_edits([edit]) == template.format(expected)


def test_completion_starts_after_expected_count():
    assert list_labels(parse_fixture("#> 1$0 : a\nS -> 'a'\n")) == []
    assert list_labels(parse_fixture("#> 1 : $0\nS -> 'a'\n")) == ["a"]


def test_completion_lists_diagnostic_codes():
    assert list_labels(parse_fixture("# skeleta: ignore[unreac$0]\nS -> 'a'\n")) == ["unreachable"]


def test_completion_is_truncated():
    rules = "".join(f"N{index} -> 'a'\n" for index in range(101))
    completions = complete(parse_fixture(f"{rules}N0 -> $0\n"))
    assert (len(completions.items), completions.is_truncated) == (100, True)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("ig$0", ["ignore", "weighted"]),
        ("  ru$0", ["rule"]),
        ("#> the i$0", []),
        ("#> $0", []),
        ("#> 0 : the li$0", []),
        ("# a ru$0", []),
        ("# skeleta: ignore[i$0]", []),
        ("A -> 'a'  # li$0", []),
        ("A -> li$0", []),
        ("A -> 'ru$0'", []),
    ],
)
def test_snippets_are_offered_only_at_statement_start(line, expected):
    fixture = parse_fixture(f"S -> 'the' 'ibis'\n{line}\n")
    assert list_labels(fixture, CompletionItemKind.SNIPPET) == expected
