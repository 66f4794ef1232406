import math
from itertools import islice

import nltk
import pytest

import skeleta

TREE_TEXT = "(S (NP John) (VP ran))"


def get_probabilities(pcfg):
    return {(rule.lhs(), rule.rhs()): rule.prob() for rule in pcfg.productions()}


def test_parse_agrees_with_nltk_viterbi_parser(samples):
    pcfg = nltk.PCFG.fromstring((samples / "astronomer.pcfg").read_text("utf-8"))
    words = ["I", "saw", "an", "astronomer", "with", "telescope"]
    [expected] = nltk.ViterbiParser(pcfg).parse(words)
    best_parse = skeleta.parse(pcfg, words).parses[0]
    assert skeleta.to_nltk(best_parse.tree) == nltk.Tree.convert(expected)
    assert math.exp(best_parse.log_probability) == pytest.approx(expected.prob())


def test_parse_accepts_nltk_start_symbol_tags_and_decomposed_accents():
    cfg = nltk.CFG.fromstring("S -> A 'x' | B 'y'\nA -> 'a'\nB -> 'a'\n")
    assert skeleta.parse(cfg, "a x", start=cfg.start()).count == 1
    assert skeleta.parse(cfg, [("owl", "B"), "y"]).count == 1
    assert skeleta.parse("S -> 'caf\u00e9'", ["cafe\u0301"]).count == 1


@pytest.mark.parametrize(
    ("sentence", "message"),
    [
        (nltk.Tree.fromstring(TREE_TEXT), r"not a tree: pass `tree.leaves\(\)`"),
        (skeleta.Tree("S", ["a"]), r"not a tree: pass `tree.words\(\)`"),
        ([("a", "b", "c")], r"expected a word or a \(word, tag\) pair, not \('a', 'b', 'c'\)"),
        ([1, 2], r"expected a word or a \(word, tag\) pair, not 1"),
    ],
)
def test_parse_rejects_non_sentence(sentence, message):
    with pytest.raises(TypeError, match=message):
        skeleta.parse("S -> 'a'", sentence)


def test_generate_is_lazy():
    assert list(islice(skeleta.generate("S -> 'a' S |"), 3)) == [(), ("a",), ("a", "a")]


def test_train_agrees_with_nltk_and_keeps_treebank_names():
    texts = ["(S (PRP$ its) (, ,) (N owl))", "(S (N owl))", "(S (N mouse))"]
    trees = [nltk.Tree.fromstring(text) for text in texts]
    productions = [production for tree in trees for production in tree.productions()]
    expected = nltk.induce_pcfg(nltk.Nonterminal("S"), productions)
    for data in (trees, texts, "\n".join(texts)):
        trained = skeleta.to_nltk(skeleta.train(trees=data).grammar)
        assert get_probabilities(trained) == pytest.approx(get_probabilities(expected))
    assert "PRP$" in skeleta.minimize(expected).grammar.nonterminals


def test_train_accepts_every_form_of_trees(tmp_path):
    (path := tmp_path / "wsj (sample).mrg").write_text(TREE_TEXT)
    sources = [
        nltk.Tree.fromstring(TREE_TEXT),
        [nltk.Tree.fromstring(f"( {TREE_TEXT} )")],
        path,
        str(path),
        [path, str(path)],
    ]
    expected = skeleta.train(trees=TREE_TEXT).text
    assert [skeleta.train(trees=source).text for source in sources] == [expected] * len(sources)


def test_train_reads_sentences_from_path(tmp_path):
    (path := tmp_path / "corpus.txt").write_text("# Sample\na\na\na\nb\n0 : b\n")
    for source in (path, str(path)):
        text = skeleta.train("S -> 'a' | 'b'", sentences=source).text
        assert text == "S -> 'a' [0.75] | 'b' [0.25]"


def test_train_reports_missing_treebank_file():
    with pytest.raises(skeleta.SkeletaError, match=r"^cannot read wsj\.mrg: No such file"):
        skeleta.train(trees="wsj.mrg")


@pytest.mark.parametrize(
    "read_sentences",
    [
        lambda path: skeleta.train("S -> 'a'", sentences=path),
        lambda path: skeleta.measure_coverage("S -> 'a'", path),
        lambda path: skeleta.grade_grammars(["S -> 'a'"], path),
    ],
)
def test_missing_sentence_file_is_not_read_as_sentence(read_sentences):
    with pytest.raises(skeleta.SkeletaError, match=r"^cannot read missing\.txt: No such file"):
        read_sentences("missing.txt")
