"""An exact equivalence check and generators of reducible grammars, independent of the product."""

from fractions import Fraction
from itertools import product
from random import Random

from skeleta.budget import Budget
from skeleta.grammar import Grammar, Rule, Terminal
from skeleta.grammar.transform.trim import remove_rules
from skeleta.minimization import MinimizationOptions, find_suggestion
from skeleta.minimization.scope import compute_scope, find_unused_rules
from skeleta.syntax import read

SUPPRESSION_CODE = "reducible"


def minimize_text(text, budget=None, **options):
    """Return the final suggestion for `text`."""
    return minimize_document(read(text), budget, **options)


def minimize_document(document, budget=None, **options):
    return find_suggestion(
        document, budget or Budget(60), MinimizationOptions(SUPPRESSION_CODE, **options)
    )


def assert_nothing_discarded(suggestion):
    assert not [note for note in suggestion.notes if "discarded" in note]


def build_initial_state(grammar):
    roots = [grammar.start]
    return compute_scope(
        remove_rules(grammar, find_unused_rules(grammar, roots)), roots
    ).initial_state


def have_same_skeletons(first, second, root_pairs=None):
    states = _compute_joint_states(first, second)
    return all(
        (first_root in first_symbols) == (second_root in second_symbols)
        for first_symbols, second_symbols in states
        for first_root, second_root in root_pairs or [(first.start, second.start)]
    )


def find_extended_names(old, new):
    """Return the nonterminals of both grammars that derive a skeleton in `new` only."""
    names = set(old.nonterminals).intersection(new.nonterminals)
    states = _compute_joint_states(old, new)
    return {name for old_names, new_names in states for name in names & new_names - old_names}


def _compute_joint_states(first, second):
    """Run the subset construction on both grammars at once.

    A state is a pair of sets: the symbols of each grammar that derive some skeleton.
    """
    grammars = (first, second)
    defined_names = [{rule.lhs for rule in grammar.rules} for grammar in grammars]
    tagged_rules = [(tag, rule) for tag, grammar in enumerate(grammars) for rule in grammar.rules]
    rhs_symbols = {symbol for _, rule in tagged_rules for symbol in rule.rhs}
    ranks = {len(rule.rhs) for _, rule in tagged_rules}
    states = {tuple(frozenset({leaf} - names) for names in defined_names) for leaf in rhs_symbols}
    while True:
        new_states = set(states)
        for rank in ranks:
            rule_sets = {
                frozenset((tag, rule) for tag, rule in tagged_rules if len(rule.rhs) == rank)
            }
            for position in range(rank):
                rule_sets = {
                    frozenset(
                        (tag, rule) for tag, rule in rules if rule.rhs[position] in state[tag]
                    )
                    for rules, state in product(rule_sets, states)
                }
            for rules in rule_sets:
                new_states.add(
                    tuple(frozenset(rule.lhs for tag, rule in rules if tag == i) for i in (0, 1))
                )
        if new_states == states:
            break
        states = new_states
    return states


def generate_reduced_grammar(seed, *, weighted=False, max_nonterminals=5):
    """Return a random grammar in which every nonterminal is reachable and productive."""
    random = Random(seed)
    names = ["S", *(f"N{number}" for number in range(random.randint(1, max_nonterminals - 1)))]
    terminals = [Terminal(word) for word in "abc"]
    symbols = terminals + names
    rules = []
    for index, name in enumerate(names):
        rhs_list = [tuple(random.choices(terminals, k=random.choice([0, 1, 1, 1, 2])))]
        for _ in range(random.randint(0, 2)):
            rhs_list.append(tuple(random.choices(symbols, k=random.randint(1, 3))))
        if index + 1 < len(names):
            rhs = [names[index + 1], *random.choices(symbols, k=random.randint(0, 1))]
            rhs_list.append(tuple(random.sample(rhs, len(rhs))))
        counts = {rhs: random.randint(1, 5) for rhs in dict.fromkeys(rhs_list)}
        for rhs, count in counts.items():
            rules.append(
                Rule(name, rhs, Fraction(count, sum(counts.values())) if weighted else None)
            )
    return Grammar("S", tuple(rules))


def add_redundant_nonterminals(grammar, seed, count):
    """Clone or split `count` random nonterminals, which preserves skeletons and probabilities."""
    random = Random(seed)
    for number in range(count):
        name = random.choice(grammar.nonterminals)
        can_split = name != grammar.start and len(grammar.rule_indices_by_lhs[name]) > 1
        iter_rules = (
            _iter_split_rules if can_split and random.random() < 0.5 else _iter_cloned_rules
        )
        grammar = Grammar(grammar.start, tuple(iter_rules(grammar, name, f"X{number}", random)))
    return grammar


def _iter_cloned_rules(grammar, name, new_name, random):
    copies = [rule._replace(lhs=new_name) for rule in grammar.rules if rule.lhs == name]
    for rule in [*grammar.rules, *copies]:
        rhs = [random.choice([name, new_name]) if symbol == name else symbol for symbol in rule.rhs]
        yield rule._replace(rhs=tuple(rhs))


def _iter_split_rules(grammar, name, new_name, random):
    rule_indices = list(grammar.rule_indices_by_lhs[name])
    moved_indices = random.sample(rule_indices, random.randint(1, len(rule_indices) - 1))
    moved_weight = sum(grammar.rules[index].weight or 0 for index in moved_indices)
    total_weights = {new_name: moved_weight, name: 1 - moved_weight}
    for index, rule in enumerate(grammar.rules):
        lhs = new_name if index in moved_indices else rule.lhs
        choices = ([name, new_name] if symbol == name else [symbol] for symbol in rule.rhs)
        for rhs in product(*choices):
            weight = rule.weight
            if weight is not None:
                weight /= total_weights.get(lhs, 1)
                for symbol in rhs:
                    weight *= total_weights.get(symbol, 1)
            yield Rule(lhs, rhs, weight)


def format_exact_grammar(grammar):
    """Return the text of `grammar` with its weights as fractions, which `write` would round."""
    lines = [f"%start {grammar.start}"]
    for lhs, rhs, weight in grammar.rules:
        weight_suffix = "" if weight is None else f" [{weight}]"
        lines.append(" ".join([lhs, "->", *map(str, rhs)]) + weight_suffix)
    return "\n".join(lines) + "\n"
