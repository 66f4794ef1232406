"""Build the grammar of an automaton, with nonterminals named after labels or example words."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from skeleta.automata.deterministic import TreeAutomaton
from skeleta.automata.skeleton import Skeleton, Subtree, get_size
from skeleta.automata.to_grammar import GrammarBuilder
from skeleta.grammar import Grammar, Terminal
from skeleta.grammar.transform.fresh_names import make_fresh_name
from skeleta.learning.examples.answer_log import AnswerLog
from skeleta.learning.examples.bracketing import list_nodes

_MAX_WORDS_IN_NAME = 2


class NamedGrammar(NamedTuple):
    """A grammar, and for each nonterminal other than the start symbol its smallest example."""

    grammar: Grammar
    smallest_subtrees: Mapping[str, Skeleton]


def build_named_grammar(
    automaton: TreeAutomaton,
    accepted_skeletons: Sequence[Skeleton],
    label_counts: Mapping[Subtree, Counter[str]],
    log: AnswerLog,
) -> NamedGrammar:
    """Return G(`automaton`). `accepted_skeletons` must reach all of its states.

    A state takes its name from `log`, or else from the most frequent label of its subtrees, or else
    from the first words of its smallest subtree.

    Raises:
        LimitError: The grammar exceeds `MAX_OUTPUT_RULES` or `MAX_OUTPUT_SYMBOLS`.
    """
    prefix_cache: dict[Skeleton, int | None] = {}
    nodes_by_state: dict[int, list[Skeleton]] = {}
    labels_by_state: defaultdict[int, Counter[str]] = defaultdict(Counter)
    nodes = list_nodes(accepted_skeletons)
    for node in reversed(nodes):
        if (state := automaton.run(node, prefix_cache)) is not None:
            nodes_by_state.setdefault(state, []).append(node)
            labels_by_state[state].update(label_counts.get(node, ()))
    chosen_names = {automaton.run(node, prefix_cache): name for node, name in log.names.items()}

    root_labels: Counter[str] = Counter()
    for skeleton in accepted_skeletons:
        root_labels.update(label_counts.get(skeleton, ()))
    start = log.start or make_fresh_name(
        max(root_labels, key=root_labels.__getitem__, default="S"), set(chosen_names.values())
    )
    used_names = {start, *chosen_names.values()}
    base_counts: Counter[str] = Counter()
    first_words = _collect_first_words(nodes)
    state_names: dict[int, str] = {}
    smallest_subtrees: dict[str, Skeleton] = {}
    smallest_nodes = {
        state: min(reversed(members), key=get_size) for state, members in nodes_by_state.items()
    }
    for state in sorted(smallest_nodes, key=lambda state: -smallest_nodes[state].size):
        if automaton.final_states == 1 << state:
            continue
        name = chosen_names.get(state)
        if name is None or name == start:
            labels = labels_by_state[state]
            camel_case_name = "".join(map(str.capitalize, first_words[smallest_nodes[state]]))
            base = labels.most_common(1)[0][0] if labels else camel_case_name or "X"
            # Counting the uses of `base` avoids a linear search for each of many equal names.
            base_counts[base] += 1
            suffix = f"_{base_counts[base]}" if base_counts[base] > 1 else ""
            name = make_fresh_name(base + suffix, used_names)
        used_names.add(name)
        state_names[state] = name
        smallest_subtrees[name] = smallest_nodes[state]
    builder = GrammarBuilder(automaton, {start: automaton.final_states})
    return NamedGrammar(builder.build_grammar(state_names), smallest_subtrees)


def _collect_first_words(nodes: Sequence[Skeleton]) -> dict[Skeleton, list[str]]:
    """Return the first runs of letters in each of `nodes`, which must follow their children."""
    first_words: dict[Skeleton, list[str]] = {}
    for node in nodes:
        words: list[str] = []
        for child in node.children:
            if isinstance(child, Skeleton):
                words += first_words[child]
            elif isinstance(child, Terminal):
                words += re.findall(r"[^\W\d_]+", child.word)
        first_words[node] = words[:_MAX_WORDS_IN_NAME]
    return first_words
