from itertools import islice
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import skeleta
from skeleta.corpus.treebank import read_trees
from skeleta.errors import SkeletaError
from skeleta.grammar import Terminal, Tree
from skeleta.training.parseval import score_sentence
from skeleta.training.tree_transforms import annotate_parents, binarize_tree, restore_tree

TREEBANK = """
( (S (NP-SBJ (DT The) (JJ old) (JJ grey) (NN owl)) (, ,) (VP (VBD hooted) (NP (-NONE- *))) (. .)) )
( (S (NP-SBJ (PRP$ Its) (NN mate)) (VP (VBD watched) (NP (DT the) (NN barn))) (. .)) )
( (S (NP-SBJ (NNS Mice)) (VP (VBD ran) (PRT (RP off))) (. .)) )
"""
TREES = st.recursive(
    st.builds(Tree, st.sampled_from(["DT", "NN"]), st.just(["word"])),
    lambda children: st.builds(
        Tree, st.sampled_from(["S", "NP"]), st.lists(children | st.just("and"), max_size=5)
    ),
)


@pytest.mark.parametrize(
    ("gold", "predicted", "expected_counts"),
    [
        ("(S (NP (N a)) (VP (V b)))", "(S (NP (V a)) (VP (N b)))", (3, 3, 3)),
        ("(S (NP (N a)) (VP (V b)) (. .))", "(S (NP (N a)) (VP (V b) (. .)))", (3, 3, 3)),
        ("(S (N a) (X (, ,) (: -)) (V b))", "(S (N a) (, ,) (Y (N -)) (V b))", (1, 1, 1)),
        ("(S (NP (N a)) (-LRB- b))", "(S (NP (N a) (-LRB- b)))", (1, 2, 2)),
        ("(TOP (S (N a) (V b)))", "(S (N a) (V b))", (1, 1, 1)),
        ("(S (NP-SBJ=2 (N a)) (PRT (RP b)))", "(S (NP (N a)) (ADVP (RP b)))", (3, 3, 3)),
        ("(NP (NP (NP (N a) (N b))))", "(NP (NP (N a) (N b)))", (2, 3, 2)),
        ("(S (NP (N a) (N b)) (V c))", "(S (N a) (NP (N b) (V c)))", (1, 2, 2)),
    ],
    ids=["tags", "period", "punctuation", "bracket", "top", "labels", "duplicates", "crossing"],
)
def test_score_sentence_follows_collins_conventions(gold, predicted, expected_counts):
    assert score_sentence(*read_trees(gold + predicted))[:3] == expected_counts


def test_evaluate_counts_unparsed_sentence_against_recall_and_exact_match():
    grammar = "S -> NP V | N VP\nNP -> N N\nVP -> V\nN -> 'a'\nV -> 'b'"
    gold = "(S (N a) (VP (V b))) (S (N a) (VP (N a) (V b))) (S (NP (N x)) (VP (V b)))"
    evaluation = skeleta.evaluate(grammar, gold)
    assert evaluation[:6] == pytest.approx((3, 2, 3 / 4, 3 / 7, 6 / 11, 1 / 3))


@pytest.mark.parametrize(
    "grammar", ["S -> NP V\nNP -> N\nN -> 'x'\nV -> 'y'", "S -> NP 'V'\nNP -> 'N'"]
)
def test_evaluate_reads_gold_tags_as_nonterminals_or_terminals(grammar):
    evaluation = skeleta.evaluate(grammar, "(S (NP (N a)) (V b))", gold_tags=True)
    assert str(evaluation.scores[0].tree) == "(S (NP (N a)) (V b))"
    assert evaluation.f1 == 1


@given(TREES, st.integers(0, 3))
def test_restore_tree_inverts_annotation_and_binarization(tree, markov_order):
    binary_tree = binarize_tree(annotate_parents(tree), markov_order)
    nodes = [node for node in binary_tree.iter_preorder() if isinstance(node, Tree)]
    assert max(len(node.children) for node in nodes) <= 2
    assert restore_tree(binary_tree) == tree


@pytest.mark.parametrize("markov_order", [None, 0, 1, 2])
@pytest.mark.parametrize("parent_annotation", [False, True])
def test_evaluate_undoes_transforms_of_written_grammar(parent_annotation, markov_order):
    result = skeleta.train(
        trees=TREEBANK, parent_annotation=parent_annotation, markov_order=markov_order
    )
    evaluation = skeleta.evaluate(result.text, TREEBANK)
    assert (evaluation.parsed, evaluation.f1) == (3, 1)
    assert str(evaluation.scores[1].tree) == (
        "(S (NP (PRP$ Its) (NN mate)) (VP (VBD watched) (NP (DT the) (NN barn))) (. .))"
    )


def test_markov_binarization_generalizes_to_longer_sequence():
    sentence = "The old old grey owl , hooted ."
    assert skeleta.parse(skeleta.train(trees=TREEBANK).text, sentence).count == 0
    assert skeleta.parse(skeleta.train(trees=TREEBANK, markov_order=0).text, sentence).count > 0


@pytest.mark.parametrize("has_grammar", [False, True])
def test_unknown_word_model_tags_new_words_by_signature(has_grammar):
    grammar = skeleta.train(trees=TREEBANK).text if has_grammar else ""
    text = skeleta.train(grammar, trees=TREEBANK, unknown_words=True).text
    expected = "(S (NP (PRP_S Its) (NN chick)) (VP (VBD jumped) (PRT (RP off))) (dot .))"
    sentence = "Its chick jumped off ."
    assert str(skeleta.parse(text, sentence).parses[0].tree) == expected
    assert str(skeleta.parse(text, sentence.split()).parses[0].tree) == expected


def test_unknown_word_model_gives_known_word_unseen_tag():
    text = skeleta.train(trees=TREEBANK, unknown_words=True).text
    assert str(skeleta.parse(text, "Mice barn off .").parses[0].tree) == (
        "(S (NP (NNS Mice)) (VP (VBD barn) (PRT (RP off))) (dot .))"
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"grammar": "S -> 'a'", "trees": "(S a)", "markov_order": 1}, "omit the existing one"),
        ({"sentences": ["a"], "unknown_words": True}, "need trees"),
        ({"trees": "(S a b)", "unknown_words": True}, "needs trees with tagged words"),
    ],
)
def test_train_rejects_inapplicable_option(arguments, message):
    with pytest.raises(SkeletaError, match=message):
        skeleta.train(**arguments)


def iter_sampled_trees(grammar, random):
    alternatives = {
        name: [grammar.rules[index] for index in indices]
        for name, indices in grammar.rule_indices_by_lhs.items()
    }
    weights = {name: [float(rule.weight) for rule in rules] for name, rules in alternatives.items()}

    def sample_symbol(symbol):
        if isinstance(symbol, Terminal):
            return symbol.word
        [rule] = random.choices(alternatives[symbol], weights[symbol])
        return Tree(symbol, list(map(sample_symbol, rule.rhs)))

    while True:
        if len((tree := sample_symbol(grammar.start)).words()) <= 40:
            yield tree


@pytest.mark.slow
def test_unknown_word_model_parses_held_out_treebank_sentences(corpus):
    trees = iter_sampled_trees(skeleta.load(corpus / "treebank/wsj.pcfg").grammar, Random(0))
    text = skeleta.train(trees=islice(trees, 500), unknown_words=True).text
    assert skeleta.evaluate(text, islice(trees, 50)).parsed >= 48


def test_evaluate_rejects_raw_text_grammar():
    with pytest.raises(SkeletaError, match="not over raw text"):
        skeleta.evaluate(skeleta.load('start: "a"\n', notation="lark"), "(start a)")
