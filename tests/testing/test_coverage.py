from hypothesis import given
from hypothesis import strategies as st

import skeleta
from skeleta.generation.covering import build_covering_suite
from skeleta.grammar import Grammar, Rule, Terminal
from skeleta.grammar.analysis.reachability import find_useful_rules
from tests.oracles import count_trees_by_sentence, generate_grammars


def is_rule_used(grammar, target, words):
    """Decide it by brute force, on a grammar whose marked nonterminals must use `target`."""
    rules = list(grammar.rules)
    for lhs, rhs, _ in grammar.rules:
        if Rule(lhs, rhs) == target:
            rules.append(Rule(f"{lhs}!", rhs))
        for index, symbol in enumerate(rhs):
            if not isinstance(symbol, Terminal):
                rules.append(Rule(f"{lhs}!", (*rhs[:index], f"{symbol}!", *rhs[index + 1 :])))
    marked_grammar = Grammar(f"{grammar.start}!", tuple(rules))
    return tuple(words) in count_trees_by_sentence(marked_grammar, len(words), max_count=1)


def measure_sentences(grammar, sentences):
    return skeleta.measure_coverage(grammar, [f"true : {' '.join(words)}" for words in sentences])


@given(generate_grammars(), st.lists(st.sampled_from("ab"), max_size=3))
def test_coverage_equals_brute_force(grammar, words):
    grammar = skeleta.load(grammar).grammar
    actual = [bool(usage.sentence_count) for usage in measure_sentences(grammar, [words]).usages]
    assert actual == [is_rule_used(grammar, rule, words) for rule in grammar.rules]


@given(generate_grammars())
def test_covering_suite_uses_exactly_the_useful_rules(grammar):
    grammar = skeleta.load(grammar).grammar
    coverage = measure_sentences(grammar, build_covering_suite(grammar).sentences)
    covered_indices = [usage.rule_index for usage in coverage.usages if usage.sentence_count]
    assert covered_indices == list(find_useful_rules(grammar, [grammar.start]))
    assert coverage.unparsed == 0


def test_covering_suite_combines_rules_in_few_sentences(samples):
    sentences = list(skeleta.generate(samples / "english.cfg", cover=True))
    assert len(sentences) <= 6
    assert measure_sentences(samples / "english.cfg", sentences).uncovered == []


def test_covering_suite_omits_rules_above_max_length():
    grammar = skeleta.load("S -> 'a' | 'b' 'b' 'b' | Undefined").grammar
    assert build_covering_suite(grammar, max_length=2) == ([("a",)], [2], [1])


def test_coverage_of_examples_uses_their_start_and_skips_negative_ones():
    coverage = skeleta.measure_coverage("#A> a\n#> 0 : b\nS -> A | 'b'\nA -> 'a'")
    assert [(usage.rule, usage.line) for usage in coverage.uncovered] == [
        ("S -> A", 3),
        ("S -> 'b'", 3),
    ]


def test_coverage_counts_only_written_rules():
    document = skeleta.load('number = 1*DIGIT / "x"\n', notation="abnf")
    coverage = skeleta.measure_coverage(document, ["12"])
    assert (coverage.rules, coverage.covered) == (2, 1)


def test_coverage_reports_undecided_sentences():
    assert skeleta.measure_coverage("S -> 'a'", ["a"], budget=0).undecided == 1
