import pickle

from hypothesis import given
from hypothesis import strategies as st

import skeleta
from skeleta.parsing.report import analyze_sentence
from tests.oracles import count_trees_by_sentence, generate_grammars
from tests.parsing.helpers import BnfPrinter, read_grammar


@given(generate_grammars(weighted=True), st.lists(st.sampled_from("abz"), max_size=3))
def test_analyze_sentence_returns_picklable_report(grammar, words):
    report = analyze_sentence(grammar, words)
    assert (report.failure is None) == (tuple(words) in count_trees_by_sentence(grammar, 3))
    assert pickle.loads(pickle.dumps(report)) == report


def test_analyze_sentence_passes_printer_to_diagnosis():
    report = analyze_sentence(read_grammar("S -> 'owls'"), ["Owls"], printer=BnfPrinter())
    assert report.failure.message == '"Owls" differs from `"owls"` by case'


def test_analyze_sentence_splices_helpers_out_of_trees_that_share_subtrees():
    grammar = skeleta.load('s = 1*w\nw = 1*"a"\n', notation="abnf").grammar
    report = skeleta.parse(grammar, "aaa")
    assert sorted(str(parse.tree) for parse in report.parses) == [
        "(s (w a a a))",
        "(s (w a a) (w a))",
        "(s (w a) (w a a))",
        "(s (w a) (w a) (w a))",
    ]
