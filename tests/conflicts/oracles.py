"""Seeded random Bison grammars, and what Bison itself makes of them."""

import shutil
import subprocess
from random import Random
from typing import NamedTuple
from xml.etree import ElementTree

import pytest

from skeleta.syntax import SourceInfo, read_source_file

requires_bison = pytest.mark.skipif(not shutil.which("bison"), reason="Bison is not installed")

TOKENS = "abcd"


def read_bison(text):
    return read_source_file(text, SourceInfo(notation="bison")).get_document()


def generate_bison_text(seed):
    """Return a small grammar with precedence, `%prec`, mid-rule actions and equal rules."""
    random = Random(seed)
    names = ["s", "t", "u"][: random.randint(1, 3)]
    tokens = [f"'{token}'" for token in TOKENS]
    lines = []
    for token in random.sample([*tokens, "P"], random.choice([0, 2, 3, 5])):
        if lines and random.random() < 0.25:
            lines[-1] += f" {token}"
        else:
            lines.append(f"%{random.choice(['left', 'right', 'nonassoc', 'precedence'])} {token}")
    lines += ["%token P", "%%"]
    for name in names:
        alternatives = [random.choice(tokens)]
        for _ in range(random.randint(1, 3)):
            items = random.choices(
                [*names, *names, *tokens], k=random.choice([0, 1, 2, 2, 3, 3, 4])
            )
            if items and random.random() < 0.1:
                items.insert(random.randrange(len(items)), "{}")
            if random.random() < 0.15:
                items.append(f"%prec {random.choice([*tokens, 'P'])}")
            if random.random() < 0.3:
                items.append(f"{{ f({random.randrange(2)}); }}")
            alternatives.append(" ".join(items))
        random.shuffle(alternatives)
        lines.append(f"{name}: {' | '.join(alternatives)};")
    return "\n".join(lines) + "\n"


class BisonRun(NamedTuple):
    exit_code: int
    stderr: str
    report: str

    @property
    def counts(self):
        """The numbers of states, of shift/reduce and of reduce/reduce conflicts."""
        counts = {"shift/reduce": 0, "reduce/reduce": 0}
        for line in self.stderr.splitlines():
            words = line.split()
            if line.endswith(("[-Wconflicts-sr]", "[-Wconflicts-rr]")):
                counts[words[3]] = int(words[2])
        return len(self.parse_report().findall("automaton/state")), *counts.values()

    def parse_report(self):
        return ElementTree.fromstring(self.report)


def run_bison(text, directory):
    """Generate the parser and the XML report of `text` in `directory`."""
    (directory / "g.y").write_text(text, newline="")
    report_path = directory / "g.xml"
    report_path.unlink(missing_ok=True)
    process = subprocess.run(
        [shutil.which("bison"), "--xml=g.xml", "g.y"],
        cwd=directory,
        capture_output=True,
        text=True,
        env={"LC_ALL": "C"},
        check=False,
    )
    report = report_path.read_text() if report_path.exists() else ""
    return BisonRun(process.returncode, process.stderr, report)


def run_bison_tables(report, words, max_steps=200):
    """Return the reductions of Bison's deterministic parser as `(lhs, length)`, or None."""
    rules = {
        rule.get("number"): (rule.findtext("lhs"), len(rule.findall("rhs/symbol")))
        for rule in report.findall("grammar/rules/rule")
    }
    states = {state.get("number"): state for state in report.findall("automaton/state")}
    stack, reductions = ["0"], []
    tokens = [*(f"'{word}'" for word in words), "$end"]
    for _ in range(max_steps):
        actions = states[stack[-1]].find("actions")
        if not tokens:
            return reductions
        if any(error.get("symbol") == tokens[0] for error in actions.iter("error")):
            return None
        transitions = {item.get("symbol"): item.get("state") for item in actions.iter("transition")}
        if tokens[0] in transitions:
            stack.append(transitions[tokens.pop(0)])
            continue
        enabled = {
            item.get("symbol"): item.get("rule")
            for item in actions.iter("reduction")
            if item.get("enabled") == "true"
        }
        if (rule := enabled.get(tokens[0], enabled.get("$default"))) is None:
            return None
        lhs, length = rules[rule]
        reductions.append((lhs, length))
        del stack[len(stack) - length :]
        goto = states[stack[-1]].iter("transition")
        stack.append(next(item.get("state") for item in goto if item.get("symbol") == lhs))
    return None
