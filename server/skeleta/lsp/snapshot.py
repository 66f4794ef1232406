"""An immutable version of a file."""

from typing import NamedTuple

from skeleta.lsp.position_encoding import PositionEncoder
from skeleta.syntax import Document, SourceFile


class FileSnapshot(NamedTuple):
    """A parsed file, with everything needed to convert its positions for the client.

    `version` is the client's version number, or None for a file that is not open.
    """

    uri: str
    version: int | None
    source_file: SourceFile
    encoder: PositionEncoder

    def get_region_name(self, document: Document) -> str | None:
        """Return the `region` by which a client selects `document`. None if it is the only one."""
        return document.key if len(self.source_file.documents) > 1 else None
