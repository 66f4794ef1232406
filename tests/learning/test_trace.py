from inline_snapshot import snapshot

from skeleta.learning import LearningAlgorithm, learn_grammar
from skeleta.learning.trace import format_round
from tests.automata.families import build_grammar


def trace_la(*grammar_lines):
    lines = []
    learn_grammar(
        build_grammar(*grammar_lines),
        LearningAlgorithm.TABLE,
        on_round=lambda learning_round: lines.extend(format_round(learning_round)),
    )
    return lines


def test_format_round_prints_repairs_table_and_reply():
    assert trace_la("S -> A", "A -> a") == snapshot(
        [
            "Round 1",
            "Not closed: add (σ (σ a)) to S.",
            "E: e1 = $",
            "     e1",
            "S     0  (σ a)",
            "      1  (σ (σ a))",
            "X(S)  0  (σ (σ (σ a)))",
            "Closed and consistent. Conjecture with 2 live states: no, counterexample (σ (σ (σ (σ a)))).",
            "",
            "Round 2",
            "Not consistent: add (σ $) to E.",
            "E: e1 = $, e2 = (σ $)",
            "     e1 e2",
            "S     0  1  (σ a)",
            "      1  0  (σ (σ a))",
            "      0  0  (σ (σ (σ a)))",
            "      0  0  (σ (σ (σ (σ a))))",
            "X(S)  0  0  (σ (σ (σ (σ (σ a)))))",
            "Closed and consistent. Conjecture with 2 live states: yes.",
            "",
        ]
    )


def test_format_round_counts_the_zero_rows_of_a_large_table():
    assert trace_la("S -> a b") == snapshot(
        [
            "Round 1",
            "E: e1 = $",
            "     e1",
            "S     0  (σ a a)",
            "      1  (σ a b)",
            "      0  (σ b a)",
            "      0  (σ b b)",
            "X(S) and 32 rows of zeros",
            "Closed and consistent. Conjecture with 1 live state: yes.",
            "",
        ]
    )
