"""The available hosts and notations, and the choice among them for a file."""

from collections.abc import Iterable

from skeleta.diagnostics import RuleInfo
from skeleta.errors import SkeletaError
from skeleta.syntax.hosts import notebook, plain, python
from skeleta.syntax.hosts.diagnostics import UNREADABLE_GRAMMAR
from skeleta.syntax.notations import abnf, bison, fcfg, gbnf, lark, nltk
from skeleta.syntax.protocol import Host, Notation, Region, SourceInfo
from skeleta.text.messages import format_source_text, format_symbol_list

HOSTS: list[Host] = [plain.HOST, python.HOST, notebook.HOST]
NOTATIONS: list[Notation] = [
    nltk.NOTATION,
    fcfg.NOTATION,
    abnf.NOTATION,
    gbnf.NOTATION,
    bison.NOTATION,
    lark.NOTATION,
]
"""The implemented notations. If the content of a file does not decide, the first is used."""

DEFAULT_NOTATION_NAME = nltk.NOTATION.name


def get_notation(name: str) -> Notation:
    """Return the implemented notation called `name`.

    Raises:
        SkeletaError: There is no such notation.
    """
    for notation in NOTATIONS:
        if notation.name == name:
            return notation
    names = format_symbol_list((notation.name for notation in NOTATIONS), "or")
    raise SkeletaError(f"unsupported notation {format_source_text(name)}: use {names}")


def select_host(info: SourceInfo) -> Host:
    """Return the host for the file's extension or language, or else the plain host."""
    return _find_by_file_type(HOSTS, info) or plain.HOST


def select_notation(info: SourceInfo, region: Region) -> Notation:
    """Return the notation of `region`: by option, host, extension, language and lastly content.

    Raises:
        SkeletaError: `info.notation` is not the name of an implemented notation.
    """
    if name := info.notation or region.notation_name:
        return get_notation(name)
    if notation := _find_by_file_type(NOTATIONS, info):
        has_features = notation is nltk.NOTATION and fcfg.NOTATION.score_text(region.text)
        return fcfg.NOTATION if has_features else notation
    return max(NOTATIONS, key=lambda notation: notation.score_text(region.text))


def _find_by_file_type[T: Host | Notation](candidates: Iterable[T], info: SourceInfo) -> T | None:
    language_match = None
    for candidate in candidates:
        if info.extension in candidate.extensions:
            return candidate
        if language_match is None and info.language_id in candidate.language_ids:
            language_match = candidate
    return language_match


def get_grammar_extensions() -> tuple[str, ...]:
    """Return the file extensions of the implemented notations, each with its dot."""
    return tuple(extension for notation in NOTATIONS for extension in notation.extensions)


def get_host_extensions() -> tuple[str, ...]:
    """Return the extensions of the files that can contain grammars among other content."""
    return tuple(extension for host in HOSTS for extension in host.extensions)


def get_notation_rules() -> tuple[RuleInfo, ...]:
    """Return the diagnostic codes that the notations and the hosts define."""
    return (*(rule for notation in NOTATIONS for rule in notation.rules), UNREADABLE_GRAMMAR)


def get_trigger_characters() -> tuple[str, ...]:
    """Return the characters that start a completion in any notation."""
    characters = (character for notation in NOTATIONS for character in notation.trigger_characters)
    return tuple(dict.fromkeys(characters))
