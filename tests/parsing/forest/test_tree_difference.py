from skeleta.grammar import Tree
from skeleta.parsing.forest.tree_difference import (
    NO_PARENT,
    Constituent,
    find_attachments,
    format_attachment,
    format_tree_difference,
    list_constituents,
)


def test_list_constituents_includes_empty_nodes_in_preorder():
    tree = Tree("S", [Tree("A", ["a", Tree("E", [], 2)], 1), "x", Tree("B", ["b"], 3)], 0)
    assert list_constituents(tree) == [
        Constituent("S", 0, 0, 3, NO_PARENT),
        Constituent("A", 1, 0, 1, 0),
        Constituent("E", 2, 1, 1, 1),
        Constituent("B", 3, 2, 3, 0),
    ]


def test_list_constituents_handles_deep_tree():
    tree = Tree("L", ["x"])
    for _ in range(5000):
        tree = Tree("L", ["x", tree])
    assert [item.length for item in list_constituents(tree)] == list(range(5001, 0, -1))


def test_find_attachments_returns_rightmost_first(astronomer_forest):
    first, second = (tree for tree, _ in astronomer_forest.trees())
    attachment = find_attachments(first, second)[0]
    assert (attachment.constituent.label, attachment.token_range) == ("PP", range(4, 6))
    assert [parent.label for parent in attachment.parents] == ["VP", "NP"]
    assert attachment.site_ranges == (range(1, 2), range(2, 4))


def test_find_attachments_ignores_relabeling():
    first = Tree("S", [Tree("A", ["a", Tree("C", ["c"])]), "x"])
    second = Tree("S", [Tree("B", ["a", Tree("C", ["c"])]), "x"])
    assert find_attachments(first, second) == []


def test_format_attachment_rejects_sites_with_equal_text():
    leaf = Tree("N", ["x"])
    left_branching = Tree("S", [Tree("P", ["x", leaf]), "x"])
    right_branching = Tree("S", ["x", Tree("P", [leaf, "x"])])
    [attachment] = find_attachments(left_branching, right_branching)
    assert format_attachment(attachment, ["x", "x", "x"]) is None
    assert format_tree_difference(left_branching, right_branching) == (
        '"x x x" as `S` is `P` "x x" + "x", or "x" + `P` "x x"'
    )
