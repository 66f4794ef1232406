import math
import pickle
from itertools import islice

import nltk
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.grammar import FeatureGrammar

import skeleta
from skeleta.budget import Budget
from skeleta.errors import MissingDependencyError, OutOfBudgetError, UnboundedStructureError
from skeleta.grammar import Tree
from skeleta.parsing import parse
from skeleta.unification import logic
from tests.unification.support import (
    AGREEMENT,
    COUNTER,
    SEMANTICS,
    SHORT_SENTENCES,
    UNBOUNDED,
    generate_grammar,
    list_nltk_trees,
    normalize_label,
    read_features,
)


def parse_text(text, sentence, **options):
    return parse(read_features(text).grammar, sentence.split(), **options)


def list_root_labels(text, sentence):
    return [tree.label for tree, _ in parse_text(text, sentence).trees()]


@settings(max_examples=settings().max_examples // 4 + 1)
@given(st.integers(0, 10**9))
def test_trees_equal_distinct_trees_of_nltk(seed):
    text = generate_grammar(seed)
    grammar, reference = read_features(text).grammar, FeatureGrammar.fromstring(text)
    for words in SHORT_SENTENCES:
        forest, expected_trees = parse(grammar, words), list_nltk_trees(reference, words)
        assert forest.count == len(expected_trees), (text, words)
        trees = [tree for tree, _ in forest.trees()]
        assert len(set(trees)) == len(trees) == forest.count
        root_labels = {FeatureGrammar.fromstring(f"{tree.label} ->").start() for tree in trees}
        assert set(map(normalize_label, root_labels)) == {tree[0][0] for tree in expected_trees}


@pytest.mark.parametrize(
    ("text", "sentence", "expected_count"),
    [
        ("S -> A\nA/B -> 'a'", "a", 0),
        ("S -> A/?x\nA -> 'a'", "a", 0),
        ("S -> A[-*slash*]\nA -> 'a'", "a", 1),
        ("S -> A[F=1]\nA[+F] -> 'a'", "a", 1),
        ("S -> A[F='3']\nA[F=3] -> 'a'", "a", 0),
        ("S -> A[F='sg']\nA[F=sg] -> 'a'", "a", 1),
        ("S -> A[F=[p, ?x], G=?x]\nA[F=[p, q], G=q] -> 'a'", "a", 1),
        ("S -> A[F=[p]]\nA[F=[p, q]] -> 'a'", "a", 0),
        ("S -> A[F={p, q}]\nA[F={q, p}] -> 'a'", "a", 1),
        ("S -> A[F=(p, q)]\nA[F=(?x + q)] -> B[F=?x]\nB[F=p] -> 'a'", "a", 1),
        (r"S -> A[F=<\x.owl(x)>]" "\n" r"A[F=<\y.owl(y)>] -> 'a'", "a", 1),
        ("S -> A[F=[H=p], G=[H=q]]\nA[F=(1)[], G->(1)] -> 'a'", "a", 0),
        ("S -> A[F=?x, G=?x]\nA[F=?y, G=[H=?y]] -> 'a'", "a", 1),
        ("S[F=p] -> 'b'\nS[F=q] -> 'a'", "a", 0),
        ("S -> A\nA[F=?x] -> B[F=?x]\nA[F=p] -> B[F=p]\nB[F=p] -> 'a'", "a", 1),
    ],
)
def test_count_follows_nltk_semantics(text, sentence, expected_count):
    reference_trees = list_nltk_trees(FeatureGrammar.fromstring(text), sentence.split())
    assert parse_text(text, sentence).count == len(reference_trees) == expected_count


@pytest.mark.parametrize(
    "label",
    [
        "S[+FIN, NUM=?n, PER=3]/NP[-WH]",
        "S[A=(1)[B=?b], C->(1), D=?b]",
        "S[F=(1)[G->(1)]]",
        "S[F=N-é[G='é']/P-1]",
        "S[F='New York', G=(p, 'q r'), H={/}, I=[p, ?i], J=NP[], K=None]",
        "S[F=(?f + p), G={?g + p}]",
    ],
)
def test_label_shows_features_as_written(label):
    start = "S/NP" if label.endswith("/NP[-WH]") else "S"
    assert list_root_labels(f"% start {start}\n{label} -> 'a'", "a") == [label]


def test_terms_are_composed_and_reduced():
    [label] = list_root_labels(SEMANTICS, "every owl hunts a vole")
    assert label == "S[SEM=<all x.(owl(x) -> exists z1.(vole(z1) & hunt(x,z1)))>]"
    parser = nltk.FeatureChartParser(FeatureGrammar.fromstring(SEMANTICS))
    [reference] = parser.parse(["every", "owl", "hunts", "a", "vole"])
    assert nltk.sem.Expression.fromstring(label[7:-2]) == reference.label()["SEM"]


def test_binding_variables_are_renamed_apart():
    text = "% start S\nS[F=(?a + ?b)] -> A[F=?a] A[F=?b]\nA[F=(<bo(owl,@x)>)] -> 'a'"
    assert list_root_labels(text, "a a") == ["S[F=(<bo(owl,@x)>, <bo(owl,@x2)>)]"]


def test_terms_without_nltk_report_the_install_command(monkeypatch):
    monkeypatch.setattr(logic, "is_logic_available", lambda: False)
    text = "% start S\nS[SEM=<needs_nltk>] -> 'a'"
    with pytest.raises(MissingDependencyError, match="run `pip install nltk`"):
        parse_text(text, "a")
    assert list(skeleta.generate(read_features(text))) == [("a",)]


def test_count_is_exact_for_exponential_ambiguity():
    forest = parse_text("S[F=?x] -> S[F=?x] S[F=?x]\nS[F=p] -> 'a'\nS[F=q] -> 'a'", "a " * 40)
    assert forest.count == 2 * math.comb(78, 39) // 40


def test_cycle_gives_infinite_count_and_growing_trees():
    forest = parse_text("S[F=?x] -> S[F=?x]\nS[F=p] -> 'a'", "a")
    assert forest.count == math.inf
    assert [str(tree) for tree, _ in islice(forest.trees(), 2)] == [
        "(S[F=p] a)",
        "(S[F=p] (S[F=p] a))",
    ]


def test_backbone_cycle_that_features_block_is_finite():
    assert parse_text("% start S\nS[F=q] -> S[F=p]\nS[F=p] -> 'a'", "a").count == 2


def test_counter_grammar_is_not_context_free():
    assert parse_text(COUNTER, "a " * 60 + "b " * 60 + "c " * 60).count == 1
    assert parse_text(COUNTER, "a a b b c").count == 0


def test_long_sentence_needs_no_recursion():
    tree, _ = next(parse_text("S[F=?x] -> 'a' S[F=?x]\nS[F=p] -> 'a'", "a " * 5000).trees())
    assert sum(isinstance(node, Tree) for node in tree.iter_preorder()) == 5000


@pytest.mark.parametrize(
    "text",
    [
        UNBOUNDED,
        "% start S\nS -> A 'b'\nA[F=(?x + ?x)] -> A[F=?x]\nA[F=p] -> 'a'",
        "% start S\nS -> A 'b'\n" r"A[F=<(\P.P(P))(\P.P(P))>] -> 'a'",
    ],
)
def test_unbounded_structures_are_undecided(text):
    with pytest.raises(UnboundedStructureError, match=r"without bound|does not end"):
        parse_text(text, "a b")


def test_sentence_outside_backbone_is_rejected_despite_unbounded_structures():
    assert parse_text(UNBOUNDED, "a b b").count == 0


def test_expired_budget_leaves_tables_valid():
    grammar, words = read_features(AGREEMENT).grammar, ["the", "owl", "hunts", "voles"]
    ticks = iter(range(10**6))
    with pytest.raises(OutOfBudgetError, match="budget"):
        parse(grammar, words, budget=Budget(15, clock=lambda: next(ticks)))
    assert parse(grammar, words).count == 1


def test_pickled_grammar_keeps_features():
    grammar = pickle.loads(pickle.dumps(read_features(AGREEMENT).grammar))
    assert parse(grammar, ["these", "owl", "hoots"]).count == 0


@pytest.mark.slow
def test_alvey_counts_equal_published_counts(corpus):
    grammar = skeleta.load(corpus / "features/alvey.fcfg").grammar
    lines = (corpus / "features/alvey_sentences.txt").read_text("latin-1").splitlines()
    rows = [line.split(":") for line in lines if line[:1].isdigit()][:129]
    assert [parse(grammar, text.split()).count for _, text in rows] == [int(n) for n, _ in rows]


@pytest.mark.slow
def test_corpus_counts_equal_distinct_trees_of_nltk(corpus):
    rows = [
        line.split("\t") for line in (corpus / "features/manifest.tsv").read_text().splitlines()
    ]
    names = [name for name, loads, *_ in rows if loads == "yes" and name != "alvey.fcfg"]
    assert names
    for name in names:
        document = skeleta.load(corpus / "features" / name)
        grammar, reference = document.grammar, FeatureGrammar.fromstring(document.text)
        assert (document.errors, len(grammar.rules)) == ((), len(reference.productions())), name
        for source in (grammar, grammar.backbone):
            for words in islice(skeleta.generate(source, seed=1, max_length=6), 3):
                expected_count = len(list_nltk_trees(reference, words))
                assert parse(grammar, words).count == expected_count, (name, words)
