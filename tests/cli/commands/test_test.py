import csv
import io

import pytest
from inline_snapshot import snapshot

import skeleta

REFERENCE = "S -> N V | N V N\nN -> 'owls' | 'mice'\nV -> 'hunt'\n"


@pytest.fixture(autouse=True)
def write_submissions(write_file):
    write_file("reference.cfg", REFERENCE)
    write_file("tests.txt", "# Comment\nowls hunt\n1 : owls hunt mice\n*hunt owls\n")
    write_file("class/correct.cfg", "S -> N P\nP -> 'hunt' | 'hunt' N\nN -> 'owls' | 'mice'\n")
    write_file("class/garbage.cfg", "\0\0PK\3\4")
    write_file("class/syntax.cfg", "# skeleta: ignore-file[syntax]\nS -> N V\nN -> 'owls\n")
    write_file(
        "class/wrong.cfg",
        "# skeleta: ignore-file[undefined-symbol]\n"
        "S -> N V | V N | X\nN -> 'owls' | 'bats'\nV -> 'hunt'\n",
    )


def test_test_command_prints_row_for_each_submission(run_skeleta):
    result = run_skeleta(
        "test", "class", "--sentences", "tests.txt", "--reference", "reference.cfg"
    )
    assert (result.exit_code, result.stderr) == (1, "")
    assert result.stdout == snapshot("""\
grammar            passed  failed  sentences  errors  language
class/correct.cfg       3       0  ...             0  same
class/garbage.cfg       0       3  FFF             1
class/syntax.cfg        0       3  FFF             1
class/wrong.cfg         1       2  .FF             1  different

class/garbage.cfg
  error:   class/garbage.cfg is a binary file, not text

class/syntax.cfg
  error:   line 3: the quote of `'owls` is never closed: write `'owls'`

class/wrong.cfg
  error:   line 2: Undefined nonterminal `X`
  failed:  1 : owls hunt mice
  failed:  *hunt owls
  missing: owls hunt owls
  extra:   hunt owls
  missing words: "mice"
  extra words: "bats"
""")


def test_test_command_lists_differences_over_shared_vocabulary(run_skeleta):
    arguments = "--sentences", "tests.txt", "--reference", "reference.cfg", "--format", "json"
    wrong, absent = run_skeleta("test", "class/wrong.cfg", "absent.cfg", *arguments).json
    keys = "path", "passed", "failed", "missing", "extra"
    assert [wrong[key] for key in keys] == [
        "class/wrong.cfg",
        1,
        2,
        ["owls hunt owls"],
        ["hunt owls"],
    ]
    assert [absent[key] for key in keys] == ["absent.cfg", 0, 3, [], []]


def test_test_command_succeeds_for_equivalent_grammar(run_skeleta):
    assert run_skeleta("test", "class/correct.cfg", "--reference", "reference.cfg").exit_code == 0


def test_submission_cannot_change_reading_of_sentences(run_skeleta, write_file):
    write_file("tests.txt", "Owls hunt.\n* owls\n")
    write_file("star.cfg", "# skeleta: prose\nS -> 'owls' 'hunt' | 'owls' | '*' 'owls'\n")
    arguments = "test", "star.cfg", "reference.cfg", "--sentences", "tests.txt", "--format", "json"
    assert [row["results"] for row in run_skeleta(*arguments).json] == [
        [False, False],
        [False, True],
    ]
    assert run_skeleta(*arguments, "--prose").json[1]["results"] == [True, True]


def test_csv_cells_stay_text(run_skeleta, write_file):
    write_file("=1+1.cfg", "S -> '=' '1' | '1/2'\n")
    write_file("tests.txt", "= 1\n1/2\n-1\nTRUE\n")
    result = run_skeleta("test", "=1+1.cfg", "--sentences", "tests.txt", "--format", "csv")
    header, row = csv.reader(io.StringIO(result.stdout))
    assert header[-4:] == ["'= 1", "'1/2", "'-1", "'TRUE"]
    assert row[:3] + row[-4:] == ["'=1+1.cfg", "2", "2", "pass", "pass", "fail", "fail"]


def test_test_command_warns_of_failing_reference(run_skeleta, write_file):
    write_file("tests.txt", "owls\n")
    result = run_skeleta(
        "test", "class", "--sentences", "tests.txt", "--reference", "reference.cfg"
    )
    assert result.stderr == "reference.cfg itself fails line 1 of the sentences.\n"


@pytest.mark.parametrize(
    ("submission", "reference"),
    [
        ("S -> 'soup'", REFERENCE),
        ("S -> 'Owls' 'hunt'", "S -> 'owls' 'hunt'"),
        ("S -> 'a'", "S -> 'a' | Exp"),
    ],
)
def test_vacuous_equality_is_undecided(run_skeleta, write_file, submission, reference):
    write_file("g.cfg", submission)
    write_file("reference.cfg", reference)
    result = run_skeleta("test", "g.cfg", "--reference", "reference.cfg", "--format", "json")
    assert (result.exit_code, result.json[0]["language"]) == (3, "undecided")


def test_grade_grammars_requires_sentences_or_reference():
    with pytest.raises(skeleta.SkeletaError, match="the tests are missing"):
        skeleta.grade_grammars([REFERENCE], ["# Comment"])


def test_test_command_grades_text_files_and_names_skipped_files(run_skeleta, write_file):
    write_file("upload/ada/homework.txt", REFERENCE)
    write_file("upload/ben/homework.cfg.TXT", REFERENCE.replace("\n", "\r\n"), "utf-16")
    write_file("upload/cy.bnf", "<S> ::= owls hunt\n")
    write_file("upload/dee.docx", "PK\3\4")
    write_file("upload/README.txt", "Submitted before the deadline.\n")
    write_file("upload/.DS_Store", "\0")
    write_file("upload/tests.txt", "owls hunt\nowls hunt mice\n*owls -> mice\n")
    result = run_skeleta("test", "upload", "--sentences", "upload/tests.txt", "--format", "json")
    assert [(row["path"], row["passed"], row["failed"]) for row in result.json] == [
        ("upload/cy.bnf", 2, 1),
        ("upload/ada/homework.txt", 3, 0),
        ("upload/ben/homework.cfg.TXT", 3, 0),
    ]
    assert result.stderr == (
        "Skipped 2 files without a recognized grammar: upload/README.txt and upload/dee.docx.\n"
    )


def test_test_command_gives_row_to_python_file_without_grammar(run_skeleta, write_file):
    write_file("ada.py", "import nltk\n")
    arguments = "reference.cfg", "ada.py", "--sentences", "tests.txt", "--format", "json"
    result = run_skeleta("test", *arguments)
    assert result.exit_code == 1
    assert [(row["path"], row["errors"]) for row in result.json] == [
        ("reference.cfg", []),
        ("ada.py", ["ada.py passes no grammar to NLTK's `fromstring` or to `Lark`"]),
    ]


def test_test_command_lists_undecided_sentences(run_skeleta):
    result = run_skeleta("test", "reference.cfg", "--sentences", "-", "--budget", 0, stdin="owls")
    assert (result.exit_code, result.stdout.splitlines()[-1]) == (3, "  undecided: owls")
