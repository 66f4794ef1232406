"""Trees for the rendering tests."""

from hypothesis import strategies as st

from skeleta.grammar import Tree

_OBJECT = Tree("NP", ["owls"], 1)
_MODIFIER = Tree("PP", ["in", "barns"], 2)
VERB_ATTACHMENT = Tree("S", ["I", Tree("VP", [Tree("VP", ["saw", _OBJECT], 3), _MODIFIER], 4)], 0)
NOUN_ATTACHMENT = Tree("S", ["I", Tree("VP", ["saw", Tree("NP", [_OBJECT, _MODIFIER], 5)], 3)], 0)


def generate_trees(texts):
    """Return a strategy for trees whose labels and tokens come from the strategy `texts`."""

    def generate_nodes(children):
        return st.builds(Tree, texts, st.lists(children, max_size=4))

    return generate_nodes(st.recursive(texts, generate_nodes, max_leaves=20))


def build_left_branching_tree(depth):
    tree = Tree("L", ["x"])
    for _ in range(depth):
        tree = Tree("L", [tree, "x"])
    return tree
