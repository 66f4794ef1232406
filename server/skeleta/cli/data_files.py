"""Reading the sentence files and treebanks that command-line options name."""

from collections.abc import Sequence

from skeleta.cli.inputs import load_data_file
from skeleta.corpus.sentences import iter_sentence_lines
from skeleta.errors import SkeletaError
from skeleta.grammar import Tree
from skeleta.text.lines import split_lines
lazy from skeleta.corpus.treebank import read_trees


def load_trees(name: str, encoding: str | None) -> list[Tree]:
    """Return the trees in the file `name`. An error message starts with that name."""
    file = load_data_file(name, encoding)
    try:
        return list(read_trees(file.text))
    except SkeletaError as error:
        raise SkeletaError(f"{file.name}, {error}") from None


def load_sentence_lines(name: str, encoding: str | None) -> Sequence[str]:
    """Return all lines of the sentence file `name`. Raise `SkeletaError` if it has no sentence."""
    file = load_data_file(name, encoding)
    lines = split_lines(file.text)
    if not any(iter_sentence_lines(lines)):
        raise SkeletaError(f"{file.name} contains no sentence")
    return lines
