"""A second notation and a multi-region host, for tests that code is independent of NLTK's syntax.

`read_toy` and `read_embedded` need no set-up, and their documents can be pickled. To read such
files by name, as the command line does, use `with register_test_syntax():`.
"""

from contextlib import contextmanager
from pathlib import PurePath
from unittest.mock import patch

from skeleta.syntax import SourceInfo, read_source_file, registry
from tests.syntax.support.block_host import BlockHost, embed_grammars
from tests.syntax.support.toy_notation import RENAME_ONLY_TOY, TOY

__all__ = [
    "RENAME_ONLY_TOY",
    "TOY",
    "embed_grammars",
    "read_embedded",
    "read_toy",
    "register_test_syntax",
]


@contextmanager
def register_test_syntax():
    """Register the notations of `.toy` and `.rtoy` files, and the host of `.blocks` files."""
    with (
        patch.object(registry, "NOTATIONS", [*registry.NOTATIONS, TOY, RENAME_ONLY_TOY]),
        patch.object(registry, "HOSTS", [*registry.HOSTS, BlockHost()]),
    ):
        yield


def read_toy(text, notation=TOY):
    """Return the `Document` of `text`, such as `S <- N "hoot" . N <- "owls" / "mice" . ; note`."""
    with register_test_syntax():
        return read_source_file(text, SourceInfo(notation=notation.name)).get_document()


def read_embedded(text):
    """Return the `SourceFile` of a text that `embed_grammars` built."""
    with register_test_syntax():
        return read_source_file(text, SourceInfo(PurePath("grammars.blocks")))
