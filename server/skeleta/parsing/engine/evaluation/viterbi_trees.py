"""Copy the best derivations of a chart's nodes into flat arrays that outlive the chart.

A *constituent* is a nonterminal's node with its best derivation. Prefix nodes are not copied, so a
constituent has the children of a rule of the original grammar. Each is copied once, and shared.
"""

from typing import Final, NamedTuple

from skeleta import jit
from skeleta.budget import Budget
from skeleta.parsing.engine import kernel
from skeleta.parsing.engine.earley.chart import LEAF, NODE_COUNT, Chart
from skeleta.parsing.engine.numeric.arrays import (
    FloatArray,
    IntArray,
    append_zeros,
    make_float_array,
    make_int_array,
)
from skeleta.parsing.engine.tables.build import KernelTables, convert_score_to_log_weight
from skeleta.parsing.engine.tables.epsilon_forest import EMPTY_PREFIX_NODE, ForestNodes

_NOT_COPIED: Final = 0
_NEEDS_CAPACITY: Final = 1
_CHILDREN_PER_ROW: Final = 2
"""The capacity of the children and of the stack, relative to that of the constituents."""
_MAX_SIZE: Final = 1e100
"""The size of an ε-derivation can be exponential, and must remain finite."""

# The indices of `_CopyState.counters`.
_LAST_CONSTITUENT: Final = 0
_STACK_SIZE: Final = 1


class Constituents(NamedTuple):
    """Parallel arrays by constituent, and their children. Row 0 is unused."""

    rule_index: IntArray
    log_weight: FloatArray
    size: FloatArray
    """The number of nodes of the tree, including its leaves."""
    end_child: IntArray
    """A constituent's children start at the previous one's `end_child`, and are right to left."""
    children: IntArray
    """A constituent, or for a leaf the bitwise complement of its token's candidate."""


class _CopyState(NamedTuple):
    constituent_by_node: IntArray
    stack: IntArray
    """The nodes that are waiting to be copied."""
    counters: IntArray


class ViterbiTreeCopier:
    """Appends the best derivations of the nodes of `chart` to `constituents` on demand."""

    def __init__(self, tables: KernelTables, chart: Chart, capacity: int, budget: Budget) -> None:
        self._rules = tables.binary_rules.rule_index, tables.rule_log_weight
        self._nodes = chart.nodes
        self._budget = budget
        self.constituents = Constituents(
            rule_index=make_int_array(capacity),
            log_weight=make_float_array(capacity),
            size=make_float_array(capacity),
            end_child=make_int_array(capacity),
            children=make_int_array(_CHILDREN_PER_ROW * capacity),
        )
        self._state = _CopyState(
            constituent_by_node=make_int_array(chart.counters[NODE_COUNT], _NOT_COPIED),
            stack=make_int_array(_CHILDREN_PER_ROW * capacity),
            counters=make_int_array(_STACK_SIZE + 1),
        )

    def copy_constituent(self, node: int) -> int:
        """Return the constituent of a nonterminal's `node`."""
        state, constituents = self._state, self.constituents
        if state.constituent_by_node[node] == _NOT_COPIED:
            state.stack[0], state.counters[_STACK_SIZE] = node, 1
            arguments = *self._rules, self._nodes, constituents, state
            while (
                _copy_constituents(self._budget, *arguments, len(constituents.size)) != jit.FINISHED
            ):
                for column in (*constituents, state.stack):
                    append_zeros(column, len(column))
        return state.constituent_by_node[node]


@kernel
def _copy_constituents(
    rule_indices: IntArray,
    rule_log_weights: FloatArray,
    nodes: ForestNodes,
    constituents: Constituents,
    state: _CopyState,
    capacity: int,
    max_steps: int,
) -> int:
    """Copy the nodes on the stack in postorder. A visit that exceeds `capacity` is repeated.

    Invariant: the children of every constituent are leaves or earlier constituents.
    """
    constituent_by_node, stack, counters = state
    for _ in range(max_steps):
        if counters[_STACK_SIZE] == 0:
            return jit.FINISHED
        stack_size, constituent = counters[_STACK_SIZE], counters[_LAST_CONSTITUENT] + 1
        node = prefix = stack[stack_size - 1]
        if constituent_by_node[node] != _NOT_COPIED:
            counters[_STACK_SIZE] -= 1
            continue
        end_child, log_weight, size = constituents.end_child[constituent - 1], 0.0, 1.0
        while prefix != EMPTY_PREFIX_NODE and nodes.right[prefix] != EMPTY_PREFIX_NODE:
            if max(end_child, stack_size) >= _CHILDREN_PER_ROW * capacity:
                return _NEEDS_CAPACITY
            child_node, prefix = nodes.right[prefix], nodes.left[prefix]
            child = constituent_by_node[child_node]
            if nodes.binary_rule[child_node] == LEAF:
                child = ~nodes.left[child_node]
                log_weight += convert_score_to_log_weight(nodes.score[child_node])
                size += 1
            elif child == _NOT_COPIED:
                stack[stack_size] = child_node
                stack_size += 1
            else:
                log_weight += constituents.log_weight[child]
                size += constituents.size[child]
            constituents.children[end_child] = child
            end_child += 1
        if stack_size > counters[_STACK_SIZE]:  # Visit `node` again when its children are copied.
            counters[_STACK_SIZE] = stack_size
            continue
        if constituent >= capacity:
            return _NEEDS_CAPACITY
        binary_rule = nodes.binary_rule[node]
        constituents.rule_index[constituent] = rule_indices[binary_rule]
        constituents.log_weight[constituent] = log_weight + rule_log_weights[binary_rule]
        constituents.size[constituent] = min(size, _MAX_SIZE)
        constituents.end_child[constituent] = end_child
        constituent_by_node[node] = counters[_LAST_CONSTITUENT] = constituent
        counters[_STACK_SIZE] -= 1
    return jit.PAUSED
