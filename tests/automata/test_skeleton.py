from skeleta.automata import sigma
from skeleta.automata.skeleton import HOLE, ChildContext, PrefixContext
from skeleta.grammar import Terminal

C, D = Terminal("c"), Terminal("d")


def test_plug_replaces_the_hole():
    context = ChildContext(sigma(C), PrefixContext(D, HOLE))
    assert str(context) == "(σ c $ d)"
    assert context.plug(sigma(D)) == sigma(C, sigma(D), D)
    assert context.plug(sigma(D)) != sigma(C, sigma(C), D)


def test_children_are_in_left_to_right_order():
    assert sigma(C, sigma(), D).children == (C, sigma(), D)


def test_equality_handles_deep_skeletons_with_shared_parts():
    def build_complete_binary_skeleton():
        skeleton = sigma()
        for _ in range(5000):
            skeleton = sigma(skeleton, skeleton)
        return skeleton

    first, second = build_complete_binary_skeleton(), build_complete_binary_skeleton()
    assert first == second
    assert first.size == 2**5001 - 1
