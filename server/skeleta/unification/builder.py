"""Build the graph of a written rule or category."""

from skeleta.grammar.features import (
    FALSE,
    SLASH_FEATURE,
    Category,
    Collection,
    FeatureRule,
    Reference,
    Structure,
    Term,
    Value,
    Variable,
)
from skeleta.unification.evaluation import build_term, evaluate_collection, index_values
from skeleta.unification.graph import LIST, STRUCTURE, VARIABLE, Node, NodeValue
from skeleta.unification.logic import parse_term


class GraphBuilder:
    """Builds categories that share their variables. The reader limits the recursion depth."""

    def __init__(self) -> None:
        self._variables: dict[str, Node] = {}
        self._tagged_nodes: dict[str, Node] = {}

    def build_rule(self, rule: FeatureRule) -> Node:
        """Return a list of the left-hand side and the categories of the right-hand side."""
        categories = rule.lhs, *rule.rhs_categories
        return Node(LIST, index_values(map(self.build_category, categories)))

    def build_category(self, category: Category) -> Node:
        self._tagged_nodes = {}
        return self._build_structure(category.structure)

    def _build_structure(self, structure: Structure) -> Node:
        node = self._tagged_nodes[structure.tag] = Node(STRUCTURE, {})
        node.arcs = {
            feature: value if isinstance(value, str) else self._build_value(value)
            for feature, value in structure.features
        }
        if node.arcs.get(SLASH_FEATURE) == FALSE:
            del node.arcs[SLASH_FEATURE]
        return node

    def _build_value(self, value: Value) -> NodeValue:
        match value:
            case Variable(name):
                return self._get_variable(name)
            case Structure():
                return self._build_structure(value)
            case Reference(tag):
                return self._tagged_nodes[tag]
            case Term(text):
                template, names = parse_term(text)
                return build_term(template, list(map(self._get_variable, names)))
            case Collection(kind, items, tag) if kind is LIST:
                node = self._tagged_nodes[tag] = Node(LIST, {})
                node.arcs = index_values(map(self._build_value, items))
                return node
            case Collection(kind, items):
                return evaluate_collection(kind, list(map(self._build_value, items)))
            case _:
                return value

    def _get_variable(self, name: str) -> Node:
        """Only a logic variable keeps its name, which gives its type."""
        if name not in self._variables:
            self._variables[name] = Node(VARIABLE, {}, "" if name.startswith("?") else name)
        return self._variables[name]
