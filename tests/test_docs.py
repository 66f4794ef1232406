"""The manual's examples print what it shows, its links resolve, and generated pages are current."""

import doctest
import json
import re
import shlex
import shutil
from pathlib import Path

import msgspec
import pytest

import skeleta
from docs.generate_reference import DIAGNOSTICS_DIRECTORY, build_diagnostic_pages, build_pages
from skeleta import limits
from skeleta.budget import DEFAULT_BUDGET_SECONDS
from skeleta.workspace.settings import Settings

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]
DOCTEST_FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def find_code_blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def parametrize_pages(language):
    pages = [page for page in PAGES if find_code_blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


@pytest.fixture(autouse=True)
def copy_samples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "grammars", tmp_path / "grammars")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")


@parametrize_pages("console")
def test_console_examples_print_documented_output(page, run_skeleta):
    """`$ cat FILE` creates the file that it shows. A command must exit with 0, unless it is
    followed by `$ echo $?`. Its output is standard output followed by standard error.
    """
    for block in find_code_blocks(page, "console"):
        examples = [example.partition("\n") for example in re.split(r"^\$ ", block, flags=re.M)[1:]]
        for index, (command, _, expected_output) in enumerate(examples):
            program, *arguments = shlex.split(command)
            if program == "cat" and Path(arguments[0]).exists():
                assert Path(arguments[0]).read_text("utf-8") == expected_output
            elif program == "cat":
                Path(arguments[0]).write_text(expected_output, "utf-8")
            elif command != "echo $?":
                assert program == "skeleta"
                result = run_skeleta(*arguments)
                output = result.stdout + result.stderr
                is_match = doctest.OutputChecker().check_output(
                    expected_output, output, DOCTEST_FLAGS
                )
                assert is_match, f"$ {command}\n{output}"
                next_command, _, status = (examples[index + 1 :] or [("", "", "")])[0]
                assert result.exit_code == (int(status) if next_command == "echo $?" else 0), (
                    command
                )


@parametrize_pages("pycon")
def test_python_examples_print_documented_output(page):
    text = "\n".join(find_code_blocks(page, "pycon"))
    examples = doctest.DocTestParser().get_doctest(
        text, {"skeleta": skeleta}, page.name, str(page), 0
    )
    assert doctest.DocTestRunner(optionflags=DOCTEST_FLAGS).run(examples).failed == 0


def list_anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return [re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_links_resolve():
    broken_links = []
    for page in PAGES:
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in list_anchors(target)):
                broken_links.append(f"{page.relative_to(ROOT)}: {path}#{anchor}")
    assert broken_links == []


def test_generated_pages_are_current():
    outdated_paths = [
        path for path, text in build_pages().items() if path.read_text("utf-8") != text
    ]
    assert outdated_paths == [], "run `make docs`"


def test_diagnostics_directory_has_no_obsolete_page():
    assert set(DIAGNOSTICS_DIRECTORY.iterdir()) == set(build_diagnostic_pages())


def test_limits_page_states_every_limit():
    page = (ROOT / "docs/reference/limits.md").read_text("utf-8")
    all_limits = [value for value in vars(limits).values() if isinstance(value, limits.Limit)]
    assert all_limits
    assert [limit for limit in all_limits if f"{limit.maximum:,} " not in page] == []


def test_extension_settings_agree_with_server_schema():
    manifest = json.loads((ROOT / "vscode-client/package.json").read_text("utf-8"))
    extension_properties = manifest["contributes"]["configuration"]["properties"]
    server_properties = msgspec.json.schema(Settings)["$defs"]["Settings"]["properties"]
    server_properties["budget"]["default"] = DEFAULT_BUDGET_SECONDS
    keywords = "type", "default", "minimum", "maximum", "exclusiveMinimum"
    for key, schema in server_properties.items():
        schema |= schema.get("anyOf", [{}])[0]
        expected = json.loads(msgspec.json.encode([schema.get(keyword) for keyword in keywords]))
        declared = extension_properties[f"skeleta.{key}"]
        assert [declared.get(keyword) for keyword in keywords] == expected, key
