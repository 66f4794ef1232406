"""A size-bounded cache of pickled results in the user's cache directory.

Every failure to read or write an entry is a cache miss, so the cache never changes a result.
"""

import hashlib
import os
import pickle
import sys
import tempfile
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path

from skeleta.cache_directory import get_cache_directory

MAX_CACHE_BYTES = 200_000_000


def load_result(key: str) -> object | None:
    """Return the value that this version of skeleta stored under `key`, or None."""
    if _is_disabled():
        return None
    path = _get_entry_path(key)
    try:
        fingerprint, _, data = zlib.decompress(path.read_bytes()).partition(b"\n")
    except OSError, zlib.error:  # zlib's checksum detects a corrupt or truncated entry.
        return None
    if fingerprint != _compute_code_fingerprint():
        return None
    with suppress(OSError):
        path.touch()
    value: object = pickle.loads(data)
    return value


def store_result(key: str, value: object) -> None:
    """Store `value` under `key`, and evict the least recently used entries above the size limit."""
    if _is_disabled():
        return
    path = _get_entry_path(key)
    data = zlib.compress(_compute_code_fingerprint() + b"\n" + pickle.dumps(value), level=1)
    with suppress(OSError):
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as stream:
            stream.write(data)
        Path(stream.name).replace(path)
        _evict_entries(path.parent)


def _is_disabled() -> bool:
    return bool(os.environ.get("SKELETA_NO_CACHE"))


def _get_entry_path(key: str) -> Path:
    digest = hashlib.sha256(key.encode(errors="surrogatepass")).hexdigest()
    return get_cache_directory("results") / digest


def _evict_entries(directory: Path) -> None:
    entries = [(path.stat(), path) for path in directory.iterdir()]
    total_bytes = 0
    for status, path in sorted(entries, key=lambda entry: entry[0].st_mtime_ns, reverse=True):
        total_bytes += status.st_size
        if total_bytes > MAX_CACHE_BYTES:
            path.unlink()


@cache
def _compute_code_fingerprint() -> bytes:
    """Identify the installed code. Unlike the version number, it changes with each edit."""
    digest = hashlib.sha256(sys.version.encode())
    # Every cached command runs this, and `Path.rglob` takes three times as long.
    for directory, subdirectories, names in os.walk(Path(__file__).parents[1]):
        subdirectories[:] = sorted(set(subdirectories) - {"__pycache__"})
        for name in sorted(name for name in names if name.endswith(".py")):
            status = os.stat(f"{directory}/{name}")  # noqa: PTH116
            digest.update(f"{name}:{status.st_size}:{status.st_mtime_ns};".encode())
    return digest.hexdigest().encode()
