from itertools import combinations

from hypothesis import given

from skeleta.automata import corresponding_grammar, difference
from skeleta.budget import UNLIMITED
from skeleta.learning import read_examples
from skeleta.learning.examples.bracketing import list_nodes
from skeleta.learning.examples.reversible import generalize_examples
from tests.automata.families import build_grammar
from tests.learning.examples.support import build_representative_examples
from tests.oracles import generate_grammars


def merge_by_definition(examples):
    """Return the block of each node, by applying the paper's rules to all pairs until none applies."""
    nodes = list_nodes(examples)
    blocks = {node: 0 if node in examples else index for index, node in enumerate(nodes, 1)}

    def find_merge():
        for first, second in combinations(nodes, 2):
            if first.rank != second.rank:
                continue
            pairs = zip(first.children, second.children, strict=True)
            differences = [pair for pair in pairs if len({blocks.get(t, t) for t in pair}) == 2]
            if blocks[first] != blocks[second]:
                if not differences:
                    return first, second
            elif len(differences) == 1 and all(child in blocks for child in differences[0]):
                return differences[0]
        return None

    while pair := find_merge():
        target, source = blocks[pair[0]], blocks[pair[1]]
        blocks.update({node: target for node in nodes if blocks[node] == source})
    return blocks


@given(generate_grammars())
def test_generalize_examples_merges_what_the_definition_merges(grammar):
    examples = build_representative_examples(grammar).skeletons[:6]
    automaton = generalize_examples(examples, UNLIMITED)
    blocks = merge_by_definition(examples)
    assert all(map(automaton.accepts, examples))
    for first, second in combinations(blocks, 2):
        assert (automaton.run(first) == automaton.run(second)) == (blocks[first] == blocks[second])


def test_generalize_examples_identifies_a_reversible_grammar():
    automaton = generalize_examples(read_examples("(a b) (a (a b) b)").skeletons, UNLIMITED)
    assert difference(corresponding_grammar(automaton), build_grammar("S -> a b | a S b")) is None


def test_generalize_examples_handles_a_deep_example():
    examples = read_examples("(a " * 3000 + ")" * 3000 + "(a)").skeletons
    assert len(generalize_examples(examples, UNLIMITED).states) == 2999
