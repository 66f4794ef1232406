import nltk
import pytest
from inline_snapshot import snapshot

from skeleta.syntax import read
from tests.conftest import CommandResult


def test_convert_reports_renamed_symbols_and_rounded_weights(run_skeleta):
    result = run_skeleta("convert", "-", stdin="E' → a E' (1/3) | ε (2/3)  # c")
    assert result == snapshot(
        CommandResult(
            exit_code=0,
            stdout="""\
# c
E_prime -> 'a' E_prime [0.33333333333333333] | [0.66666666666666667]
""",
            stderr="""\
<stdin>: wrote `E'` as `E_prime`, so that NLTK reads the names
<stdin>: rounded 2 weights to 17 significant digits
<stdin>: unquoted symbols without rules are read as terminals: `a`
""",
        )
    )
    assert len(nltk.PCFG.fromstring(result.stdout).productions()) == 2


def test_convert_scales_weights_that_nltk_rejects(run_skeleta):
    text = "S -> 'a' [3] | 'b' [1]\n"
    assert run_skeleta("convert", "-", stdin=text) == snapshot(
        CommandResult(
            exit_code=0,
            stdout="S -> 'a' [0.75] | 'b' [0.25]\n",
            stderr="<stdin>: scaled the weights of `S` to sum to 1, as NLTK requires. This changes probabilities: `--keep-weights` retains the weights as written\n",
        )
    )
    result = run_skeleta("convert", "--keep-weights", "-", stdin=text)
    assert read(result.stdout).grammar == read(text).grammar
    assert result.stderr == snapshot(
        "<stdin>: NLTK will refuse the weights of `S` until they sum to 1\n"
    )


def test_convert_keeps_incomplete_weights_as_comments(run_skeleta):
    assert run_skeleta("convert", "-", stdin="S -> 'a' [0.8] | 'b'") == snapshot(
        CommandResult(
            exit_code=0,
            stdout="""\
# weight of S -> 'a': [0.8]
S -> 'a' | 'b'
""",
            stderr="<stdin>: moved the weights into comments, because some rules have none\n",
        )
    )


def test_convert_cnf_gives_chomsky_normal_form(run_skeleta):
    result = run_skeleta("convert", "--cnf", "-", stdin="S -> '(' S ')' | 'x'\nU -> 'u'")
    assert nltk.CFG.fromstring(result.stdout).is_chomsky_normal_form()
    assert result.stderr == snapshot("""\
<stdin>: wrote `T_(` as `T__open`, `T_)` as `T__close` and `S_T_)` as `S_T__close`, so that NLTK reads the names
<stdin>: omitted 1 rule that no sentence uses
""")


def test_convert_rejects_syntax_error(run_skeleta):
    assert run_skeleta("convert", "-", stdin="S -> 'a'\nT 'b'")[:2] == (2, "")


def test_convert_never_quotes_suspicious_terminal(run_skeleta):
    text = "S -> Det Nuon | Det Noun\nDet -> a\nNoun -> b\n"
    converted_text = run_skeleta("convert", "-", stdin=text).stdout
    assert converted_text == "S -> Det Nuon | Det Noun\nDet -> 'a'\nNoun -> 'b'\n"
    assert run_skeleta("convert", "-", "--cnf", stdin=text)[:2] == (2, "")


@pytest.mark.parametrize(
    "options", [["--to", "lark"], ["--to", "gbnf"], ["--remove-left-recursion"]]
)
@pytest.mark.parametrize(
    ("text", "expected_exit_code", "expected_note"),
    [
        (
            "S -> Vreb | Verb it\nVerb -> go\n",
            2,
            "line 1: `Vreb` has no rules, so it is read as a terminal. Did you mean `Verb`?",
        ),
        (
            "S -> 'a' # 0.1\nS -> 'b' # 0.9\n",
            2,
            "line 1: Comments are ignored, so the grammar does not have the weights `0.1` and "
            "`0.9`: write a weight in square brackets, as in `[0.1]`",
        ),
        ("1) S -> N\n2) N -> 'owls'\n", 0, "`1)` is read as a rule number, not as a weight"),
        ("S -> a S | eps\n", 0, "`eps` is read as the empty alternative"),
    ],
)
def test_convert_to_other_form_states_or_rejects_guess(
    run_skeleta, options, text, expected_exit_code, expected_note
):
    result = run_skeleta("convert", "-", *options, stdin=text)
    assert (result.exit_code, result.stderr.splitlines()[0]) == (
        expected_exit_code,
        f"<stdin>: {expected_note}",
    )
