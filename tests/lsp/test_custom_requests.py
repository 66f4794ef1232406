"""The JSON of each `skeleta/*` request. `tests/ide` tests their content."""

import re

import pytest
from inline_snapshot import snapshot

from tests.git_support import commit_all, run_git
from tests.lsp.editor import ResponseError

SENTENCE = "I saw an astronomer with telescope"


def test_preview_pages_by_probability_and_locates_rules(open_sample):
    document = open_sample("astronomer.pcfg")
    preview = document.request("skeleta/preview", sentence=SENTENCE, index=0)
    [best] = preview["parses"]
    assert (preview["count"], preview["probability"]) == ("2", "0.000558140625")
    assert (best["probability"], best["share"], best["hasNext"]) == ("0.000334884375", "60%", True)
    assert set(re.findall(r'data-rule="(\d+)"', best["svg"])) == set(preview["rules"])
    rule_texts = {
        rule["text"]: document.get_text(rule["range"]) for rule in preview["rules"].values()
    }
    assert rule_texts["VP -> VP PP"] == "VP PP [0.3]"
    assert (len(preview["choices"]), preview["undecided"]) == (1, None)
    pair = document.request("skeleta/preview", sentence=SENTENCE, index=9, against=0)["parses"]
    assert [(parse["index"], parse["hasNext"]) for parse in pair] == [(1, False), (0, True)]


def test_preview_reports_failure(client):
    document = client.open_document("S -> 'the' N 'hoot'\nN -> 'owls'\n")
    preview = document.request("skeleta/preview", sentence="the owls the")
    assert preview["failure"]["closest"].pop("svg").split()[0] == "<svg"
    assert (preview["count"], preview["parses"]) == ("0", [])
    assert preview["failure"] == snapshot(
        {
            "position": 2,
            "message": '"the" cannot come after "the owls"',
            "notes": ['What can come after "owls": "hoot"', 'The largest pieces: `N` "owls"'],
            "related": [
                {
                    "range": {
                        "start": {"line": 0, "character": 5},
                        "end": {"line": 0, "character": 19},
                    },
                    "message": "`S -> 'the' N 'hoot'` has read \"the owls\", and needs `'hoot'` next",
                },
                {
                    "range": {
                        "start": {"line": 0, "character": 5},
                        "end": {"line": 0, "character": 19},
                    },
                    "message": "\"the\" is in `S -> 'the' N 'hoot'`",
                },
            ],
            "closest": {"sentence": "the owls hoot"},
        }
    )


def test_preview_is_undecided_after_arrow_is_deleted(client):
    document = client.open_document("S -> N 'hoot'\nN -> 'owls'\n")
    document.replace_text("N ->", "N")
    assert document.request("skeleta/preview", sentence="owls hoot") == snapshot(
        {
            "version": 2,
            "words": ["owls", "hoot"],
            "count": "undecided",
            "probability": None,
            "parses": [],
            "rules": {},
            "choices": [],
            "failure": None,
            "undecided": {
                "range": {"start": {"line": 1, "character": 0}, "end": {"line": 1, "character": 8}},
                "message": "syntax error in line 2: this line has no arrow: write a rule as `N -> …`, or start a comment with `#`",
            },
        }
    )
    with pytest.raises(ResponseError, match="syntax error in line 2"):
        document.request("skeleta/addExample", sentence="owls hoot")


def test_trace_lists_steps(client):
    document = client.open_document("S -> 'x'\n")
    assert document.request("skeleta/trace", sentence="x", strategy="best-first") == snapshot(
        {
            "version": 1,
            "steps": [
                {
                    "kind": "expand",
                    "text": "`S -> 'x'`",
                    "position": 0,
                    "stack": ["'x'"],
                    "range": {
                        "start": {"line": 0, "character": 5},
                        "end": {"line": 0, "character": 8},
                    },
                },
                {
                    "kind": "match",
                    "text": '"x"',
                    "position": 1,
                    "stack": [],
                    "range": {
                        "start": {"line": 0, "character": 5},
                        "end": {"line": 0, "character": 8},
                    },
                },
                {
                    "kind": "accept",
                    "text": "every word is matched",
                    "position": 1,
                    "stack": [],
                    "range": None,
                },
            ],
            "truncated": False,
            "undecided": None,
        }
    )


def test_added_example_is_found_and_run(client):
    document = client.open_document("S -> S S | 'a'\n")
    response = document.request("skeleta/addExample", sentence="a a a")
    assert (response["version"], response["outcome"]) == (1, "added")
    document.apply_edits(response["edits"])
    range_ = document.find_range("#> 2 : a a a")
    example = {"sentence": "a a a", "start": None, "region": None}
    assert document.request("skeleta/sentenceAt", position=range_["end"]) == example | {
        "version": 2
    }
    assert document.request("skeleta/runExamples") == {
        "uri": document.uri,
        "version": 2,
        "examples": [example | {"range": range_, "passed": True, "message": "2 trees"}],
    }
    assert document.request("skeleta/addExample", sentence="a a a", shouldParse=True) == {
        "version": 2,
        "edits": [],
        "outcome": "unchanged",
    }


def test_generate_lists_sentences(client):
    document = client.open_document("S -> 'a' S | 'b'\n")
    expected = {"version": 1, "sentences": ["b", "a b", "a a b"]}
    assert document.request("skeleta/generate", count=3) == expected
    with pytest.raises(ResponseError, match=r"invalid parameters for skeleta/generate: .*count"):
        document.request("skeleta/generate", count=10**30)


def test_compare_reports_difference_from_head(client, tmp_path):
    path = tmp_path / "owls.cfg"
    path.write_bytes("S -> N 'hoot'\nN -> 'совы'\n".encode("cp1251"))
    commit_all(tmp_path)
    document = client.open_document(path.read_text("cp1251").replace("N", "Noun"), path.as_uri())
    assert document.request("skeleta/compare", revision="HEAD")["structure"] == "same"
    document.replace_text("'совы'", "'совы' | 'мыши'")
    result = document.request("skeleta/compare", encoding="windows1251")
    [difference] = result["differences"]
    assert difference.pop("svg").startswith("<svg")
    assert result == snapshot(
        {
            "version": 2,
            "structure": "different",
            "sentences": "different",
            "probabilities": None,
            "report": """\
Structure: different.
Sentences: different.
  Only owls.cfg accepts:
    мыши hoot
      (S (Noun мыши) hoot)
      owls.cfg:2: Noun -> 'мыши'\
""",
            "summaries": ["Structure: different.", "Sentences: different."],
            "differences": [
                {
                    "kind": "sentence",
                    "onlyIn": 1,
                    "sentence": "мыши hoot",
                    "rules": {
                        "0": {
                            "range": {
                                "start": {"line": 0, "character": 0},
                                "end": {"line": 0, "character": 0},
                            },
                            "text": "S -> Noun 'hoot'",
                        },
                        "2": {
                            "range": {
                                "start": {"line": 1, "character": 0},
                                "end": {"line": 1, "character": 0},
                            },
                            "text": "Noun -> 'мыши'",
                        },
                    },
                    "responsible": ["2"],
                }
            ],
            "revisionText": """\
S -> N 'hoot'
N -> 'совы'
""",
        }
    )


def test_compare_names_why_revision_is_missing(client, tmp_path):
    def request_error(document, revision="HEAD"):
        with pytest.raises(ResponseError, match=r"^cannot ") as error:
            document.request("skeleta/compare", revision=revision)
        return str(error.value)

    document = client.open_document("S -> 'a'\n", (tmp_path / "new.cfg").as_uri())
    messages = [request_error(client.open_document("S -> 'a'\n")), request_error(document)]
    run_git(tmp_path, "init", "-q")
    messages.append(request_error(document))
    (tmp_path / "other.cfg").write_text("S -> 'b'\n")
    commit_all(tmp_path)
    messages += [request_error(document), request_error(document, "nope")]
    assert messages == snapshot(
        [
            "cannot compare with HEAD: this grammar is not a file on disk. Save it in a git repository and commit it first.",
            "cannot read new.cfg at HEAD: the file is not in a git repository",
            "cannot read new.cfg at HEAD: the repository has no commit yet",
            "cannot read new.cfg at HEAD: the file is not committed there",
            "cannot read new.cfg at nope: the repository has no such revision",
        ]
    )


def test_preview_and_examples_follow_saved_import(client, tmp_path):
    (tmp_path / "words.lark").write_text("%import .nouns.noun\nword: noun\n")
    (path := tmp_path / "nouns.lark").write_text('noun: "owl"\n')
    text = "//> bat\nstart: word\n%import .words.word\n"
    document = client.open_document(text, (tmp_path / "main.lark").as_uri())
    assert document.request("skeleta/preview", sentence="bat")["count"] == "0"
    imported = client.open_document(path.read_text(), path.as_uri())
    imported.replace_text("owl", "bat")
    path.write_text(imported.text)
    imported.save()
    assert document.request("skeleta/preview", sentence="bat")["count"] == "1"
    assert [item["passed"] for item in document.request("skeleta/runExamples")["examples"]] == [
        True
    ]


def test_compare_reads_imports_from_revision(client, tmp_path):
    (path := tmp_path / "main.lark").write_text("start: noun\n%import .nouns.noun\n")
    (tmp_path / "nouns.lark").write_text('noun: "owl"\n')
    commit_all(tmp_path)
    (tmp_path / "nouns.lark").write_text('noun: "owl" | "bat"\n')
    result = client.open_document(path.read_text(), path.as_uri()).request("skeleta/compare")
    assert [(item["onlyIn"], item["sentence"]) for item in result["differences"]] == [(1, "bat")]


def test_compare_selects_embedded_grammar_by_name_in_revision(client, tmp_path):
    old_line = "old = CFG.fromstring(\"S -> 'a'\")\n"
    (path := tmp_path / "homework.py").write_text(old_line)
    commit_all(tmp_path)
    document = client.open_document(
        f"new = CFG.fromstring(\"S -> 'b'\")\n{old_line}", path.as_uri()
    )
    assert document.request("skeleta/compare", region="old")["structure"] == "same"
    with pytest.raises(
        ResponseError, match=r"^cannot compare: HEAD has no readable grammar `new`$"
    ):
        document.request("skeleta/compare", region="new")
