"""The API functions that analyze or transform a grammar."""

from collections.abc import Collection
from typing import Any

from skeleta.api.inputs import (
    GrammarLike,
    emit_warnings,
    load_grammar,
    load_grammar_or_document,
    load_source_file,
    load_valid_document,
)
from skeleta.api.nltk_objects import convert_to_nltk_grammar, convert_to_nltk_tree
from skeleta.budget import CHECK_BUDGET_SECONDS, DEFAULT_BUDGET_SECONDS, Budget
from skeleta.diagnostics import Diagnostic
from skeleta.errors import SkeletaError
from skeleta.gc_tuning import raise_gc_threshold
from skeleta.grammar import Grammar, Tree
from skeleta.syntax import compute_format_edits, format_document
from skeleta.text.edit import apply_edits, join_edit_lists
lazy from skeleta import ambiguity, learning, lint
lazy from skeleta.comparison import Comparison, compare_grammars
lazy from skeleta.conversion.convert import convert_grammar, export_chomsky_normal_form
lazy from skeleta.grammar.transform.helper_expansion import expand_helpers
lazy from skeleta.lint.rules import ambiguous, reducible
lazy from skeleta.minimization import (
    ChosenNames,
    Level,
    MinimizationOptions,
    Suggestion,
    find_suggestion,
    select_steps,
)
lazy from skeleta.workspace.settings import Settings


@raise_gc_threshold()
def check(grammar: GrammarLike, *, budget: float = CHECK_BUDGET_SECONDS) -> list[Diagnostic]:
    """Return every diagnostic that the editor shows.

    If an analysis ends without an answer, a Python warning says what was not decided.

    Args:
        grammar: The grammar, which may have syntax errors, or a file with several grammars.
        budget: The time limit for all analyses of one grammar, in seconds.

    Returns:
        A list of `Diagnostic`, each with `code`, `severity`, `message` and `span`. Lines and
        columns count from 0.

    Example:
        >>> [diagnostic.code for diagnostic in skeleta.check("S -> 'a' | Typo")]
        ['undefined-symbol']
    """
    source_file = load_source_file(grammar)
    diagnostics = []
    for document in source_file.documents:
        result = lint.run_all_checks(document, Settings(), Budget(budget))
        emit_warnings(f"not decided: {undecided.message}" for undecided in result.undecided)
        diagnostics += result.diagnostics
    return lint.merge_file_diagnostics(source_file, diagnostics)


@raise_gc_threshold()
def minimize(
    grammar: GrammarLike,
    *,
    level: Level = "all",
    only: Collection[int] | None = None,
    keep: str | Collection[str] = (),
    names: ChosenNames = frozendict(),
    drop_unused: bool = False,
    ignore_probabilities: bool = False,
    budget: float = DEFAULT_BUDGET_SECONDS,
) -> Suggestion:
    """Search for the smallest grammar with the same skeletons and skeleton probabilities.

    Args:
        grammar: The grammar to minimize.
        level: With `"duplicates"`, only merge copies and delete rules that add no skeleton.
        only: The ids of the steps to apply, with those they depend on. The default is all steps.
            The ids are those of a call with the same `grammar`, `level` and `keep`.
        keep: Nonterminals that are not merged, renamed or removed.
        names: By step id, a name to use in place of the suggested one.
        drop_unused: Delete unreachable and unproductive rules.
        ignore_probabilities: Minimize the grammar without its probabilities.
        budget: The time limit in seconds. When it expires, the best verified result is returned.
            Verifying `only` and `names` has the same limit again.

    Returns:
        A `Suggestion`, with `grammar`, `text`, `before`, `after`, `lower_bound`, `minimal`,
        `steps` and `learner`. Each step has `id`, `kind`, `reason`, `symbols`, `name`,
        `depends_on`, `saving` and `warnings`.

    Raises:
        SkeletaError: The grammar has a syntax error or no rules, or an option is not valid for it.

    Example:
        >>> suggestion = skeleta.minimize("grammars/orders.cfg")
        >>> suggestion.before, suggestion.after, suggestion.minimal
        (Size(nonterminals=24, rules=46), Size(nonterminals=13, rules=26), True)
        >>> skeleta.minimize("grammars/json.cfg", names={1: "Container"}).renames
        {'Object': 'Container', 'Array': 'Container'}
    """
    if level not in ("duplicates", "all"):
        raise SkeletaError(f"level must be 'duplicates' or 'all', not {level!r}")
    document = load_valid_document(grammar)
    options = MinimizationOptions(
        suppression_code=reducible.CODE,
        level=level,
        keep=(keep,) if isinstance(keep, str) else tuple(keep),
        ignore_probabilities=ignore_probabilities,
        drop_unused=drop_unused,
    )
    suggestion = find_suggestion(document, Budget(budget), options)
    if only is None and not names:
        return suggestion
    return select_steps(document, suggestion, Budget(budget), only=only, names=names)


@raise_gc_threshold()
def learn(
    teacher: GrammarLike | learning.Teacher, *, budget: float = DEFAULT_BUDGET_SECONDS
) -> learning.LearningResult:
    """Learn a grammar from membership and equivalence queries about skeletons.

    Args:
        teacher: An object with the methods of `skeleta.learning.Teacher`, or a grammar that acts
            as the teacher.
        budget: The time limit in seconds.

    Returns:
        The learned `grammar`, which is None if the learner did not finish, and the `run`, with
        `states`, `membership_queries` and `equivalence_queries`.

    Raises:
        InconsistentTeacherError: The teacher's answers contradict each other.

    Example:
        >>> skeleta.learn("S -> 'a' S 'b' | 'c'").run.states
        1
    """
    source = teacher if isinstance(teacher, learning.Teacher) else load_grammar(teacher)
    return learning.infer_grammar(source, Budget(budget))


@raise_gc_threshold()
def compare(
    a: GrammarLike, b: GrammarLike, *, budget: float = DEFAULT_BUDGET_SECONDS
) -> Comparison:
    """Decide whether two grammars have the same skeletons, sentences and probabilities.

    Args:
        a: The first grammar.
        b: The second grammar.
        budget: The time limit in seconds.

    Returns:
        A `Comparison`. Its `structure`, `sentences` and `probabilities` are `same`, `different` or
        `undecided`, and `witness` shows a difference.

    Raises:
        SkeletaError: A grammar has a syntax error or no rules.

    Example:
        >>> comparison = skeleta.compare("S -> 'a' S | 'a'", "S -> S 'a' | 'a'")
        >>> print(comparison.structure, comparison.sentences)
        different same
    """
    return compare_grammars(load_grammar(a), load_grammar(b), Budget(budget))


@raise_gc_threshold()
def decide_ambiguity(
    grammar: GrammarLike, *, seed: int = 0, budget: float = DEFAULT_BUDGET_SECONDS
) -> ambiguity.AmbiguityResult:
    """Find a sentence with two parse trees, or prove that there is none.

    Args:
        grammar: The grammar to analyze.
        seed: Varies the search order.
        budget: The time limit in seconds.

    Returns:
        An `AmbiguityResult`, with `verdict` (`ambiguous`, `unambiguous` or `undecided`), `witness`,
        `trees`, `shortest`, `checked_length`, `proof`, `causes` and `reason`.

    Raises:
        SkeletaError: The grammar has a syntax error or no rules.

    Example:
        >>> skeleta.decide_ambiguity("S -> 'if' S | 'if' S 'else' S | 'go'").witness
        ('if', 'if', 'go', 'else', 'go')
    """
    source = load_grammar_or_document(grammar)
    if isinstance(source, Grammar):
        result = ambiguity.decide_ambiguity(source, Budget(budget), seed=seed)
        return ambiguity.improve_witnesses(source, result)
    return ambiguous.decide_document_ambiguity(source, Budget(budget), seed=seed)


@raise_gc_threshold()
def convert(
    grammar: GrammarLike,
    *,
    to: str = "nltk",
    remove_left_recursion: bool = False,
    cnf: bool = False,
    keep_weights: bool = False,
    budget: float = DEFAULT_BUDGET_SECONDS,
) -> str:
    """Return the grammar in another notation, with the same sentences and with its comments.

    Each other change that the notation requires is reported as a Python warning.

    Args:
        grammar: The grammar to convert.
        to: `nltk`, `lark` or `gbnf`.
        remove_left_recursion: Rewrite left-recursive rules, as `gbnf` always does.
        cnf: Return Chomsky normal form in NLTK's notation, without comments.
        keep_weights: Do not scale weights that NLTK rejects.
        budget: The time limit for rewriting rules, in seconds.

    Raises:
        SkeletaError: The grammar has a syntax error or no rules, or `to` cannot express it.
        OutOfBudgetError: The budget expired.

    Example:
        >>> print(skeleta.convert("S → a S | b"))
        S -> 'a' S | 'b'
    """
    if cnf and (to != "nltk" or remove_left_recursion):
        raise SkeletaError("`cnf` cannot be combined with `to` or `remove_left_recursion`")
    if cnf:
        text, notes = export_chomsky_normal_form(load_grammar_or_document(grammar), Budget(budget))
    else:
        text, notes = convert_grammar(
            load_valid_document(grammar),
            to,
            Budget(budget),
            keep_weights=keep_weights,
            removes_left_recursion=remove_left_recursion,
        )
    emit_warnings(notes)
    return text


@raise_gc_threshold()
def format_grammar(grammar: GrammarLike) -> str:
    """Return the grammar's text with normalized whitespace.

    Args:
        grammar: The grammar to format. For a Python file or a notebook, the result is the entire
            file, with each grammar in it formatted.

    Raises:
        SkeletaError: The grammar has a syntax error or no rules.

    Example:
        >>> print(skeleta.format_grammar("S->'a'|'b'"))
        S -> 'a' | 'b'
    """
    source_file = load_source_file(grammar)
    if len(source_file.documents) <= 1:
        return format_document(load_valid_document(source_file.get_document()))
    documents = map(load_valid_document, source_file.documents)
    edits = join_edit_lists(map(compute_format_edits, documents))
    return apply_edits(source_file.text, edits)


def to_nltk(value: GrammarLike | Tree) -> Any:
    """Convert a grammar or a tree to NLTK's class. NLTK must be installed.

    Args:
        value: A grammar, or a `Tree`.

    Returns:
        An `nltk.CFG`, an `nltk.PCFG` or an `nltk.Tree`.

    Raises:
        SkeletaError: The grammar has a syntax error, or NLTK rejects its probabilities.

    Example:
        >>> skeleta.to_nltk("S -> 'a' S | 'b'").productions()
        [S -> 'a' S, S -> 'b']
    """
    if isinstance(value, Tree):
        return convert_to_nltk_tree(value)
    grammar = load_grammar(value)
    return convert_to_nltk_grammar(expand_helpers(grammar) if grammar.helpers else grammar)
