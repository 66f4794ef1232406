"""Reading a file as it is stored in a git revision."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

from skeleta.errors import SkeletaError
from skeleta.workspace.encoding import TextFile, decode_file


@dataclass(frozen=True)
class RevisionReader:
    """`read_revision_bytes` for one revision. Unlike a closure, it can be part of a cache key."""

    revision: str

    def __call__(self, path: Path) -> bytes:
        return read_revision_bytes(self.revision, path)


def read_revision(revision: str, path: Path, encoding: str | None = None) -> TextFile:
    """Read and decode `path` at `revision`. `encoding` is as for `decode_file`."""
    return decode_file(f"{revision}:{path}", read_revision_bytes(revision, path), encoding)


def read_revision_bytes(revision: str, path: Path) -> bytes:
    """Return the content of `path` at `revision`. An empty `revision` is the index.

    Raises:
        SkeletaError: Git cannot be run, `path` is outside a repository, `revision` does not exist,
            or it does not contain the file. The message says which.
    """
    resolved_path = path.resolve()
    directory = next(parent for parent in resolved_path.parents if parent.is_dir())
    blob_name = f"{revision}:./{resolved_path.relative_to(directory).as_posix()}"
    result = _run_git(directory, "cat-file", "blob", "--end-of-options", blob_name)
    if result.returncode:
        cause = _diagnose_missing_blob(directory, revision)
        raise SkeletaError(f"cannot read {path.name} at {revision or 'the git index'}: {cause}")
    return result.stdout


def _diagnose_missing_blob(directory: Path, revision: str) -> str:
    repository = _run_git(directory, "rev-parse", "--git-dir")
    if repository.returncode:
        git_message = repository.stderr.decode(errors="replace").strip().removeprefix("fatal: ")
        has_repository = any((path / ".git").exists() for path in (directory, *directory.parents))
        return git_message if has_repository else "the file is not in a git repository"
    if revision and _run_git(directory, "cat-file", "-e", "--end-of-options", revision).returncode:
        if revision == "HEAD":
            return "the repository has no commit yet"
        return "the repository has no such revision"
    return "the file is not committed there" if revision else "the file is not staged"


def _run_git(directory: Path, *arguments: str) -> subprocess.CompletedProcess[bytes]:
    command = ["git", "-C", str(directory), *arguments]
    try:
        return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    except OSError as error:
        raise SkeletaError(f"cannot run git: {error.strerror}") from None
