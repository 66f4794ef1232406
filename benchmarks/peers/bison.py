"""Bison as an ambiguity checker.

Bison builds an IELR(1) table and searches for counterexamples. No conflict is a proof, a unifying
counterexample is a witness, and every other outcome is undecided.
"""

import os
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Timer
from time import perf_counter

from skeleta.ambiguity import AmbiguityVerdict
from skeleta.grammar import Grammar

_COMMAND = ("bison", "-Dlr.type=ielr", "-Wcounterexamples", "-fsyntax-only", "grammar.y")


def is_installed() -> bool:
    """Return whether `bison` is on the path."""
    return shutil.which("bison") is not None


def decide_ambiguity(grammar: Grammar, timeout_seconds: float) -> tuple[AmbiguityVerdict, float]:
    """Return Bison's verdict on `grammar`, and the wall time of its process."""
    with TemporaryDirectory() as directory:
        Path(directory, "grammar.y").write_text(_format_yacc_grammar(grammar))
        environment = os.environ | {"LC_ALL": "C"}
        start_time = perf_counter()
        with subprocess.Popen(
            _COMMAND, cwd=directory, stderr=subprocess.PIPE, text=True, env=environment
        ) as process:
            timer = Timer(timeout_seconds, process.kill)
            timer.start()
            verdict = _read_verdict(process)
            timer.cancel()
            process.kill()
        return verdict, perf_counter() - start_time


def _read_verdict(process: subprocess.Popen[str]) -> AmbiguityVerdict:
    has_conflict = False
    for line in process.stderr or ():
        if line.lstrip().startswith("Example:"):
            return AmbiguityVerdict.AMBIGUOUS
        has_conflict |= "conflict" in line
    if process.wait() or has_conflict:
        return AmbiguityVerdict.UNDECIDED
    return AmbiguityVerdict.UNAMBIGUOUS


def _format_yacc_grammar(grammar: Grammar) -> str:
    nonterminals = grammar.nonterminals + grammar.undefined_nonterminals
    names = {name: f"n{index}" for index, name in enumerate(nonterminals)}
    names |= {terminal: f"t{index}" for index, terminal in enumerate(grammar.terminals)}
    lines = [f"%token {names[terminal]}" for terminal in grammar.terminals]
    lines += [f"%nterm {names[name]}" for name in grammar.undefined_nonterminals]
    lines += [f"%start {names[grammar.start]}", "%%"]
    for rule_index in grammar.distinct_rule_weights:
        rule = grammar.rules[rule_index]
        rhs = " ".join(names[symbol] for symbol in rule.rhs) or "%empty"
        lines.append(f"{names[rule.lhs]}: {rhs};")
    return "\n".join(lines) + "\n"
