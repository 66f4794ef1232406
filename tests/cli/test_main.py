"""Behavior that all commands share: usage errors, invalid input, exit codes and streams."""

import subprocess
import sys
from importlib.metadata import version

import pytest
from inline_snapshot import snapshot

from skeleta.cli.commands import COMMAND_SUMMARIES

SINGLE_GRAMMAR_COMMANDS = ["info", "minimize", "learn", "ambiguity", "generate", "convert"]


@pytest.mark.parametrize("command", COMMAND_SUMMARIES)
def test_help_prints_usage(run_skeleta, command):
    result = run_skeleta(command, "--help")
    assert (result.exit_code, result.stdout.split()[:3]) == (0, ["usage:", "skeleta", command])


def test_version_prints_package_version(run_skeleta):
    assert run_skeleta("--version") == (0, f"skeleta {version('skeleta')}\n", "")


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["info"],
        ["no-such-command"],
        ["info", "-", "--form", "json"],
        ["ambiguity", "-", "--budget", "-1"],
        ["ambiguity", "-", "--budget", "nan"],
        ["generate", "-", "-n", "0"],
    ],
)
def test_usage_error_exits_with_2(run_skeleta, arguments):
    assert run_skeleta(*arguments, stdin="S -> 'a'").exit_code == 2


def test_options_can_precede_and_separate_positional_arguments(run_skeleta):
    result = run_skeleta("parse", "--top=0", "-", "--start", "S", "- a", stdin="S -> '-' 'a'")
    assert result == (0, "1 tree\n", "")


@pytest.mark.parametrize("command", SINGLE_GRAMMAR_COMMANDS)
def test_invalid_input_gets_one_error(run_skeleta, command):
    inputs = [b"", bytes(range(256)) * 4, b"S -> 'a'\nA -> 'open\n", b"[metadata]\nname = owls\n"]
    results = [run_skeleta(command, "-", stdin=data) for data in inputs]
    assert {(result.exit_code, result.stdout) for result in results} == {(2, "")}
    assert [result.stderr for result in results] == snapshot(
        [
            "skeleta: <stdin> has no rules\n",
            "skeleta: <stdin> is a binary file, not text\n",
            "skeleta: <stdin>:2:6: the quote of `'open` is never closed: write `'open'`\n",
            "skeleta: <stdin>:1:1: this file is not a grammar: a grammar has rules such as `S -> NP VP`\n",
        ]
    )


def test_missing_file_gets_one_error(run_skeleta):
    expected_error = "skeleta: cannot read no-such.cfg: No such file or directory\n"
    assert run_skeleta("info", "no-such.cfg") == (2, "", expected_error)


@pytest.mark.parametrize(
    "arguments",
    [
        ["check", "-"],
        ["check", "-", "--format", "github"],
        ["info", "missing\x1b[2J.cfg"],
        ["parse", "-", "\x1b[2J", "--start", "\x1b[2J"],
        ["parse", "-", "\x1b[31m", "--format", "brackets"],
        ["ambiguity", "-"],
    ],
)
def test_control_characters_are_escaped_in_messages(run_skeleta, arguments):
    result = run_skeleta(*arguments, stdin="S -> S S | '\x1b[2J' | '\x1b[2J'")
    output = result.stdout + result.stderr
    assert ("\x1b" in output, "\\x1b" in output) == (False, True)


def test_output_is_utf_8_and_closed_pipe_exits_silently():
    command = [sys.executable, "-m", "skeleta", "generate", "-", "-n", "100000"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, env={"PYTHONIOENCODING": "ascii"}, **pipes) as process:
        process.stdin.write("S -> 'ŝ' S | 'b' S | 'é'\n".encode())
        process.stdin.close()
        assert process.stdout.readline().decode() == "é\n"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
@pytest.mark.parametrize("descriptor", [0, 1, 2])
def test_closed_standard_stream_acts_as_null_device(tmp_path, descriptor):
    (tmp_path / "grammar.cfg").write_text("S -> A\n")
    command = [sys.executable, "-m", "skeleta", "check", "grammar.cfg", "-"]
    closed, redirected = (
        subprocess.run(
            ["sh", "-c", f'exec "$@" {descriptor}{redirection}', "sh", *command],
            cwd=tmp_path,
            input=b"",
            capture_output=True,
            check=False,
        )
        for redirection in (">&-", "<>/dev/null")
    )
    assert (closed.returncode, closed.stdout, closed.stderr) == (
        redirected.returncode,
        redirected.stdout,
        redirected.stderr,
    )
    assert (b"grammar.cfg:1" in closed.stdout) == (descriptor != 1)
