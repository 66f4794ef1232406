import io
import json
import os
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from skeleta.cli import run_command_line

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("SKELETA_EXAMPLES", "100")),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
os.environ["SKELETA_NO_CACHE"] = "1"  # Also for subprocesses: no test may see another's results.


@pytest.fixture(scope="session")
def corpus():
    """The directory of real grammars. A test that requests it is skipped if it is missing."""
    directory = os.environ.get("SKELETA_CORPUS")
    if not directory or not Path(directory).is_dir():
        pytest.skip("SKELETA_CORPUS is not a directory")
    return Path(directory).resolve()


@pytest.fixture(scope="session")
def samples():
    """The directory of the sample grammars."""
    return Path(__file__).parent.parent / "grammars"


class CommandResult(NamedTuple):
    exit_code: int
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout)

    @property
    def stdout_bytes(self):
        return self.stdout.encode(errors="surrogateescape")


@pytest.fixture
def run_skeleta(capsysbinary, monkeypatch):
    """Run a command line in this process: `run_skeleta("info", "-", stdin="S -> 'a'")`."""

    def run_arguments(*arguments, stdin=""):
        data = stdin if isinstance(stdin, bytes) else stdin.encode()
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data), encoding="utf-8"))
        exit_code = run_command_line([str(argument) for argument in arguments])
        streams = (stream.decode(errors="surrogateescape") for stream in capsysbinary.readouterr())
        return CommandResult(int(exit_code), *streams)

    return run_arguments
