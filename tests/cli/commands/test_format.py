from inline_snapshot import snapshot

from tests.conftest import CommandResult


def test_format_rewrites_directory_and_keeps_encoding(run_skeleta, write_file):
    path = write_file("a.cfg", "S->'é'\r\n", "utf-16")
    write_file("setup.cfg", "[tool]\nname  =  x\n")
    assert run_skeleta("format", "--check", ".") == (1, "a.cfg would be formatted\n", "")
    assert run_skeleta("format", ".") == (0, "", "Formatted a.cfg\n")
    assert path.read_bytes() == "S -> 'é'\r\n".encode("utf-16")
    assert run_skeleta("format", "--check", ".") == (0, "", "")


def test_format_prints_standard_input(run_skeleta):
    assert run_skeleta("format", "-", stdin="S->'a'") == (0, "S -> 'a'\n", "")


def test_format_skips_file_with_syntax_error(run_skeleta, write_file):
    invalid_path, valid_path = write_file("a.cfg", "S->'a"), write_file("b.cfg", "S->'a'")
    assert run_skeleta("format", invalid_path, valid_path) == snapshot(
        CommandResult(
            exit_code=2,
            stdout="",
            stderr="""\
skeleta: a.cfg:1:4: the quote of `'a` is never closed: write `'a'`
Formatted b.cfg
""",
        )
    )
    assert (invalid_path.read_text(), valid_path.read_text()) == ("S->'a", "S -> 'a'\n")
