"""The parser against the published results for real grammars."""

import pytest

from skeleta.corpus.sentences import read_sentences
from skeleta.parsing import parse
from skeleta.syntax import read
from tests.parsing.helpers import read_grammar

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(("name", "sentence_count"), [("atis", 98), ("commandtalk", 162)])
def test_counts_match_published_counts(corpus, name, sentence_count):
    grammar = read((corpus / f"nltk/{name}.cfg").read_text("latin-1")).grammar
    lines = (corpus / f"nltk/{name}_sentences.txt").read_text("latin-1").splitlines()
    sentences = list(read_sentences(lines, grammar))
    assert len(sentences) == sentence_count
    counts = [parse(grammar, sentence.words).count for sentence in sentences]
    assert counts == [sentence.expected for sentence in sentences]


def test_best_trees_match_treebank_viterbi_probabilities(corpus):
    grammar = read_grammar((corpus / "treebank/wsj.pcfg").read_text())
    lines = (corpus / "treebank/wsj_sentences.txt").read_text().splitlines()
    expected = map(float, (corpus / "treebank/wsj_viterbi_logprobs.txt").read_text().split())
    actual = [next(parse(grammar, line.split()).trees()).log_probability for line in lines]
    assert actual == pytest.approx(list(expected), abs=1e-9)
