"""Running Marpa, genlm-grammar, NLTK and Lark on a grammar and its sentences."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from benchmarks.processes import ProcessResult, run_process
from skeleta.grammar import Grammar, Terminal
from skeleta.grammar.analysis.reachability import find_useful_rules

_PEER_PYTHON = os.environ.get("SKELETA_PEER_PYTHON", sys.executable)
_PEER_MODULES = {"genlm-grammar": "genlm", "NLTK": "nltk", "Lark": "lark"}


def is_installed(peer: str) -> bool:
    """Return whether the library of `peer` can be imported."""
    if peer == "Marpa":
        command = ["perl", "-MMarpa::R2", "-e1"]
    else:
        command = [_PEER_PYTHON, "-c", f"import {_PEER_MODULES[peer]}"]
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def run_parser(
    peer: str, grammar: Grammar, sentences: Sequence[Sequence[str]], query: str
) -> ProcessResult:
    """Run `peer` on `sentences`. `python_peer.py` describes its input and output.

    The peer gets `grammar` without duplicate and useless rules, and with integers for symbols.
    """
    weights = grammar.distinct_rule_weights
    rule_indices = [
        index for index in find_useful_rules(grammar, [grammar.start]) if index in weights
    ]
    trimmed = Grammar(grammar.start, tuple(grammar.rules[index] for index in rule_indices))
    ids = {symbol: index for index, symbol in enumerate(trimmed.terminals + trimmed.nonterminals)}
    job = {
        "query": query,
        "symbol_count": len(ids),
        "terminal_count": len(trimmed.terminals),
        "start": ids[grammar.start],
        "rules": [
            (ids[rule.lhs], [ids[symbol] for symbol in rule.rhs], float(weights[index] or 1))
            for index, rule in zip(rule_indices, trimmed.rules, strict=True)
        ],
        "sentences": [[ids[Terminal(word)] for word in words] for words in sentences],
    }
    if peer == "Marpa":
        command = ["perl", Path(__file__).with_name("marpa.pl")]
    else:
        command = [_PEER_PYTHON, Path(__file__).with_name("python_peer.py"), _PEER_MODULES[peer]]
    return run_process(command, stdin=json.dumps(job)).require_exit_code(0)
