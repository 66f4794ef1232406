"""Lexing and parsing sentences with Lark grammars, compared with Lark."""

import logging
import pickle
from itertools import product
from random import Random

import lark
import pytest
from inline_snapshot import snapshot

import skeleta
from skeleta.budget import UNLIMITED
from skeleta.lint import run_fast_checks
from skeleta.lr.tables import compute_lalr_tables
from skeleta.parsing.report import analyze_sentence
from skeleta.syntax.parser_generator import build_generator_grammar
from tests.syntax.notations.lark.helpers import SAMPLE, is_accepted, is_accepted_by_lark, read_lark


def generate_lark_text(seed):
    """Return a small grammar with operators, priorities and terminals that overlap."""
    random = Random(seed)

    def generate_item(depth):
        item = random.choice(['"a"', '"b"', '"ab"', "A", "B", "x", "y"])
        if depth and random.random() < 0.25:
            item = random.choice(["({})", "[{}]"]).format(generate_alternatives(depth - 1))
        return item + random.choice(["", "", "", "", "?", "*", "+", "~1..2"])

    def generate_alternatives(depth):
        return " | ".join(
            " ".join(generate_item(depth) for _ in range(random.randint(1, 2)))
            for _ in range(random.randint(1, 2))
        )

    lines = [f"start: {generate_alternatives(1)}"]
    for name, literal in (("x", '"c"'), ("y", '"b"')):
        lines.append(
            f"{name}{random.choice(['', '', '.2'])}: {literal} | {generate_alternatives(0)}"
        )
    return "\n".join([*lines, "A: /a+/", "B: /[bc]/", random.choice(["", '%ignore " "'])])


def find_lark_conflicts(text, caplog):
    """Return whether Lark has a reduce/reduce conflict, and else its shift/reduce count."""
    caplog.clear()
    with caplog.at_level(logging.DEBUG, "lark"):
        try:
            lark.Lark(text, parser="lalr")
        except lark.GrammarError as error:
            assert "Reduce/Reduce" in str(error)
            return True, None
    return False, caplog.text.count("Shift/Reduce conflict")


@pytest.mark.parametrize("seed", range(60))
def test_errors_conflicts_and_acceptance_agree_with_lark(seed, caplog):
    text = generate_lark_text(seed)
    document = read_lark(text)
    try:
        parser = lark.Lark(text)
    except lark.GrammarError:
        assert document.errors, text
        return
    assert document.errors == (), text
    grammar = build_generator_grammar(document).grammar
    shift_reduce, reduce_reduce = compute_lalr_tables(grammar, "start", UNLIMITED).count_conflicts()
    actual = bool(reduce_reduce), None if reduce_reduce else shift_reduce
    assert actual == find_lark_conflicts(text, caplog), text
    sentences = ["".join(letters) for size in range(5) for letters in product("abc ", repeat=size)]
    for sentence in Random(seed).sample(sentences, 12):
        assert is_accepted(document, sentence) == is_accepted_by_lark(parser, sentence), sentence


@pytest.mark.parametrize("seed", range(80))
def test_acceptance_agrees_with_the_lalr_parser_of_lark(seed):
    text = generate_lark_text(seed)
    try:
        parser = lark.Lark(text, parser="lalr")
    except lark.GrammarError:
        return
    document = read_lark(text, parser="lalr")
    if ".2" in text and "cycle" in {item.code for item in run_fast_checks(document)}:
        return  # A priority can make Lark reduce without end.
    sentences = ["".join(letters) for size in range(5) for letters in product("abc", repeat=size)]
    for sentence in sentences:
        assert is_accepted(document, sentence) == is_accepted_by_lark(parser, sentence), sentence


def test_failure_names_the_conflict_that_lalr_resolves_by_shifting():
    text = 'start: item "y"\nitem: "x" "y"?\n'
    document = read_lark(text, parser="lalr")
    assert is_accepted(read_lark(text), "xy")
    assert is_accepted(document, "xyy")
    grammar = pickle.loads(pickle.dumps(document.grammar))
    failure = analyze_sentence(grammar, document.tokenizer.split_sentence("xy")).failure
    assert (failure.message, failure.expected, failure.notes) == snapshot(
        (
            'The LALR(1) parser rejects the end of the sentence after "x y"',
            ("y",),
            (
                "The rules alone allow the sentence. The parser resolves a conflict by shifting or by priority: see `skeleta conflicts`.",
            ),
        )
    )


def test_changed_priority_changes_what_lalr_accepts():
    text = 'start: a "x" | b "x" "y"\na.2: "z"\nb: "z"\n'
    document = read_lark(text, parser="lalr")
    assert [is_accepted(document, sentence) for sentence in ("zx", "zxy")] == [True, False]
    edited = document.reparse_text(text.replace("b:", "b.3:"))
    assert [is_accepted(edited, sentence) for sentence in ("zx", "zxy")] == [False, True]


KEYWORDS = 'start: "if" NAME | NAME NAME NAME\nNAME: /[a-z]+/\n%ignore " "'


@pytest.mark.parametrize("algorithm", ["lalr", "earley"])
def test_keywords_are_lexed_as_by_lark(algorithm):
    document, parser = read_lark(KEYWORDS, parser=algorithm), lark.Lark(KEYWORDS, parser=algorithm)
    for text in ("if a", "ifa", "if if", "if a b", "iff a b", "a b", "a b 1"):
        assert is_accepted(document, text) == is_accepted_by_lark(parser, text), text


def test_failure_has_the_position_of_the_token():
    failure = skeleta.parse(read_lark(SAMPLE), "[1, 2 3]").failure
    assert (failure.position, failure.expected) == (4, (",", "]"))


def test_repair_with_several_edits_keeps_the_lexemes():
    document = read_lark(
        'start: item+ ";"\nitem: NAME | "(" start ")"\nNAME: /[a-z]+/\n%ignore " "'
    )
    report = analyze_sentence(document.grammar, document.tokenizer.split_sentence("a (b 1"))
    assert " ".join(report.failure.closest.words) == "a NAME b ;"


def test_samples_avoid_keywords():
    document = read_lark(
        'start: "a" NAME STRING\nNAME: /[a-z]+/\n%import common.ESCAPED_STRING -> STRING\n%ignore " "'
    )
    assert document.tokenizer.join_tokens(["a", "NAME", "STRING"]) == 'a b ""'
