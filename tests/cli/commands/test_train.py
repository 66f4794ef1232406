from pathlib import Path

import nltk
import pytest
from inline_snapshot import snapshot

TREES = "(S (N owls) (V hoot))\n(S (N owls) (V hunt))\n(S (N mice) (V hunt)) (S (N owls) (V hunt))"
GRAMMAR = "# Birds\nS -> N V\n\nN -> 'owls' | 'mice'  # nouns\nV -> 'hoot' | 'hunt'\n"
TRAINED_GRAMMAR = (
    "# Birds\nS -> N V [1.0]\n\nN -> 'owls' [0.75] | 'mice' [0.25]  # nouns\n"
    "V -> 'hoot' [0.25] | 'hunt' [0.75]\n"
)


@pytest.fixture
def path(write_file):
    return write_file("birds.pcfg", GRAMMAR)


def test_train_changes_file_only_with_write(run_skeleta, path):
    assert run_skeleta("train", path, "--trees", "-", stdin=TREES).stdout == TRAINED_GRAMMAR
    assert path.read_text() == GRAMMAR
    assert run_skeleta("train", path, "--trees", "-", "--write", stdin=TREES).stdout == ""
    assert path.read_text() == TRAINED_GRAMMAR


def test_train_on_sentences_replaces_weights(run_skeleta, path):
    path.write_text(TRAINED_GRAMMAR.replace("0.75", "0.5").replace("0.25", "0.5"))
    sentences = "owls hoot\nowls hunt\nmice hunt\nowls hunt\nrooks caw\n0 : mice hoot"
    result = run_skeleta("train", path, "--sentences", "-", stdin=sentences)
    assert result.stdout == TRAINED_GRAMMAR
    assert result.stderr == snapshot("""\
Inside-outside converged after 2 iterations.
Skipped 1 sentence with probability 0.
The perplexity went from 2 to 1.7548.
""")


def test_train_adds_missing_rules_only_on_request(run_skeleta, path):
    trees = TREES + "(S (N rooks) (V hunt))"
    assert run_skeleta("train", path, "--trees", "-", stdin=trees).stderr == snapshot("""\
Counted the rules in 5 trees.
Ignored rules that are not in the grammar (see `--add-rules`): `N -> 'rooks'`.
""")
    assert run_skeleta(
        "train", path, "--trees", "-", "--add-rules", stdin=trees
    ).stdout == snapshot("""\
# Birds
S -> N V [1.0]

N -> 'owls' [0.6] | 'mice' [0.2]  # nouns
N -> 'rooks' [0.2]
V -> 'hoot' [0.2] | 'hunt' [0.8]
""")


def test_train_reports_nonterminals_missing_from_trees(run_skeleta, path):
    path.write_text(
        "S -> 'a' [0.5] | V [0.2] | W [0.3]\nV -> 'v' [0.9] | 'u' [0.1]\nW -> 'w' | 'x'"
    )
    assert run_skeleta("train", path, "--trees", "-", stdin="(S a)").stderr == snapshot("""\
Counted the rules in 1 tree.
The data never use `V`, whose rules keep their proportions.
The data never use `W`, whose rules get equal probabilities.
Unused rules have probability 0 (see `--smoothing`): `S -> V` and `S -> W`.
""")


def test_train_creates_missing_file(run_skeleta):
    tree = "( (S (PRP$ its) (, ,) (N wing)) )"
    run_skeleta("train", "new.pcfg", "--trees", "-", "--write", stdin=tree)
    parser = nltk.ViterbiParser(nltk.PCFG.fromstring(Path("new.pcfg").read_text()))
    [parse] = parser.parse(["its", ",", "wing"])
    assert parse.prob() == 1


def test_train_induces_grammar_from_sentences(run_skeleta):
    options = "--sentences", "-", "--nonterminals", 3, "--iterations", 5, "--format", "json"
    report = run_skeleta("train", *options, stdin="a b\na a b b").json
    assert report["log_likelihoods"] == sorted(report["log_likelihoods"])
    assert len(report["log_likelihoods"]) == 6
    assert list(nltk.ViterbiParser(nltk.PCFG.fromstring(report["grammar"])).parse(["a", "b"]))


def test_train_removes_annotations_by_default(run_skeleta, path):
    tree = "( (S (NP-SBJ-1 (N dogs)) (VP (V try) (S (NP-SBJ (-NONE- *-1)) (VP (V bark))))) )"
    path.write_text(run_skeleta("train", "--trees", "-", stdin=tree).stdout)
    assert run_skeleta("parse", path, "dogs try bark").exit_code == 0
    path.write_text(run_skeleta("train", "--trees", "-", "--keep-annotations", stdin=tree).stdout)
    assert run_skeleta("parse", path, "dogs try *-1 bark").exit_code == 0


def test_train_reads_brackets_that_parse_prints(run_skeleta, path):
    path.write_text("S -> <noun phrase> 'a\\' | 'no'\n<noun phrase> -> 'ice cream' | 'ice'\n")
    trees = run_skeleta("parse", path, "'ice cream' a\\", "--format", "brackets").stdout
    assert run_skeleta("train", path, "--trees", "-", "--add-rules", stdin=trees).stdout == (
        "S -> <noun phrase> 'a\\' [1.0] | 'no' [0.0]\n"
        "<noun phrase> -> 'ice cream' [1.0] | 'ice' [0.0]\n"
    )


def test_train_matches_renamed_labels_of_induced_grammar(run_skeleta, path):
    trees = "(S (PRP$ my) (N owl) (. .)) (S (N owl) (. !))"
    induced_text = run_skeleta("train", "--trees", "-", stdin=trees).stdout
    path.write_text(induced_text)
    arguments = "train", path, "--trees", "-", "--add-rules"
    assert run_skeleta(*arguments, stdin=trees).stdout == induced_text
    extended_text = run_skeleta(*arguments, stdin=trees + "(S (N owl) (, ,))").stdout
    assert len(nltk.PCFG.fromstring(extended_text).productions()) == 8


def test_parse_matches_tags_to_renamed_labels_of_induced_grammar(run_skeleta, path):
    path.write_text(run_skeleta("train", "--trees", "-", stdin="(S (PRP$ my) ($ $) (CD 5))").stdout)
    assert path.read_text() == snapshot("""\
%start S
S -> PRP_S dollar CD [1.0]
PRP_S -> 'my' [1.0]
dollar -> '$' [1.0]
CD -> '5' [1.0]
""")
    assert run_skeleta("parse", path, "her/PRP$ $/$ 6/CD", "--tagged").exit_code == 0


def test_train_rejects_invalid_data_without_writing(run_skeleta, path):
    cases = [
        ((), ""),
        (("--trees", "-"), "(S (N owls)"),
        (("--trees", "-"), ""),
        (("--trees", "-"), "(X y)"),
        (("--sentences", "-"), "rooks caw"),
    ]
    results = [
        run_skeleta("train", path, "--write", *options, stdin=data) for options, data in cases
    ]
    assert {result.exit_code for result in results} == {2}
    assert [result.stderr for result in results] == snapshot(
        [
            "skeleta: training data is missing: pass `--trees FILE` or `--sentences FILE`\n",
            "skeleta: <stdin>, line 1, column 1: this tree is never closed: add a `)`, or write a bracket in a word as `\\(`\n",
            "skeleta: there is no tree and no sentence to learn from\n",
            "skeleta: the trees use none of the grammar's rules, only `X -> 'y'`\n",
            "skeleta: the grammar gives no sentence a probability above 0\n",
        ]
    )
    assert path.read_text() == GRAMMAR


def test_train_rejects_syntax_error(run_skeleta, path):
    path.write_text(GRAMMAR + "V -> 'hide")
    assert run_skeleta("train", path, "--trees", "-", stdin=TREES).exit_code == 2
