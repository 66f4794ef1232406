"""Learn a parenthesis grammar from queries about sentences (Sakakibara 1988, Corollary 4).

Every rule of a parenthesis grammar has the form A -> [ α ], so a sentence encodes its skeleton.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from skeleta.automata.deterministic import TreeAutomaton
from skeleta.automata.skeleton import EMPTY_NODE, Skeleton, Subtree, convert_to_tree
from skeleta.automata.to_grammar import corresponding_grammar
from skeleta.errors import SkeletaError
from skeleta.grammar import Grammar, Rule, Terminal, Tree


@dataclass(frozen=True)
class ParenthesisTeacher:
    """A `Teacher` built from two functions on bracketed sentences and ordinary grammars.

    Attributes:
        accepts: Returns whether a list of tokens is in the language.
        refute: Given a parenthesis grammar, returns a sentence that it misclassifies, or `None`.
        opening: The opening bracket token.
        closing: The closing bracket token.

    Example:
        >>> from skeleta.learning import learn
        >>> sentence = ["[", "a", "]"]
        >>> teacher = ParenthesisTeacher(
        ...     accepts=lambda tokens: tokens == sentence,
        ...     refute=lambda grammar: None if Terminal("a") in grammar.terminals else sentence,
        ... )
        >>> print(*teacher.grammar(learn(teacher).automaton).rules)
        Q0 -> '[' 'a' ']'
    """

    accepts: Callable[[list[str]], bool]
    refute: Callable[[Grammar], Sequence[str] | None]
    opening: str = "["
    closing: str = "]"

    def member(self, skeleton: Skeleton) -> bool:
        """Call `accepts` with the bracketed sentence of `skeleton`."""
        return self.accepts(self.encode_skeleton(skeleton))

    def counterexample(self, hypothesis: TreeAutomaton) -> Skeleton | None:
        """Call `refute` with the parenthesis grammar of `hypothesis`, and parse its sentence."""
        sentence = self.refute(self.grammar(hypothesis))
        return None if sentence is None else self.parse_sentence(sentence)

    def grammar(self, automaton: TreeAutomaton) -> Grammar:
        """Return G(`automaton`) as a parenthesis grammar: each right-hand side is in brackets."""
        grammar = corresponding_grammar(automaton)
        opening, closing = Terminal(self.opening), Terminal(self.closing)
        rules = [Rule(rule.lhs, (opening, *rule.rhs, closing)) for rule in grammar.rules]
        return Grammar(grammar.start, tuple(rules))

    def encode_skeleton(self, skeleton: Skeleton) -> list[str]:
        """Return the tokens of `skeleton`, with brackets around the children of each node."""
        tokens = []
        stack: list[Tree | str] = [convert_to_tree(skeleton)]
        while stack:
            node = stack.pop()
            if isinstance(node, Tree):
                stack += [self.closing, *reversed(node.children), self.opening]
            else:
                tokens.append(node)
        return tokens

    def parse_sentence(self, sentence: Sequence[str]) -> Skeleton:
        """Return the skeleton that the bracketed `sentence` encodes.

        Raises:
            SkeletaError: `sentence` is not one balanced pair of brackets with its content.
        """
        partial_nodes = [EMPTY_NODE]  # The first entry collects the top-level items.
        child: Subtree
        for token in sentence:
            if token == self.opening:
                partial_nodes.append(EMPTY_NODE)
                continue
            if token == self.closing and len(partial_nodes) > 1:
                child = partial_nodes.pop()
            else:
                child = Terminal(token)
            partial_nodes[-1] = Skeleton(partial_nodes[-1], child)
        top_level = partial_nodes[0]
        skeleton = top_level.last_child
        if len(partial_nodes) > 1 or top_level.rank != 1 or not isinstance(skeleton, Skeleton):
            raise SkeletaError(f"`{' '.join(sentence)}` is not enclosed in one pair of brackets")
        return skeleton
