import os
from pathlib import Path

import pytest

GRAMMAR = "S -> A | B\nA -> 'żółw'\nB -> 'żółw'\n"


@pytest.fixture(autouse=True)
def write_inputs(write_file, use_temporary_working_directory):
    write_file("g.cfg", GRAMMAR)
    write_file("trees.txt", "(S (A żółw))")


@pytest.mark.parametrize(
    "arguments",
    [
        ["ambiguity", "g.cfg"],
        ["compare", "g.cfg", "g.cfg"],
        ["convert", "g.cfg"],
        ["generate", "g.cfg"],
        ["learn", "g.cfg"],
        ["minimize", "g.cfg"],
        ["minimize", "g.cfg", "--diff"],
        ["parse", "g.cfg", "żółw", "--format", "svg"],
        ["train", "--trees", "trees.txt"],
    ],
    ids=" ".join,
)
def test_output_file_receives_standard_output(run_skeleta, arguments):
    expected = run_skeleta(*arguments)
    assert expected.stdout
    assert run_skeleta(*arguments, "--output", "result") == expected._replace(stdout="")
    assert Path("result").read_bytes() == expected.stdout_bytes
    assert run_skeleta(*arguments, "--output", "-") == expected


def test_output_file_has_default_mode_and_may_be_the_input(run_skeleta):
    run_skeleta("convert", "g.cfg", "--output", "new.cfg")
    assert Path("new.cfg").stat().st_mode == Path("g.cfg").stat().st_mode
    expected = run_skeleta("minimize", "g.cfg").stdout_bytes
    run_skeleta("minimize", "g.cfg", "--output", "g.cfg")
    assert Path("g.cfg").read_bytes() == expected


@pytest.mark.parametrize(
    ("arguments", "exit_code"),
    [(["convert", "missing.cfg"], 2), (["parse", "g.cfg", "owl", "--format", "brackets"], 1)],
)
def test_output_file_is_unchanged_without_result(run_skeleta, write_file, arguments, exit_code):
    path = write_file("result", "earlier")
    assert run_skeleta(*arguments, "--output", path).exit_code == exit_code
    assert path.read_text() == "earlier"


def test_output_file_may_be_a_pipe(run_skeleta):
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as stream:
        run_skeleta("generate", "g.cfg", "--output", "pipe")
        assert stream.read() == "żółw\n".encode()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--output", "."], "cannot write .: it is a directory"),
        (["--output", "a/b"], "cannot write a/b: the directory a does not exist"),
        (
            ["--output", "b", "--write"],
            "`--write` changes the input file: omit either it or `--output`",
        ),
    ],
)
def test_output_option_is_validated_before_the_command_runs(run_skeleta, options, message):
    assert run_skeleta("minimize", "g.cfg", *options) == (2, "", f"skeleta: {message}\n")


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        (["parse", "g.cfg", "żółw"], "g.cfg"),
        (["minimize", "g.cfg", "--diff"], "g.cfg"),
        (["minimize", "g.cfg", "--format", "json"], "g.cfg"),
        (["compare", "-", "g.cfg"], "g.cfg"),
        (["test", "g.cfg", "--sentences", "trees.txt"], "g.cfg"),
        (["test", "g.cfg", "--sentences", "trees.txt"], "trees.txt"),
        (["train", "--trees", "trees.txt"], "trees.txt"),
        (["learn", "--examples", "trees.txt"], "trees.txt"),
    ],
)
def test_output_option_does_not_overwrite_input(run_skeleta, arguments, name):
    content = Path(name).read_bytes()
    message = f"skeleta: `--output` would overwrite the input file {name}\n"
    assert run_skeleta(*arguments, "--output", f"./{name}") == (2, "", message)
    assert Path(name).read_bytes() == content
