"""The file in which `skeleta learn --answers` keeps a teacher's answers."""

from pathlib import Path

from skeleta.errors import SkeletaError
from skeleta.learning.examples.answer_log import AnswerLog, format_answer_log, parse_answer_log
from skeleta.workspace.atomic_write import write_output_file
from skeleta.workspace.encoding import read_file


class AnswerFile:
    """Loads the answers at `path`, if that file exists. With no `path`, nothing is stored.

    Attributes:
        log: The answers. `save_log` stores their current state.

    Raises:
        SkeletaError: The file is not an answers file of a supported version, or it cannot be
            created. It is left unchanged.
    """

    def __init__(self, path: Path | None) -> None:
        self.log = AnswerLog()
        self._path = path
        if path is None:
            return
        if not path.exists():
            self.save_log()  # Fail before the teacher has answered anything.
            return
        text = read_file(path, None).text
        try:
            self.log = parse_answer_log(text)
        except SkeletaError as error:
            raise SkeletaError(f"{path}: {error}") from None

    def save_log(self) -> None:
        """Replace the file in one step."""
        if self._path is not None:
            write_output_file(self._path, format_answer_log(self.log).encode())
