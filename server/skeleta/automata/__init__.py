"""Skeletons, tree automata, and the structural equivalence of grammars.

The definitions follow section 2 of Sakakibara (1988), "Learning Context-Free Grammars from
Structural Data in Polynomial Time":

| In the paper                      | Module                  | Name                        |
|-----------------------------------|-------------------------|-----------------------------|
| skeleton, σ                       | `skeleton`              | `Skeleton`, `sigma`         |
| tree with one `$`, `$`, s # t     | `skeleton`              | `Context`, `HOLE`, `plug`   |
| tree automaton, δ, T(A)           | `deterministic`         | `TreeAutomaton`             |
| minimum tree automaton            | `minimization`          | `minimum_automaton`         |
| Proposition 1, A(G)               | `nondeterministic`      | `NondeterministicAutomaton` |
| Proposition 2, G(A)               | `to_grammar`            | `corresponding_grammar`     |
| structurally equivalent           | `equivalence.antichain` | `difference`                |

The skeletal alphabet is `Grammar.ranks`, and the structural description s(t) is `Tree.skeleton`.
"""

from skeleta.automata.deterministic import TreeAutomaton
from skeleta.automata.equivalence.antichain import Difference, difference
from skeleta.automata.equivalence.weighted_equivalence import (
    WeightedDifference,
    find_weighted_difference,
)
from skeleta.automata.skeleton import Skeleton, sigma
from skeleta.automata.to_grammar import corresponding_grammar

__all__ = [
    "Difference",
    "Skeleton",
    "TreeAutomaton",
    "WeightedDifference",
    "corresponding_grammar",
    "difference",
    "find_weighted_difference",
    "sigma",
]
