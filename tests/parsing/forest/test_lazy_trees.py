"""Trees whose nodes are created on demand."""

import copy
import gc
import pickle
import weakref
from itertools import islice
from unittest.mock import patch

import pytest
from hypothesis import given

from skeleta.grammar import Tree
from skeleta.parsing import parse
from skeleta.parsing.forest import derivations, lazy_trees
from tests.oracles import count_trees_by_sentence, generate_grammars
from tests.parsing.helpers import read_grammar

pytestmark = pytest.mark.usefixtures("interpreted_kernels")

LIST_GRAMMAR = read_grammar("L -> L 'x' | 'x'")


def build_list_tree(length):
    tree = Tree("L", ["x"], 1)
    for _ in range(length - 1):
        tree = Tree("L", [tree, "x"], 0)
    return tree


def test_large_tree_outlives_its_chart():
    forest = parse(LIST_GRAMMAR, ["x"] * 500)
    tree, graph_reference = next(forest.trees()).tree, weakref.ref(forest._graph)
    del forest
    assert graph_reference() is None
    parse(read_grammar("S -> S S | 'y'"), ["y"] * 30)  # Overwrites the pooled chart.
    assert tree == build_list_tree(500)


def test_large_tree_has_the_interface_of_a_plain_tree():
    tree, expected = next(parse(LIST_GRAMMAR, ["x"] * 500).trees()).tree, build_list_tree(500)
    assert (tree.label, tree.rule_index, tree.children[1]) == ("L", 0, "x")
    assert tree.children is tree.children
    assert (hash(tree), repr(tree)) == (hash(expected), repr(expected))
    assert pickle.loads(pickle.dumps(tree)) == copy.deepcopy(tree) == expected
    assert not hasattr(tree, "leaves")


def test_large_tree_is_freed_without_garbage_collection():
    tree = next(parse(LIST_GRAMMAR, ["x"] * 500).trees()).tree
    tree.words()
    factory_reference = weakref.ref(tree._factory)
    gc.disable()
    try:
        del tree
        assert factory_reference() is None
    finally:
        gc.enable()


@given(generate_grammars(weighted=True))
def test_lazy_nodes_and_array_growth_preserve_trees(grammar):
    for words in count_trees_by_sentence(grammar, 3):
        expected = list(islice(parse(grammar, words).trees(), 5))
        with (
            patch.object(lazy_trees, "_MAX_EAGER_SIZE", 0),
            patch.object(derivations, "_INITIAL_ROWS_PER_TOKEN", 1),
        ):
            assert list(islice(parse(grammar, words).trees(), 5)) == expected
