import errno
import os

import pytest

from skeleta.errors import SkeletaError
from skeleta.workspace.atomic_write import write_file
from skeleta.workspace.encoding import read_file

OLD_TEXT, NEW_TEXT = "S -> 'café' | 'thé'\r\n", "S -> 'café'\r\n"


@pytest.fixture
def path(tmp_path):
    (path := tmp_path / "menu.cfg").write_bytes(OLD_TEXT.encode())
    return path


def make_failing_function(error):
    def raise_error(*_):
        raise error

    return raise_error


@pytest.mark.parametrize("link_method", ["symlink_to", "hardlink_to"])
def test_write_file_keeps_mode_and_links(path, link_method):
    path.chmod(0o640)
    link = path.with_name("link.cfg")
    getattr(link, link_method)(path)
    write_file(read_file(link), NEW_TEXT)
    assert path.read_bytes() == link.read_bytes() == NEW_TEXT.encode()
    assert link.samefile(path)
    assert path.stat().st_mode & 0o777 == 0o640


def test_write_file_keeps_extended_attributes(path):
    try:
        os.setxattr(path, "user.tag", b"homework")
    except AttributeError, OSError:
        pytest.skip("the file system has no extended attributes")
    write_file(read_file(path), NEW_TEXT)
    assert os.getxattr(path, "user.tag") == b"homework"


def test_write_file_updates_modification_time(path):
    os.utime(path, (0, 0))
    write_file(read_file(path), NEW_TEXT)
    assert path.stat().st_mtime > 0


@pytest.mark.parametrize("has_hard_link", [False, True])
@pytest.mark.parametrize(
    ("injected_error", "expected_type", "message"),
    [
        (KeyboardInterrupt("Ctrl-C"), KeyboardInterrupt, "Ctrl-C"),
        (OSError(errno.ENOSPC, "No space"), SkeletaError, "cannot write .*: No space"),
    ],
)
def test_write_file_keeps_content_when_interrupted(
    path, monkeypatch, injected_error, expected_type, message, has_hard_link
):
    if has_hard_link:
        path.with_name("link.cfg").hardlink_to(path)
    monkeypatch.setattr(os, "fsync", make_failing_function(injected_error))
    with pytest.raises(expected_type, match=message):
        write_file(read_file(path), NEW_TEXT * 9)
    assert path.read_bytes() == OLD_TEXT.encode()
    assert len(list(path.parent.iterdir())) == 1 + has_hard_link


def test_write_file_rejects_concurrent_modification(path):
    file = read_file(path)
    path.write_text("S -> 'newer'\n")
    with pytest.raises(SkeletaError, match="changed while skeleta was working"):
        write_file(file, NEW_TEXT)
    assert path.read_text() == "S -> 'newer'\n"


def test_write_file_succeeds_when_owner_cannot_be_set(path, monkeypatch):
    failing_chown = make_failing_function(OSError(errno.EINVAL, "Invalid argument"))
    monkeypatch.setattr(os, "chown", failing_chown, raising=False)
    write_file(read_file(path), NEW_TEXT)
    assert path.read_bytes() == NEW_TEXT.encode()
