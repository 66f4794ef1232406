"""Running each command and its main modes on one grammar, as processes."""

import tempfile
from collections.abc import Collection
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from benchmarks.processes import SKELETA_COMMAND, ProcessResult, run_process
from benchmarks.synthetic import generate_grammar_text, iter_sampled_trees
from skeleta.grammar import Tree
from skeleta.syntax import read, write
from skeleta.training.relative_frequency import estimate_weights

_TREE_COUNT = 100

ARGUMENTS_BY_TASK = {
    "info": "info a.cfg",
    "format": "format a.cfg --check",
    "diagram": "diagram a.cfg",
    "convert": "convert a.cfg",
    "convert --to lark": "convert a.cfg --to lark",
    "convert --to gbnf": "convert a.cfg --to gbnf",
    "check": "check a.cfg",
    "minimize": "minimize a.cfg",
    "minimize --only": "minimize a.cfg --only 1",
    "learn": "learn a.cfg",
    "learn --examples": "learn --examples trees.txt --labels yes",
    "ambiguity": "ambiguity a.cfg",
    "conflicts": "conflicts a.cfg",
    "compare": "compare a.cfg edited.cfg",
    "generate": "generate a.cfg",
    "generate --cover": "generate a.cfg --cover",
    "parse": "parse a.cfg --sentences sentence.txt",
    "parse --surprisal": "parse a.pcfg --sentences sentence.txt --surprisal",
    "coverage": "coverage a.cfg --sentences sentences.txt",
    "test": "test a.cfg --sentences sentences.txt",
    "evaluate": "evaluate a.cfg --trees trees.txt",
    "train": "train a.cfg --sentences sentence.txt",
}
_TASKS_WITHOUT_BUDGET = ("info", "format", "diagram")


class Workload(NamedTuple):
    """A grammar file, and trees whose yields are its sentences."""

    name: str
    data: bytes
    trees: list[Tree]

    @property
    def sentences(self) -> list[str]:
        return [" ".join(tree.words()) for tree in self.trees]

    @property
    def edited_data(self) -> bytes:
        """The file with one more rule for its last nonterminal."""
        last_lhs = self.data.rstrip().rpartition(b"\n")[2].partition(b" ")[0]
        return self.data + last_lhs + b" -> 'new'\n"

    @property
    def weighted_data(self) -> bytes:
        """The grammar with uniform probabilities, or the unchanged file if it is not valid."""
        document = read(self.data.decode("latin-1"))
        return (
            self.data if document.errors else write(estimate_weights(document.grammar, {})).encode()
        )


def generate_workload(rule_count: int) -> Workload:
    """Return a seeded random grammar of about `rule_count` rules, with samples of its trees."""
    text = generate_grammar_text(rule_count)
    trees = list(islice(iter_sampled_trees(read(text).grammar), _TREE_COUNT))
    return Workload(f"{rule_count:,} rules", text.encode(), trees)


def run_commands(
    workload: Workload,
    tasks: Collection[str] = ARGUMENTS_BY_TASK,
    *,
    budget_seconds: float | None = None,
    memory_limit_bytes: int = 0,
) -> dict[str, ProcessResult]:
    """Return the result of each of `tasks`. Without `budget_seconds`, each has its default."""
    contents = {
        "a.cfg": workload.data,
        "a.pcfg": workload.weighted_data,
        "edited.cfg": workload.edited_data,
        "sentence.txt": workload.sentences[0].encode(),
        "sentences.txt": "\n".join(workload.sentences).encode(),
        "trees.txt": "\n".join(map(str, workload.trees)).encode(),
    }
    results = {}
    with tempfile.TemporaryDirectory() as directory:
        for name, data in contents.items():
            Path(directory, name).write_bytes(data)
        for task in tasks:
            command = [*SKELETA_COMMAND, *ARGUMENTS_BY_TASK[task].split()]
            if budget_seconds is not None and task not in _TASKS_WITHOUT_BUDGET:
                command += ["--budget", str(budget_seconds)]
            results[task] = run_process(
                command, directory=directory, memory_limit_bytes=memory_limit_bytes
            )
    return results
