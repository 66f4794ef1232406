"""Properties of every fix: it converges, adds no syntax error, and preserves what it claims to."""

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from skeleta.grammar import Grammar, Rule, Terminal
from skeleta.grammar.analysis.reachability import compute_reachable
from skeleta.syntax import read, write
from tests.lint.helpers import apply_safe_fixes, compute_diagnostics, compute_fixed_text
from tests.oracles import count_trees_by_sentence, enumerate_skeletons, generate_grammars

MUTATIONS = [
    ("", ""),
    (" A", " Gone"),
    ("B ->", "b ->"),
    ("'a'", "''"),
    ("'b'", "'b"),
    ("[0.5]", ""),
    ("[1.0]", "[0.7]"),
    ("%start S\n", ""),
    ("->", "→"),
    ("\n", "  # note\n"),
    ("\n", "\r\n"),
]
MAX_FIX_ROUNDS = 20


@st.composite
def generate_mutated_texts(draw):
    grammar = draw(generate_grammars(weighted=draw(st.booleans())))
    first_rule, *other_rules = grammar.rules
    # One quoted terminal that no fix deletes, so undefined names are never read as terminals.
    rules = [*other_rules, Rule("S", (Terminal("s"),), first_rule.weight)]
    text = write(Grammar("S", tuple(draw(st.permutations(rules)))))
    for old, new in draw(st.lists(st.sampled_from(MUTATIONS), max_size=3)):
        text = text.replace(old, new, draw(st.sampled_from([1, -1])))
    # An edit that deletes every quoted terminal from a file with undefined names is refused.
    mutated = read(text).grammar
    reachable = compute_reachable(mutated, [mutated.start])
    assume(not mutated.undefined_nonterminals or reachable & set(mutated.terminals))
    return text


def list_fixes(text):
    return [fix for diagnostic in compute_diagnostics(text) for fix in diagnostic.fixes]


def list_sentences(text):
    return count_trees_by_sentence(read(text).grammar, 3, max_count=1)


def assert_same_meaning(old_text, new_text):
    old, new = read(old_text).grammar, read(new_text).grammar
    assert new.start == old.start
    assert set(new.strip_weights().rules) == set(old.strip_weights().rules)
    assert new.is_weighted == old.is_weighted
    if old.is_weighted:
        assert enumerate_skeletons(new, 3) == pytest.approx(enumerate_skeletons(old, 3), rel=1e-15)
    assert new_text.count("# note") == old_text.count("# note")


@given(generate_mutated_texts())
def test_repeated_fixes_converge(text):
    for diagnostic in compute_diagnostics(text):
        for fix_index in range(len(diagnostic.fixes)):
            current_text, remaining = text, [diagnostic]
            for _ in range(MAX_FIX_ROUNDS):
                fixes = remaining[0].fixes
                fix = fixes[min(fix_index, len(fixes) - 1)]
                current_text = compute_fixed_text(current_text, fix)
                diagnostics = compute_diagnostics(current_text, diagnostic.code)
                if not (remaining := [other for other in diagnostics if other.fixes]):
                    break
            assert remaining == []


@given(generate_mutated_texts())
def test_fixes_preserve_what_they_claim(text):
    for fix in list_fixes(text):
        if fix.safe:
            assert_same_meaning(text, compute_fixed_text(text, fix))
        if "same sentences" in fix.title or fix.title.startswith("Delete"):
            assert list_sentences(compute_fixed_text(text, fix)) == list_sentences(text)


@given(generate_mutated_texts())
def test_fix_all_leaves_no_safe_fix(text):
    fixed_text = apply_safe_fixes(text)
    assert_same_meaning(text, fixed_text)
    assert apply_safe_fixes(fixed_text) == fixed_text
    assert [fix for fix in list_fixes(fixed_text) if fix.safe] == []
