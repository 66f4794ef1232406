"""The package installs outside the checkout and runs its main commands.

These tests download the dependencies, so they run only for the routes that `SKELETA_INSTALL_ROUTES`
lists: `wheel`, `git` or both.
"""

import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parent.parent


@pytest.mark.slow
@pytest.mark.parametrize("route", os.environ.get("SKELETA_INSTALL_ROUTES", "").split())
def test_installed_package_runs_commands(route, tmp_path, samples):
    def run_process(*command):
        return subprocess.check_output(command, cwd=tmp_path, text=True)

    run_process(sys.executable, "-m", "venv", "--without-pip", "env")
    python = tmp_path / "env/bin/python"
    source = f"git+{ROOT.as_uri()}"
    if route == "wheel":
        run_process(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", ROOT)
        [source] = tmp_path.glob("*.whl")
    pip_command = sys.executable, "-m", "pip", "--python", python
    run_process(*pip_command, "install", "--quiet", "--no-compile", source)

    def run_command(*arguments):
        return json.loads(run_process(python.with_name("skeleta"), *arguments, "--format", "json"))

    assert run_command("minimize", samples / "orders.cfg")["minimal"]
    assert run_command("ambiguity", samples / "json.cfg")["verdict"] == "unambiguous"
    assert run_command("parse", samples / "english.cfg", "she sleeps" + " in a barn" * 60)["trees"]
    script = (
        "from skeleta import lint; print(lint.get_documentation_path('cycle').read_text('utf-8'))"
    )
    expected_page = (ROOT / "docs/reference/diagnostics/cycle.md").read_text("utf-8")
    assert run_process(python, "-X", "utf8", "-c", script) == expected_page + "\n"


@pytest.mark.parametrize(
    ("platform", "machine", "is_required"),
    [
        ("linux", "x86_64", True),
        ("linux", "aarch64", True),
        ("darwin", "arm64", True),
        ("win32", "AMD64", True),
        ("darwin", "x86_64", False),
        ("win32", "ARM64", False),
        ("win32", "x86", False),
        ("linux", "x86", False),
        ("linux", "armv7l", False),
        ("freebsd14", "amd64", False),
    ],
)
def test_numba_is_required_only_where_it_has_wheel(platform, machine, is_required):
    dependencies = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    [numba] = (Requirement(line) for line in dependencies if line.startswith("numba"))
    environment = {"sys_platform": platform, "platform_machine": machine}
    assert numba.marker.evaluate(environment) == is_required
