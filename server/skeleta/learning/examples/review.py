"""The questions for a person only: reviews of new sentences, and conflicts between answers."""

import random
from collections.abc import Collection, Mapping, Sequence

from skeleta.automata.deterministic import TreeAutomaton
from skeleta.automata.skeleton import HOLE, Skeleton, get_size
from skeleta.learning.examples.example_table import ExampleTable
from skeleta.learning.examples.question import Question, QuestionKind

_MAX_REVIEW_SENTENCES = 12


def select_review_sentences(
    table: ExampleTable, answers: Mapping[Skeleton, bool], seed: int
) -> list[Skeleton]:
    """Return skeletons of the hypothesis that have no answer yet.

    Each is an accepted skeleton with one subtree replaced, from as many sites as possible. Those
    come first in which the parent of the replacement is not known to occur anywhere.
    """
    generator = random.Random(seed)
    candidates: list[tuple[bool, int, float, Skeleton]] = []
    for site in table.sites:
        if site.child not in table.blocks:
            continue
        members = table.blocks[site.child].members
        rank = 0
        for member in generator.sample(members, len(members)):
            table.budget.raise_if_expired()
            skeleton = site.context.plug(member)
            if skeleton not in answers:
                is_live = site.replace_child(member) in table.live_nodes
                # The random factor varies the sites, and still prefers short sentences.
                candidates.append((is_live, rank, skeleton.size * generator.random(), skeleton))
                rank += not is_live
    candidates.sort(key=lambda candidate: candidate[:-1])
    skeletons = list(dict.fromkeys(candidate[-1] for candidate in candidates))
    return sorted(skeletons[:_MAX_REVIEW_SENTENCES], key=get_size)


def build_conflict_question(
    table: ExampleTable,
    hypothesis: TreeAutomaton,
    misclassified: Sequence[Skeleton],
    examples: Collection[Skeleton],
) -> Question:
    """Ask again about tests that `hypothesis` misclassifies, and the answers that cause that."""
    skeletons: dict[Skeleton, None] = {}
    for skeleton in misclassified:
        skeletons[skeleton] = None
        site, subtree = table.tests[skeleton]
        if hypothesis.accepts(skeleton):
            # Another accepted skeleton has the same transition.
            node, _ = table.find_lowest_new_node(skeleton)
            skeletons[table.sources[table.get_representative(node)]] = None
        elif table.blocks[subtree] is not table.blocks[site.child]:
            # The subtree fits this site, but differs from its child in another context.
            context = table.find_separator(subtree, site.child)
            for member in subtree, site.child:
                if isinstance(member, Skeleton) or context is not HOLE:
                    skeletons[context.plug(member)] = None
    return Question(
        QuestionKind.CONFLICT,
        [skeleton for skeleton in skeletons if skeleton not in examples],
        evidence=[skeleton for skeleton in skeletons if skeleton in examples],
    )
