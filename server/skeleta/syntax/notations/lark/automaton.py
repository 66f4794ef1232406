"""Finds texts that regular expressions match, by searching their nondeterministic automata.

An automaton ignores lookarounds, backreferences and most anchors, so it accepts a superset. Callers
verify each text with `re`. The syntax trees are those of `re._parser`, which Lark also relies on.
"""

import re
import string
import sys
import warnings
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from importlib import import_module
from itertools import product
from typing import Any

from skeleta.grammar.characters import Ranges, merge_ranges
from skeleta.grammar.graph import find_reachable

PARSER, _COMPILER = import_module("re._parser"), import_module("re._compiler")

_PREFERRED_CHARACTERS = (
    f"{string.ascii_lowercase}1234567890{string.ascii_uppercase}_ {string.punctuation}\n\t\réЖ中٣"
)
_MAX_STATES = 3_000
_MAX_SEARCH_STEPS = 30_000
_MAX_TEXTS_PER_STATE = 6
_MAX_CHARACTERS_PER_EDGE = 4


class _TooLargeError(Exception):
    pass


class PatternAutomaton:
    """The automaton of a valid regular expression, from state 0 to `final_state`.

    Attributes:
        edges: For each state, a matcher of one character, some characters that it matches, and the
            target state.
        class_items: For each state that has an edge, the arguments of `compute_class_ranges`.
        final_state: None if the automaton would be too large.
    """

    def __init__(self, regexp: str) -> None:
        self.edges: list[list[tuple[re.Pattern[str], str, int]]] = [[]]
        self.class_items: dict[int, tuple[Any, Any, int]] = {}
        self._empty_edges: dict[int, list[int]] = {0: []}  # In the order in which `re` tries them.
        with warnings.catch_warnings(action="ignore"):
            tree = PARSER.parse(regexp)
        self.final_state: int | None = None
        try:
            self.final_state = self._add_sequence(tree, 0, tree.state.flags)
        except _TooLargeError, RecursionError:
            self.edges, self._empty_edges = [[]], {0: []}
        self.compute_closure = cache(self._compute_closure)

    @property
    def is_empty(self) -> bool:
        """Whether it is proved that the regular expression matches no text."""
        if self.final_state is None:
            return False
        successors = {
            state: [*self._empty_edges[state], *(target for _, _, target in edges)]
            for state, edges in enumerate(self.edges)
        }
        return self.final_state not in find_reachable([0], successors)

    def _compute_closure(self, state: int) -> list[int]:
        return sorted(self.list_threads([state]))

    def list_threads(self, states: Sequence[int]) -> list[int]:
        """Return the closure of `states`, in the order in which `re` reaches its states."""
        visited: dict[int, None] = {}
        stack = list(reversed(states))
        while stack:
            if (state := stack.pop()) not in visited:
                visited[state] = None
                stack += reversed(self._empty_edges[state])
        return [state for state in visited if state == self.final_state or self.edges[state]]

    def _add_state(self, *sources: int) -> int:
        if (state := len(self.edges)) > _MAX_STATES:
            raise _TooLargeError
        self.edges.append([])
        self._empty_edges[state] = []
        for source in sources:
            self._empty_edges[source].append(state)
        return state

    def _add_sequence(self, sequence: Any, state: int, flags: int) -> int:
        """Add the items of a `SubPattern` after `state`, and return the state after them."""
        for index, (opcode, operand) in enumerate(sequence):
            match opcode.name:
                case "LITERAL" | "NOT_LITERAL" | "ANY" | "IN":
                    items = tuple(operand) if opcode.name == "IN" else operand
                    matcher, characters = _compile_class(opcode, items, flags)
                    source, state = state, self._add_state()
                    if characters:
                        self.edges[source].append((matcher, characters, state))
                        self.class_items[source] = opcode, items, flags
                case "BRANCH":
                    ends = [
                        self._add_sequence(item, self._add_state(state), flags)
                        for item in operand[1]
                    ]
                    state = self._add_state(*ends)
                case "SUBPATTERN":
                    _, added_flags, removed_flags, body = operand
                    state = self._add_sequence(body, state, (flags | added_flags) & ~removed_flags)
                case "ATOMIC_GROUP":
                    state = self._add_sequence(operand, state, flags)
                case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
                    is_lazy = opcode.name == "MIN_REPEAT"
                    state = self._add_repeat(operand, state, flags, is_lazy=is_lazy)
                case "FAILURE":
                    state = self._add_state()
                case "AT" if _is_impossible_anchor(sequence, index, flags):
                    state = self._add_state()
        return state

    def _add_repeat(self, operand: Any, state: int, flags: int, *, is_lazy: bool) -> int:
        minimum, maximum, body = operand
        for _ in range(minimum):
            state = self._add_sequence(body, self._add_state(state), flags)
        if maximum == PARSER.MAXREPEAT:
            ends = [loop := self._add_state(state)]
            self._empty_edges[self._add_sequence(body, self._add_state(loop), flags)].append(loop)
        else:
            ends = [state]
            for _ in range(maximum - minimum):
                ends.append(self._add_sequence(body, self._add_state(ends[-1]), flags))
        exit_state = self._add_state(*ends)
        for end in ends if is_lazy else ():
            self._empty_edges[end].reverse()
        return exit_state


def _is_impossible_anchor(sequence: Any, index: int, flags: int) -> bool:
    """Return whether a start anchor follows a character, or one follows an end anchor."""
    name = sequence[index][1].name
    is_multiline = flags & re.MULTILINE
    if name == "AT_BEGINNING_STRING" or (name == "AT_BEGINNING" and not is_multiline):
        return bool(sequence[:index].getwidth()[0])
    following = sequence[index + 1 :]
    if name == "AT_END" and len(following):  # `$` also matches before a line end.
        opcode, operand = following[0]
        return bool(opcode.name == "LITERAL" and operand != ord("\n"))
    return name == "AT_END_STRING" and bool(following.getwidth()[0])


def _compile_item(opcode: Any, operand: Any, flags: int) -> re.Pattern[str]:
    """Compile one item of a syntax tree of `PARSER`."""
    tree = PARSER.SubPattern(PARSER.State(), [(opcode, operand)])
    pattern: re.Pattern[str] = _COMPILER.compile(tree, flags & ~re.VERBOSE)
    return pattern


@lru_cache(maxsize=4096)
def _compile_class(opcode: Any, operand: Any, flags: int) -> tuple[re.Pattern[str], str]:
    """Return the matcher of a one-character item, and its preferred and boundary characters."""
    codes = [operand] if opcode.name == "LITERAL" else []
    for kind, value in operand if opcode.name == "IN" else ():
        codes += {"LITERAL": [value], "RANGE": value}.get(kind.name, ())
    matcher = _compile_item(opcode, operand, flags)
    listed = "".join(map(chr, codes))
    candidates = (
        listed + _PREFERRED_CHARACTERS
        if opcode.name == "LITERAL"
        else _PREFERRED_CHARACTERS + listed
    )
    characters = "".join(dict.fromkeys(matcher.findall(candidates)))
    if not characters and (match := matcher.search(_build_all_characters())):
        characters = match[0]
    return matcher, characters


@lru_cache(maxsize=4096)
def compute_class_ranges(opcode: Any, operand: Any, flags: int) -> Ranges:
    """Let `re` list the members of an item, so that categories and case folding are exact."""
    if opcode.name == "LITERAL" and not flags & re.IGNORECASE:
        return ((operand, operand),)
    body = PARSER.SubPattern(PARSER.State(), [(opcode, operand)])
    repetition = _compile_item(PARSER.MAX_REPEAT, (1, PARSER.MAXREPEAT, body), flags)
    runs = repetition.finditer(_build_all_characters())
    return merge_ranges((run.start(), run.end() - 1) for run in runs)


@cache
def _build_all_characters() -> str:
    return "".join(map(chr, range(sys.maxunicode + 1)))


build_automaton = lru_cache(maxsize=1024)(PatternAutomaton)


def iter_common_texts(automata: Sequence[PatternAutomaton]) -> Iterator[str]:
    """Yield some nonempty texts that all of `automata` accept, shortest first. This is bounded."""
    final_states = tuple(automaton.final_state for automaton in automata)
    queue = deque([((0,) * len(automata), "")])
    visit_counts: Counter[tuple[int, ...]] = Counter()
    step_count = 0
    while queue:
        states, text = queue.popleft()
        closures = [
            item.compute_closure(state) for item, state in zip(automata, states, strict=True)
        ]
        if text and all(
            final in closure for final, closure in zip(final_states, closures, strict=True)
        ):
            yield text
        edge_lists = [
            [edge for state in closure for edge in automaton.edges[state]]
            for automaton, closure in zip(automata, closures, strict=True)
        ]
        for edges in product(*edge_lists):
            if (step_count := step_count + 1) > _MAX_SEARCH_STEPS:
                return
            targets = tuple(target for _, _, target in edges)
            if visit_counts[targets] >= _MAX_TEXTS_PER_STATE:
                continue
            characters = "".join(characters for _, characters, _ in edges)
            for matcher, _, _ in edges:
                characters = "".join(matcher.findall(characters))
            for character in list(dict.fromkeys(characters))[:_MAX_CHARACTERS_PER_EDGE]:
                visit_counts[targets] += 1
                queue.append((targets, text + character))
