"""The cache of compiled kernels. Every failure to read or write an entry is a cache miss."""

import marshal
import os
import sys
import zlib
from array import array
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from skeleta.jit.linker import ObjectCode, describe_target
lazy from skeleta.cache_directory import get_cache_directory

_GZIP_FORMAT = 31
"""The `wbits` of zlib's format with a CRC-32, which detects a corrupt or truncated entry."""


def load_code(
    function: Callable[..., int], source_directory: Path, arguments: tuple[object, ...]
) -> ObjectCode | None:
    """Return the up-to-date code of `function` for the types of `arguments`, or None."""
    for path in _iter_entry_paths(function, source_directory, arguments):
        with suppress(OSError, zlib.error):
            checksum, *fields = marshal.loads(zlib.decompress(path.read_bytes(), _GZIP_FORMAT))
            if checksum == compute_source_checksum(source_directory):
                return ObjectCode(*fields)
    return None


def store_code(
    function: Callable[..., int],
    source_directory: Path,
    arguments: tuple[object, ...],
    code: ObjectCode,
) -> None:
    """Store `code` in the first writable directory, in place of the code of an older source."""
    entry = marshal.dumps((compute_source_checksum(source_directory), *code))
    for path in _iter_entry_paths(function, source_directory, arguments):
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            # A concurrent reader of a partial file sees a wrong CRC, so no rename is needed.
            path.write_bytes(zlib.compress(entry, wbits=_GZIP_FORMAT))
            return


@cache
def compute_source_checksum(source_directory: Path) -> int:
    """Return the CRC-32 of the Python files in this package and below `source_directory`."""
    paths = [*sorted(Path(__file__).parent.glob("*.py")), *sorted(source_directory.rglob("*.py"))]
    return zlib.crc32(b"".join(path.read_bytes() for path in paths))


def _iter_entry_paths(
    function: Callable[..., int], source_directory: Path, arguments: tuple[object, ...]
) -> Iterator[Path]:
    """Yield the candidate locations of an entry, in the order that Numba uses for its own cache."""
    variant = function.__code__.co_filename, _describe_type(arguments), describe_target()
    digest = zlib.crc32(ascii((*variant, sys.version)).encode())
    name = f"{function.__name__}-{digest:08x}.kernel"
    if directory := os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(directory, "skeleta", name)
    else:
        yield source_directory / "__pycache__" / name
        yield get_cache_directory("kernels") / name


def _describe_type(value: object) -> object:
    if isinstance(value, tuple):
        return [_describe_type(item) for item in value]
    return value.typecode if isinstance(value, array) else type(value).__name__
