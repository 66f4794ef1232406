"""Examples and a simulated person for the tests of learning from examples."""

from pathlib import Path

from skeleta.automata import corresponding_grammar, difference
from skeleta.automata.minimization import minimum_automaton
from skeleta.budget import UNLIMITED
from skeleta.learning import GrammarTeacher, LearningSession, read_examples
from skeleta.learning.examples.bracketing import ExampleSet
from skeleta.learning.teachers.rule_sample import build_rule_sample
from skeleta.syntax import read

ROOT = Path(__file__).parents[3]

ASTRONOMER_EXAMPLES = (ROOT / "benchmarks/examples/astronomer.txt").read_text("utf-8")
ENGLISH_EXAMPLES = (ROOT / "benchmarks/examples/english.txt").read_text("utf-8")


def load_sample_grammar(name):
    return read((ROOT / "grammars" / name).read_text("utf-8")).grammar


def build_representative_examples(grammar):
    """Return skeletons that use every transition of the minimum automaton of `grammar`."""
    deterministic = corresponding_grammar(minimum_automaton(grammar))
    return ExampleSet(build_rule_sample(deterministic, deterministic.start, UNLIMITED), {})


def start_interactive_session(examples_text, log=None):
    return LearningSession(read_examples(examples_text), log, is_interactive=True)


def answer_truthfully(session, question, grammar):
    is_member = GrammarTeacher(grammar).member
    indices = [index for index, skeleton in enumerate(question.skeletons) if is_member(skeleton)]
    session.answer_question(question, indices)


def complete_session(session, grammar):
    """Answer all questions from `grammar`, and return them."""
    questions = []
    while question := session.find_question():
        questions.append(question)
        answer_truthfully(session, question, grammar)
    return questions


def has_learned(session, grammar):
    return difference(session.build_grammar().grammar, grammar) is None
