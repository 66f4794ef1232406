"""The verdicts of all methods combined."""

import pickle

import pytest
from hypothesis import given

from skeleta.ambiguity import decide_ambiguity, iter_ambiguity_results
from skeleta.budget import UNLIMITED, Budget
from skeleta.grammar import Grammar, Rule, Terminal
from skeleta.syntax import read
from tests.ambiguity.helpers import (
    DANGLING_ELSE,
    UNDECIDED_GRAMMAR,
    assert_valid_witness,
    build_counting_budget,
    find_shortest_witness_length,
    generate_mixed_grammars,
    parse_grammar,
)


def build_chain(depth, build_rhs, last_rules):
    """Return `depth` rules that each lead to the next, followed by `last_rules` for `N`."""
    rules = [Rule(f"N{level}", build_rhs(f"N{level + 1}")) for level in range(depth)]
    return Grammar("N0", (*rules, *parse_grammar(last_rules.replace("N", f"N{depth}")).rules))


@given(generate_mixed_grammars())
def test_portfolio_agrees_with_brute_force(grammar):
    result = decide_ambiguity(grammar, build_counting_budget(400))
    assert_valid_witness(grammar, result)
    if (expected_length := find_shortest_witness_length(grammar)) is not None:
        assert (result.verdict, result.reason) == ("ambiguous", None)
        assert not result.shortest or len(result.witness) == expected_length
        assert len({cause.key for cause in result.causes}) == len(result.causes)


def test_portfolio_finds_shortest_dangling_else():
    result = decide_ambiguity(parse_grammar(DANGLING_ELSE), UNLIMITED)
    assert " ".join(result.witness) == "if if go else go"
    assert (result.shortest, result.checked_length, result.proof) == (True, 4, None)
    assert result.summary == "ambiguous: 1 cause found, shortest witness of 5 words"
    assert pickle.loads(pickle.dumps(result)) == result


def test_portfolio_yields_first_witness_before_other_causes():
    grammar = parse_grammar("S -> 'if' S | 'if' S 'else' S | E; E -> E E | 'x'")
    results = list(iter_ambiguity_results(grammar, UNLIMITED))
    assert [(result.verdict, len(result.causes)) for result in results] == [
        ("ambiguous", 1),
        ("ambiguous", 2),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "S -> 'x' | 'x'",
        "S -> 'x'; Unreachable -> Unreachable Unreachable | 'x'",
        "S -> 'x'; Unreachable -> Undefined",
        "S -> 'x' | E Unproductive; E -> E E | 'e'; Unproductive -> Unproductive 'u'",
        "S -> 'a' S 'a' | 'b' S 'b' |",
    ],
)
def test_portfolio_ignores_rules_that_add_no_tree(text):
    result = decide_ambiguity(parse_grammar(text), UNLIMITED)
    assert (result.verdict, result.reason) == ("unambiguous", None)
    assert result.summary == f"unambiguous: proved by {result.proof}"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("S -> 'go' | Exp; Expr -> Expr '+' Expr | 'x'", "the nonterminal `Exp` is undefined"),
        ("S -> 'x' | E Tail; E -> E E | 'e'", "the nonterminal `Tail` is undefined"),
        ("S -> 'x' | L; L -> L Item", "the nonterminal `Item` is undefined"),
        (
            "S -> Noun 'hoot' | Verb; Unreachable -> Other",
            "the nonterminals `Noun` and `Verb` are undefined",
        ),
        ("%start Top; S -> S S | 'x'", "the start symbol `Top` is undefined"),
        ("S -> S S", "the start symbol `S` derives no sentence"),
        ("S -> 'a' T [1.0]; T -> 'b' S [1.0]", "the start symbol `S` derives no sentence"),
        ("# No rules", "the grammar has no rules"),
    ],
)
def test_portfolio_is_undecided_for_incomplete_grammar(text, reason):
    result = decide_ambiguity(parse_grammar(text), UNLIMITED)
    assert (result.verdict, result.proof, result.reason) == ("undecided", None, reason)
    assert result.summary == f"ambiguity undecided: {reason}"


@pytest.mark.parametrize("max_check_count", [0, 30])
def test_portfolio_names_undefined_nonterminal_after_timeout(max_check_count):
    grammar = parse_grammar(f"{UNDECIDED_GRAMMAR}S -> Rest")
    result = decide_ambiguity(grammar, build_counting_budget(max_check_count))
    assert (result.verdict, result.reason) == ("undecided", "the nonterminal `Rest` is undefined")


def test_portfolio_reports_witness_despite_undefined_nonterminal():
    result = decide_ambiguity(parse_grammar("S -> S S | 'x' | Undefined"), UNLIMITED)
    assert (result.verdict, result.witness, result.reason) == ("ambiguous", ("x", "x", "x"), None)


def test_portfolio_reports_checked_length_deterministically():
    grammar = parse_grammar(UNDECIDED_GRAMMAR)
    result = decide_ambiguity(grammar, build_counting_budget(300), seed=7)
    assert decide_ambiguity(grammar, build_counting_budget(300), seed=7) == result
    assert (result.verdict, result.witness, result.proof) == ("undecided", None, None)
    assert result.summary == f"ambiguity undecided: none up to length {result.checked_length}"
    shorter_run = decide_ambiguity(grammar, build_counting_budget(30))
    assert shorter_run.checked_length < result.checked_length


def test_portfolio_claims_nothing_when_cancelled():
    [result] = iter_ambiguity_results(parse_grammar(DANGLING_ELSE), build_counting_budget(0))
    assert (result.verdict, result.checked_length) == ("undecided", None)
    assert result.summary == "ambiguity undecided"


def test_portfolio_does_not_recurse_on_deep_chain():
    grammar = build_chain(3_000, lambda child: (Terminal("a"), child), "N -> 'x' | M; M -> 'x'")
    assert len(decide_ambiguity(grammar, Budget(60)).witness) == 3_001


@pytest.mark.parametrize(
    ("last_rules", "expected_verdict"),
    [
        ("N -> 'x'", "unambiguous"),
        ("N -> 'x' | M; M -> 'x'", "undecided"),
        ("N -> | N", "undecided"),
    ],
)
def test_portfolio_does_not_expand_exponential_tree(last_rules, expected_verdict):
    grammar = build_chain(60, lambda child: (child, child), last_rules)
    assert decide_ambiguity(grammar, build_counting_budget(300)).verdict == expected_verdict


@pytest.mark.slow
@pytest.mark.parametrize("name", ["nltk/atis.cfg", "nltk/commandtalk.cfg", "treebank/wsj.pcfg"])
def test_portfolio_finds_witness_in_large_grammar(corpus, name):
    grammar = read((corpus / name).read_text("latin-1")).grammar
    result = next(iter_ambiguity_results(grammar, build_counting_budget(50_000)))
    assert result.verdict == "ambiguous"
    assert_valid_witness(grammar, result)
