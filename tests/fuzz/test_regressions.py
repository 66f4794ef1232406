"""Inputs with which the fuzzer violated an invariant, and the fuzzer's seed inputs."""

import pytest

from tests.fuzz.targets import TARGETS

REGRESSION_INPUTS = [
    "\ufeff",
    "#->",
    "%start=>t S",
    "S #\n:=",
    "S -> 'a' /",
    "S->'\\\nn''",
    "S->'\\\n--'",
    "S->1'b'",
    "V->''//c",
    "S->;\u200b",
    "S->0[5]\n->''1",
    "S ->1|''",
    "L ->''λ",
    "1 S\n5 P\nS->",
]
TARGET_INPUTS = [
    *[("grammars", text) for text in REGRESSION_INPUTS],
    ("bison", "%token''%?{\r\n%%"),
    ("features", "\u2028S ->N[N=n]V[N=n]''\nV[N=p]->"),
    ("gbnf", 'root::=b?root[]{2}|""\nb::="b"|'),
    ("gbnf", 'root::=[]{2}\nb::="\r"'),
    ("operators", "S -> A* 'b'\nA -> 'a' \\"),
    ("lark", "\n\x0c//"),
    ("operators", "S -> (',') ''//"),
    ("trees", "\n(S)N)"),
    ("operators", "N->P*\n*->"),
    ("operators", "S  :=''\n ->"),
]


@pytest.mark.parametrize(("target_name", "text"), TARGET_INPUTS)
def test_regression_input_satisfies_invariants(target_name, text):
    TARGETS[target_name].check(text)


@pytest.mark.parametrize("target", TARGETS.values(), ids=TARGETS)
def test_seed_inputs_satisfy_invariants(target):
    for seed in target.seeds:
        target.check(seed)
