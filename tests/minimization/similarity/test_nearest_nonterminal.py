from hypothesis import given
from inline_snapshot import snapshot

from skeleta.budget import UNLIMITED, Budget
from skeleta.grammar import Grammar, Rule
from skeleta.minimization import find_similar_nonterminal
from skeleta.syntax import read
from tests.minimization.support import have_same_skeletons
from tests.oracles import enumerate_skeletons, generate_grammars

PRONOUNS = read(
    "S -> Subj 'see' Obj\nSubj -> 'we' | 'you' | 'owls'\nObj -> 'us' | 'you' | 'owls'\n"
).grammar


def convert_to_oracle_skeleton(tree):
    return tree.fold("word {}".format, lambda _, children: tuple(children))


def merge_nonterminals(grammar, target, source):
    def rename_symbol(symbol):
        return target if symbol == source else symbol

    rules = (
        Rule(rename_symbol(lhs), tuple(map(rename_symbol, rhs))) for lhs, rhs, _ in grammar.rules
    )
    return Grammar(rename_symbol(grammar.start), tuple(rules))


def test_similar_nonterminal_has_tree_that_merge_would_add():
    result = find_similar_nonterminal(PRONOUNS, "Subj", UNLIMITED)
    assert str(result.counterexample) == "(S (Obj us) see (Obj us))"
    assert result.format_message() == snapshot(
        "`Obj` is the nonterminal most similar to `Subj`. Merging them would add this parse tree"
    )


def test_similar_nonterminal_is_refuted_by_two_substitutions():
    grammar = read("S -> A A | B C | C B\nA -> 'a'\nC -> 'a' | 'a' 'a'\nB -> 'b' | 'a'").grammar
    assert find_similar_nonterminal(grammar, "B", UNLIMITED).counterexample.words() == ["b", "b"]


def test_similar_nonterminal_warns_about_probabilities():
    text = "S -> A 'x' B [1]\nA -> 'a' [.5] | 'b' [.5]\nB -> 'a' [.4] | 'b' [.6]\n"
    result = find_similar_nonterminal(read(text).grammar, "A", UNLIMITED)
    assert result.format_message() == snapshot(
        "`B` is the nonterminal most similar to `A`. Merging them adds no skeleton, but may "
        "change probabilities."
    )


def test_similar_nonterminal_is_undecided_without_budget():
    assert find_similar_nonterminal(PRONOUNS, "Subj", Budget(0)).format_message() == snapshot(
        "`Obj` is the nonterminal most similar to `Subj`. Whether they can be merged was not "
        "decided within the time budget."
    )


def test_similar_nonterminal_is_none_without_common_features():
    assert find_similar_nonterminal(PRONOUNS, "S", UNLIMITED) is None
    assert find_similar_nonterminal(PRONOUNS, "Undefined", UNLIMITED) is None


@given(generate_grammars(nonterminals="SABC", max_rules=12, max_rank=2))
def test_similar_nonterminal_has_counterexample_iff_merge_adds_skeleton(grammar):
    for name in grammar.nonterminals:
        if not (result := find_similar_nonterminal(grammar, name, UNLIMITED)):
            continue
        merged = merge_nonterminals(grammar, name, result.other)
        assert have_same_skeletons(grammar, merged) == (result.counterexample is None)
        if tree := result.counterexample:
            node_count = sum(not isinstance(item, str) for item in tree.iter_preorder())
            skeleton = convert_to_oracle_skeleton(tree)
            assert skeleton in enumerate_skeletons(merged, node_count)
            assert skeleton not in enumerate_skeletons(grammar, node_count)
