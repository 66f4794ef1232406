"""LL(1) conflicts, compared with the textbook's FIRST and FOLLOW sets."""

from collections import Counter

from hypothesis import given, settings
from inline_snapshot import snapshot

from skeleta.budget import Budget
from skeleta.conflicts import find_conflicts
from skeleta.grammar import Grammar, Terminal
from skeleta.grammar.analysis.first_follow import compute_first_set, compute_follow_set
from skeleta.grammar.analysis.fixpoints import compute_nullable
from skeleta.grammar.analysis.reachability import find_useful_rules
from skeleta.parsing import parse
from skeleta.syntax import SourceInfo, read, read_source_file, write
from tests.conflicts.test_lalr import make_step_budget
from tests.oracles import generate_grammars


def count_predictions(grammar):
    counts = Counter()
    for lhs, rhs, _ in grammar.rules:
        words = set()
        for symbol in rhs:
            is_terminal = isinstance(symbol, Terminal)
            words.update(
                word
                for (word,) in ([symbol] if is_terminal else compute_first_set(grammar, symbol))
            )
            if symbol not in compute_nullable(grammar):
                break
        else:
            terminals, can_end = compute_follow_set(grammar, lhs)
            words.update([word for (word,) in terminals], ["$end"] if can_end else [])
        counts.update((lhs, word) for word in words)
    return counts


@settings(max_examples=40)
@given(generate_grammars())
def test_ll1_conflicts_agree_with_first_and_follow(grammar):
    rules = [grammar.rules[index] for index in find_useful_rules(grammar, [grammar.start])]
    if not rules:
        return
    rules.sort(key=lambda rule: rule.lhs != grammar.start)
    document = read(write(Grammar(grammar.start, tuple(dict.fromkeys(rules)))))
    grammar = document.grammar
    conflicts = find_conflicts(document, make_step_budget(2_000), ll1=True).conflicts
    actual = Counter(
        (grammar.rules[item.rules[0].rule_index].lhs, item.token) for item in conflicts
    )
    predictions = count_predictions(grammar)
    assert actual == predictions - Counter(predictions.keys())
    for conflict in conflicts:
        for words, position in conflict.sentences:
            assert (*words, "$end")[position] == conflict.token
            assert parse(grammar, words).count > bool(conflict.ambiguous)


def summarize_conflicts(document):
    conflicts = find_conflicts(document, Budget(30), ll1=True).conflicts
    return [(item.kind.value, item.token, item.example, item.ambiguous) for item in conflicts]


def test_ll1_distinguishes_common_prefix_from_ambiguity():
    assert summarize_conflicts(read("S -> 'a' 'b' | 'a' 'c'")) == snapshot(
        [("first/first", "a", "a b", False)]
    )
    assert summarize_conflicts(read("S -> 'if' S Else | 'go'\nElse -> 'else' S |")) == snapshot(
        [("first/follow", "else", "if if go else go", True)]
    )


def test_ll1_treats_repetition_as_loop():
    def read_abnf(text):
        return read_source_file(text, SourceInfo(notation="abnf")).get_document()

    assert summarize_conflicts(read_abnf('list = "1" *("," "1") 1*";"\n')) == []
    assert summarize_conflicts(read_abnf('list = *"1" "1"\n')) == snapshot(
        [("first/follow", "1", "1", False)]
    )
