"""The kind and the explanation of each cause."""

import pytest
from inline_snapshot import snapshot

from skeleta.ambiguity import AmbiguityKind, decide_ambiguity
from skeleta.budget import UNLIMITED
from tests.ambiguity.helpers import DANGLING_ELSE, assert_valid_witness, parse_grammar


def find_causes(text):
    return decide_ambiguity(parse_grammar(text), UNLIMITED).causes


@pytest.mark.parametrize(
    ("text", "kind", "explanation"),
    [
        (
            DANGLING_ELSE,
            AmbiguityKind.DANGLING_ELSE,
            snapshot("`'else' S` can belong to the inner or the outer `'if'`"),
        ),
        (
            "S -> 'if' S Else | 'go'; Else -> 'else' S |",
            AmbiguityKind.DANGLING_ELSE,
            snapshot("`Else` can belong to the inner or the outer `'if'`"),
        ),
        (
            "S -> If | 'go'; If -> 'if' S | 'if' S 'else' S",
            AmbiguityKind.DANGLING_ELSE,
            snapshot("`'else' S` can belong to the inner or the outer `'if'`"),
        ),
        (
            "S -> If S | If S Else S | 'go'; If -> 'if'; Else -> 'else'",
            AmbiguityKind.DANGLING_ELSE,
            snapshot("`Else S` can belong to the inner or the outer `If`"),
        ),
        (
            "E -> E '+' E | 'x'",
            AmbiguityKind.ASSOCIATIVITY,
            snapshot("`E -> E '+' E` can group to the left or to the right"),
        ),
        (
            "E -> Sum | 'x'; Sum -> E '+' E",
            AmbiguityKind.ASSOCIATIVITY,
            snapshot("`Sum -> E '+' E` can group to the left or to the right"),
        ),
        (
            "N -> N N | 'x'",
            AmbiguityKind.ASSOCIATIVITY,
            snapshot("`N -> N N` can group to the left or to the right"),
        ),
        (
            "E -> '-' E | E '!' | 'x'",
            AmbiguityKind.PRECEDENCE,
            snapshot("the relative precedence of `E -> '-' E` and `E -> E '!'` is not specified"),
        ),
        (
            "VP -> 'see' NP | 'see' NP PP; NP -> 'it' | 'it' PP; PP -> 'with' 'that'",
            AmbiguityKind.ATTACHMENT,
            snapshot('"with that" goes with "it", or with "see it", as a child of `NP` or `VP`'),
        ),
        (
            "VP -> 'see' NP | VP PP; NP -> 'it' | NP PP; PP -> 'with' 'that'",
            AmbiguityKind.ATTACHMENT,
            snapshot('"with that" goes with "it", or with "see it", as a child of `NP` or `VP`'),
        ),
        (
            "N -> A N | N P | 'n'; A -> 'a'; P -> 'p'",
            AmbiguityKind.ATTACHMENT,
            snapshot('"p" goes with "n", or with "a n", as a child of `N`'),
        ),
        (
            "S -> X P | 'a' Y; X -> 'a' 'a'; Y -> 'a' P; P -> 'p' 'q'",
            AmbiguityKind.ATTACHMENT,
            snapshot('"p q" goes with "a a", or with "a", as a child of `S` or `Y`'),
        ),
        (
            "S -> O O 'x'; O -> 'y' |",
            AmbiguityKind.OPTIONALS,
            snapshot("in `S -> O O 'x'`, the same words can go to either `O`"),
        ),
        (
            "S -> A B; A -> 'a' A |; B -> 'a' | 'b' |",
            AmbiguityKind.OPTIONALS,
            snapshot("in `S -> A B`, the same words can go to either `A` or `B`"),
        ),
        (
            "S -> 'x' O; O -> L |; L -> L 'y' |",
            AmbiguityKind.OPTIONALS,
            snapshot("`O` can be empty in two ways"),
        ),
        (
            "S -> N 'x' | V 'x'; N -> 'fish'; V -> 'fish'",
            AmbiguityKind.PRETERMINALS,
            snapshot("`fish` can be `N` or `V`"),
        ),
        (
            "S -> A | C; A -> B; B -> W; C -> W; W -> 'w'",
            AmbiguityKind.PRETERMINALS,
            snapshot("`w` can be `B` or `C`"),
        ),
        (
            "S -> A | B; A -> 'x' 'y'; B -> 'x' 'y'",
            AmbiguityKind.LABELS,
            snapshot("`x y` can be `A` or `B`, with the same skeleton"),
        ),
        (
            "S -> T | 'x' | 'y' 'z'; T -> S",
            AmbiguityKind.CYCLE,
            snapshot("`S` derives itself through `S -> T`, any number of times"),
        ),
        (
            "S -> A 'b' 'c' | 'a' B; A -> 'a'; B -> 'b' 'c'",
            AmbiguityKind.ALTERNATIVES,
            snapshot("`S -> A 'b' 'c'` and `S -> 'a' B` both derive `a b c`"),
        ),
        (
            "S -> A B; A -> 'a' | 'a' 'x'; B -> 'b' | 'x' 'b'",
            AmbiguityKind.BOUNDARY,
            snapshot("`S -> A B` can divide `a x b` in two ways"),
        ),
    ],
)
def test_classification_names_single_cause(text, kind, explanation):
    [cause] = find_causes(text)
    assert cause.kind is kind
    assert cause.explanation == explanation


def test_cause_has_shortest_string_and_complete_sentence():
    [cause] = find_causes("S -> 'print' E 'now'; E -> E '+' E | 'x'")
    assert " ".join(cause.tokens) == "x + x + x"
    assert " ".join(cause.witness) == "print x + x + x now"


def test_witness_uses_different_terminals_of_one_class():
    grammar = parse_grammar("E -> E '+' E | D; D -> '1' | '2' | '3' | '4'")
    result = decide_ambiguity(grammar, UNLIMITED)
    assert " ".join(result.witness) == "1 + 2 + 3"
    assert_valid_witness(grammar, result)


def test_operator_rules_form_one_cause_of_each_kind():
    causes = find_causes("E -> E '+' E | E '*' E | '-' E | E '/' Undefined E | '(' E ')' | 'x'")
    assert [(cause.kind, cause.rule_indices) for cause in causes] == [
        (AmbiguityKind.PRECEDENCE, (0, 1, 2)),
        (AmbiguityKind.ASSOCIATIVITY, (0, 1)),
    ]
    assert [(cause.explanation, cause.key) for cause in causes] == snapshot(
        [
            (
                "the relative precedence of `E '+' E`, `E '*' E` and `'-' E` is not specified",
                "E -> '-' E | E '*' E | E '+' E",
            ),
            (
                "`E '+' E` and `E '*' E` can each group to the left or to the right",
                "associativity: E -> E '*' E | E '+' E",
            ),
        ]
    )


def test_operator_rules_do_not_hide_longer_cause():
    operators = " | ".join(f"E 'op{number}' E" for number in range(15))
    causes = find_causes(f"S -> 'if' E S | 'if' E S 'else' S | 'go' E; E -> 'x' | {operators}")
    assert [cause.kind for cause in causes] == [
        AmbiguityKind.PRECEDENCE,
        AmbiguityKind.ASSOCIATIVITY,
        AmbiguityKind.DANGLING_ELSE,
    ]
