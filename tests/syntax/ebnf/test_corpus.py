"""Real GBNF and ABNF files, against a matcher that works on the syntax tree alone."""

import csv
import json
from collections import defaultdict
from itertools import islice
from random import Random

import pytest

import skeleta
from skeleta.parsing import parse
from skeleta.syntax import format_document
from skeleta.syntax.ebnf import ast
from tests.syntax import invariants

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::UserWarning")]

PATHS = [
    *(
        f"gbnf/{name}.gbnf"
        for name in ["arithmetic", "c", "chess", "japanese", "json", "list", "sql"]
    ),
    *(f"gbnf/{name}" for name in ["json-arr.gbnf", "emoji.ebnf", "geo_query.ebnf", "smiles.ebnf"]),
    *(f"abnf/{name}.abnf" for name in ["abnf", "email", "json", "jsonpath", "toml"]),
]


def is_match(tree, start, text):
    """Compute the end offsets of each name at each offset, up to a fixpoint."""
    alternatives = defaultdict(list)
    for definition in tree.statements:
        alternatives[definition.name] += definition.alternatives
    ends, visited = defaultdict(frozenset), set()

    def match_choice(choice, offsets):
        results = set()
        for alternative in choice:
            current = offsets
            for item in alternative.items:
                current = current and match_item(item, current)
            results |= current
        return results

    def match_name(name, offset):
        if (name, offset) not in visited:
            visited.add((name, offset))
            ends[name, offset] = frozenset(match_choice(alternatives[name], {offset}))
        return ends[name, offset]

    def match_item(item, offsets):
        match item:
            case ast.Reference(name):
                return {end for offset in offsets for end in match_name(name, offset)}
            case ast.Literal(literal, ignores_case=ignores_case):
                fold = str.lower if ignores_case else str
                return {
                    i + len(literal) for i in offsets if fold(text[i:]).startswith(fold(literal))
                }
            case ast.CharacterClass(ranges):
                codes = {i: ord(text[i]) for i in offsets if i < len(text)}
                return {i + 1 for i in codes if any(a <= codes[i] <= b for a, b in ranges)}
            case ast.Group(choice):
                return match_choice(choice, offsets)
        for _ in range(item.minimum):
            offsets = match_item(item.item, offsets)
        results = set(offsets)
        for _ in range(len(text) if item.maximum is None else item.maximum - item.minimum):
            offsets = offsets and match_item(item.item, offsets) - results
            results |= offsets
        return results

    while True:
        previous_ends = dict(ends)
        visited.clear()
        match_name(start, 0)
        if ends == previous_ends:
            return len(text) in ends[start, 0]


def iter_test_texts(document, count):
    """Yield `count` sampled sentences, each followed by three mutations."""
    random = Random(0)
    for words in islice(skeleta.generate(document, seed=0, max_length=60), count):
        text = "".join(words)
        yield text
        for removed_count, inserted_count in [(1, 0), (0, 1), (1, 1)]:
            index = random.randrange(len(text) + 1)
            inserted = random.choice(text + 'aZ0 "\n,é') * inserted_count
            yield text[:index] + inserted + text[index + removed_count :]


@pytest.mark.parametrize("path", PATHS)
def test_corpus_file_agrees_with_matcher_and_manifest(corpus, path):
    file = corpus / path
    with (file.parent / "manifest.tsv").open(encoding="utf-8") as manifest:
        rows = csv.DictReader(manifest, delimiter="\t", quoting=csv.QUOTE_NONE)
        [row] = [row for row in rows if row["file"] == file.name]
    document = skeleta.load(file, start=row["start"])
    assert invariants.list_diagnostics(document) == []
    assert document.reparse_text(format_document(document)).grammar == document.grammar
    for text in iter_test_texts(document, 8):
        is_accepted = parse(document.grammar, document.tokenizer.split_sentence(text)).accepted
        assert is_accepted == is_match(document.parsed.tree, document.grammar.start, text), text
    if row["witness"]:
        assert skeleta.parse(document, json.loads(row["witness"]), top=0).count > 1
    else:
        assert skeleta.decide_ambiguity(document).verdict == row["verdict"]
