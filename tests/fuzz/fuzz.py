"""Seeded, coverage-guided mutation fuzzing of the readers, for a bounded CPU time.

    python -m tests.fuzz.fuzz TARGET [SECONDS] [SEED]

It prints one minimized input for each distinct failure. Add that input to `test_regressions.py`.
"""

import re
import signal
import sys
import time
import traceback
from pathlib import Path
from random import Random

import skeleta
from tests.fuzz.targets import TARGETS

MAX_INPUT_LENGTH = 600
INPUT_TIMEOUT_SECONDS = 5
SPECIAL_TEXTS = [
    *["\n", "\r\n", "\r", "\t", "\f", "\0", "\u00a0", "\u2028", "\ufeff", "é", "😀", "²", "٣"],
    *["\\", "\\\n", "0", "-1", "99999999999999999999"],
]
TOKEN = re.compile(r"\w+|\s+|.", re.DOTALL)


class BranchCoverage:
    """Counts the distinct branches of the package that have run. Each reports only once."""

    def __init__(self):
        self.branch_count = 0
        self._package_directory = str(Path(skeleta.__file__).parent)
        monitoring, events = sys.monitoring, sys.monitoring.events
        monitoring.use_tool_id(monitoring.COVERAGE_ID, "fuzz")
        for event in (events.BRANCH_LEFT, events.BRANCH_RIGHT):
            monitoring.register_callback(monitoring.COVERAGE_ID, event, self._record_branch)
        monitoring.set_events(monitoring.COVERAGE_ID, events.BRANCH_LEFT | events.BRANCH_RIGHT)

    def stop_monitoring(self):
        sys.monitoring.free_tool_id(sys.monitoring.COVERAGE_ID)

    def _record_branch(self, code, _source_offset, _target_offset):
        self.branch_count += code.co_filename.startswith(self._package_directory)
        return sys.monitoring.DISABLE


class InputTimeout(BaseException):
    """One input took `INPUT_TIMEOUT_SECONDS` of CPU time."""


def raise_timeout(*_):
    raise InputTimeout


def find_failure(check, text):
    """Return the type and the location of the exception that `check(text)` raises, or None."""
    signal.setitimer(signal.ITIMER_VIRTUAL, INPUT_TIMEOUT_SECONDS)
    try:
        check(text)
    except InputTimeout:
        return "timeout"
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        return f"{type(error).__name__} at {frame.filename}:{frame.lineno}"
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return None


def mutate_text(text, corpus, fragments, random):
    """Replace a few runs of characters, tokens or lines by fragments or by parts of `corpus`."""
    for _ in range(random.choice([1, 1, 2, 4])):
        split_text = random.choice([list, TOKEN.findall, TOKEN.findall, split_after_line_ends])
        parts, donor_parts = split_text(text), split_text(random.choice([text, *corpus]))
        start, donor_start = random.randint(0, len(parts)), random.randint(0, len(donor_parts))
        parts[start : start + random.choice([0, 0, 1, 1, 2, 5])] = random.choice(
            [
                [],
                [random.choice(SPECIAL_TEXTS)],
                [random.choice(fragments)],
                [random.choice(fragments), " "],
                donor_parts[donor_start : donor_start + random.randint(1, 4)],
            ]
        )
        text = "".join(parts)
    return text[:MAX_INPUT_LENGTH]


def split_after_line_ends(text):
    return text.splitlines(keepends=True)


def minimize_input(check, text, failure):
    """Delete ever smaller substrings of `text`, as long as `check` fails in the same way."""
    size = len(text) // 2 if failure != "timeout" else 0
    while size:
        for start in reversed(range(0, len(text), size)):
            shorter_text = text[:start] + text[start + size :]
            if find_failure(check, shorter_text) == failure:
                text = shorter_text
        size //= 2
    return text


def main(name="grammars", seconds="60", seed="0"):
    check, seeds, fragments = TARGETS[name]
    random, corpus, failures = Random(int(seed)), list(seeds), set()
    signal.signal(signal.SIGVTALRM, raise_timeout)
    coverage = BranchCoverage()
    execution_count = 0
    while time.process_time() < float(seconds):
        # Most mutants have a syntax error, so the valid seeds are chosen more often.
        parent = random.choice(random.choice([seeds, corpus]))
        text = mutate_text(parent, corpus, fragments, random)
        previous_count = coverage.branch_count
        failure = find_failure(check, text)
        execution_count += 1
        if not failure and coverage.branch_count > previous_count:
            corpus.append(text)
        elif failure and failure not in failures:
            failures.add(failure)
            print(f"{failure}\n    {minimize_input(check, text, failure)!r}", flush=True)
    coverage.stop_monitoring()
    print(
        f"{name}: {execution_count} executions, {coverage.branch_count} branches, "
        f"{len(failures)} failures"
    )
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
