"""Collects the definitions of a Lark file and its imports, as Lark's `GrammarBuilder` does."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from skeleta.diagnostics import Diagnostic
from skeleta.errors import SkeletaError
from skeleta.grammar.graph import find_reachable
from skeleta.limits import MAX_IMPORTS
from skeleta.syntax.ebnf import ast
from skeleta.syntax.imports import ImportedFile, get_source_directory, load_import
from skeleta.syntax.notations.lark.parser import (
    DeclareStatement,
    ImportStatement,
    LarkDefinition,
    LarkModule,
    parse_lark,
)
from skeleta.syntax.protocol import SourceInfo
from skeleta.text.span import Span

type NameMapping = Callable[[str], str]
"""Maps a name in a file to its name in the importing grammar."""

_parse_imported_text = lru_cache(maxsize=32)(parse_lark)


class Body(NamedTuple):
    """One statement of an entry. `import_span` is the main file's import that it comes from."""

    node: ast.Definition
    module: LarkModule
    map_name: NameMapping
    import_span: Span | None


@dataclass
class Entry:
    """A rule, template or terminal. Without `bodies`, it is declared or could not be imported.

    Attributes:
        span: The name or the import in the main file.
        is_visible: False for a terminal that only imported terminals use.
    """

    is_terminal: bool
    span: Span
    bodies: list[Body] = field(default_factory=list)
    parameters: tuple[str, ...] = ()
    priority: int = 0
    modifiers: str = ""
    is_visible: bool = True


class _Scope(NamedTuple):
    """A file that is being loaded. `ancestors` are the paths of it and of its importers."""

    module: LarkModule
    directory: Path
    map_name: NameMapping
    import_span: Span | None
    ancestors: tuple[Path, ...]


class DefinitionLoader:
    """Loads `module`, which is the text of the file that `info` describes.

    Attributes:
        entries: The definitions by name. Lark's names such as `common__DIGIT` stand for what an
            imported definition needs.
        errors: The errors in the main file. One in an imported file is reported on its import.
        imported_texts: The text of each import by resolved path, or None if it is not readable.
    """

    def __init__(self, module: LarkModule, info: SourceInfo) -> None:
        self.errors: list[Diagnostic] = []
        self.imported_texts: dict[Path, str | None] = {}
        self._read_import = info.read_import
        self._import_count = 0
        directory = get_source_directory(info)
        ancestors = (Path(info.path).resolve(),) if info.path else ()
        self.entries = self._load_scope(_Scope(module, directory, str, None, ancestors))

    def _report_error(self, scope: _Scope, message: str, span: Span) -> None:
        if scope.import_span:
            message = f"in `{scope.ancestors[-1].name}`, line {span.line + 1}: {message}"
        self.errors.append(ast.make_syntax_error(message, scope.import_span or span))

    def _load_scope(self, scope: _Scope) -> dict[str, Entry]:
        entries: dict[str, Entry] = {}
        imports: dict[tuple[bool, tuple[str, ...]], list[ImportStatement]] = {}
        for statement in scope.module.statements:
            if isinstance(statement, ImportStatement):
                key = statement.is_relative, statement.module_path
                imports.setdefault(key, []).append(statement)
        for statements in imports.values():
            self._add_imports(scope, statements, entries)
        for statement in scope.module.statements:
            if isinstance(statement, LarkDefinition):
                self._add_definition(scope, statement, entries)
            for name in statement.names if isinstance(statement, DeclareStatement) else ():
                if scope.map_name(name.text) in entries:
                    self._report_error(scope, f"`{name.text}` is already defined", name.span)
                entry = Entry(name.kind == "terminal", scope.import_span or name.span)
                entries.setdefault(scope.map_name(name.text), entry)
        return entries

    def _add_definition(
        self, scope: _Scope, definition: LarkDefinition, entries: dict[str, Entry]
    ) -> None:
        token, directive = definition.name, definition.directive
        name = scope.map_name(token.text)
        body = Body(definition.node, scope.module, scope.map_name, scope.import_span)
        parameters = tuple(parameter.text for parameter in definition.parameters)
        message = None
        if (existing := entries.get(name)) is None:
            if directive:
                message = f"`{directive}` needs an earlier definition or import of `{token.text}`"
        elif not directive:
            message = f"`{token.text}` is already defined: use `|`, `%extend` or `%override`"
        elif directive == "%extend" and len(existing.parameters) != len(parameters):
            message = f"`%extend` must have the same parameters as `{token.text}`"
        if message:
            self._report_error(scope, message, token.span)
        if existing and directive != "%override":
            existing.bodies.append(body)
        else:
            span = scope.import_span or token.span
            options = parameters, definition.priority, definition.modifiers
            entries[name] = Entry(token.kind == "terminal", span, [body], *options)

    def _add_imports(
        self, scope: _Scope, statements: Sequence[ImportStatement], entries: dict[str, Entry]
    ) -> None:
        """Add what `statements` import from one module, and the definitions that those use."""
        first = statements[0]
        tokens = [pair for statement in statements for pair in statement.names]
        aliases = {name.text: alias.text for name, alias in tokens}
        map_name = partial(
            _map_imported_name, "__".join(first.module_path), aliases, scope.map_name
        )
        imported: dict[str, Entry] = {}
        is_loaded = False
        try:
            path, text = self._find_module(scope, first)
        except SkeletaError as error:
            self._report_error(scope, str(error), first.span)
        else:
            module = _parse_imported_text(text)
            import_span = scope.import_span or first.span
            inner = _Scope(module, path.parent, map_name, import_span, (*scope.ancestors, path))
            for diagnostic in module.errors[:1]:
                self._report_error(inner, diagnostic.message, diagnostic.span)
            imported, is_loaded = self._load_scope(inner), not module.errors

        for token, alias in tokens:
            span = scope.import_span or alias.span
            if entry := imported.get(map_name(token.text)):
                entry.span = span
            elif not is_loaded:
                imported[map_name(token.text)] = Entry(token.kind == "terminal", span)
        uses = {
            name: [] if entry.is_terminal else list(iter_used_names(entry))
            for name, entry in imported.items()
        }
        used_names = find_reachable([map_name(name) for name in aliases], uses)
        for name, entry in imported.items():
            entry.is_visible = name in used_names
            if name in entries and entries[name].is_visible and entry.is_visible:
                self._report_error(scope, f"`{name}` is imported from two modules", first.span)
            if entry.is_visible or (entry.is_terminal and name not in entries):
                entries[name] = entry

    def _find_module(self, scope: _Scope, statement: ImportStatement) -> ImportedFile:
        """Search the importing file's directory for a relative import, and else Lark's library."""
        self._import_count += 1
        MAX_IMPORTS.check_size(self._import_count)
        relative_path = Path(*statement.module_path).with_suffix(".lark")
        if statement.is_relative:
            self.imported_texts[(scope.directory / relative_path).resolve()] = None
            imported = load_import(scope.directory / relative_path, self._read_import)
        else:
            imported = load_import(Path(str(files("lark") / "grammars")) / relative_path)
        if imported is None:
            location = "next to this file" if statement.is_relative else "in Lark's library"
            hint = "" if statement.is_relative else ": a module next to this file starts with `.`"
            raise SkeletaError(f"there is no `{relative_path.as_posix()}` {location}{hint}")
        self.imported_texts[imported.path] = imported.text
        if imported.path in scope.ancestors:
            raise SkeletaError(f"the import of `{relative_path.as_posix()}` is circular")
        return imported


def _map_imported_name(
    prefix: str, aliases: Mapping[str, str], map_outer_name: NameMapping, name: str
) -> str:
    mangled = f"_{prefix}__{name[1:]}" if name.startswith("_") else f"{prefix}__{name}"
    return map_outer_name(aliases.get(name, mangled))


def iter_name_nodes(
    alternatives: Sequence[ast.Alternative], module: LarkModule
) -> Iterator[tuple[str, Span]]:
    """Yield each name in `alternatives` with its span, including the arguments of templates."""
    stack = list(ast.iter_nodes(alternatives))
    while stack:
        node = stack.pop()
        if type(node) is ast.Token:
            yield node.terminal.word, node.span
        elif type(node) is ast.Reference:
            use = module.template_uses.get(node.span)
            yield node.name, use.name_span if use else node.span
            stack += use.arguments if use else ()


def iter_used_names(entry: Entry) -> Iterator[str]:
    for node, module, map_name, _ in entry.bodies:
        for name, _span in iter_name_nodes(node.alternatives, module):
            if name not in entry.parameters:
                yield map_name(name)
