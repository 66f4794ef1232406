"""The location of data that skeleta can always recompute.

Cached data is unpickled, so it is kept in the user's own directory and never in a project.
"""

import os
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path


def get_cache_directory(name: str) -> Path:
    """Return the cache's subdirectory `name`, which is created if that is possible.

    The cache is in `SKELETA_CACHE_DIR`, or else in the platform's cache directory for the user.
    """
    root = os.environ.get("SKELETA_CACHE_DIR") or user_cache_path("skeleta", appauthor=False)
    directory = Path(root, name)
    with suppress(OSError):
        directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    return directory
