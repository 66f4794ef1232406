import pytest

from skeleta.errors import SkeletaError
from skeleta.workspace.git import read_revision
from tests.git_support import run_git


def get_error_message(revision, path):
    with pytest.raises(SkeletaError, match=r"^cannot read ") as error:
        read_revision(revision, path)
    return str(error.value)


def test_read_revision_names_each_cause_of_failure(tmp_path):
    (path := tmp_path / "my menu.cfg").write_bytes(b"S -> 'caf\xe9'\n")
    messages = [get_error_message("HEAD", path)]
    run_git(tmp_path, "init")
    messages.append(get_error_message("HEAD", path))
    run_git(tmp_path, "commit", "--allow-empty", "--message", "Start")
    messages += [get_error_message(revision, path) for revision in ("HEAD", "v1", "")]
    assert messages == [
        "cannot read my menu.cfg at HEAD: the file is not in a git repository",
        "cannot read my menu.cfg at HEAD: the repository has no commit yet",
        "cannot read my menu.cfg at HEAD: the file is not committed there",
        "cannot read my menu.cfg at v1: the repository has no such revision",
        "cannot read my menu.cfg at the git index: the file is not staged",
    ]
    run_git(tmp_path, "add", path)
    run_git(tmp_path, "commit", "--message", "Add the menu")
    assert read_revision("HEAD", path).text == "S -> 'café'\n"
