import nltk
import pytest

import skeleta
from skeleta.automata import difference
from skeleta.learning import GrammarTeacher, parse_bracketing
from tests.learning.examples.support import ASTRONOMER_EXAMPLES, load_sample_grammar


def test_learn_from_examples_accepts_text_a_path_and_a_list(tmp_path):
    path = tmp_path / "examples.txt"
    path.write_text("(a b)")
    for examples in ("(a b)", path, str(path), ["(a b)"], [parse_bracketing("(a b)")]):
        result = skeleta.learn_from_examples(examples)
        assert (result.method, str(*result.grammar.rules)) == ("generalization", "S -> 'a' 'b'")


def test_learn_from_examples_resumes_after_an_exception_of_the_teacher(tmp_path):
    grammar = load_sample_grammar("astronomer.pcfg")
    queries = []

    def answer_query(skeleton):
        queries.append(skeleton)
        if len(queries) == 20:
            raise TimeoutError("no answer")
        return GrammarTeacher(grammar).member(skeleton)

    arguments = {"teacher": answer_query, "answers": tmp_path / "answers.json"}
    with pytest.raises(TimeoutError, match="no answer"):
        skeleta.learn_from_examples(ASTRONOMER_EXAMPLES, **arguments)
    result = skeleta.learn_from_examples(ASTRONOMER_EXAMPLES, **arguments)
    assert difference(result.grammar, grammar) is None
    assert result.membership_queries == len(set(queries)) == len(queries) - 1


def test_learn_from_examples_rejects_an_answer_that_is_not_boolean():
    with pytest.raises(skeleta.SkeletaError, match=r"returned 'no' for `\(b\)`"):
        skeleta.learn_from_examples("(a (b))", lambda _: "no")


def test_learn_from_examples_has_no_grammar_without_a_budget():
    for teacher in (None, bool):
        result = skeleta.learn_from_examples("(a (b))", teacher, budget=0)
        assert (result.finished, result.grammar) == (False, None)


def test_learn_from_examples_reads_one_nltk_tree_as_one_example():
    result = skeleta.learn_from_examples(nltk.Tree.fromstring("(S (N owls) (V hoot))"))
    assert sorted(map(str, result.grammar.rules)) == ["N -> 'owls'", "S -> N V", "V -> 'hoot'"]
