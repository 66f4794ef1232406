import pytest
from inline_snapshot import snapshot

from skeleta.grammar import Size
from skeleta.syntax import SourceInfo, export_document, is_grammar_text, read, read_source_file
from skeleta.workspace.encoding import read_file
from tests.syntax import invariants
from tests.syntax.spellings import read_with_nltk, round_weights

# The numbers of nonterminals, rules and terminals, or the name of an unsupported notation.
WILD_FILES = {
    "Fr3ddy404__grammar.cfg": (18, 37, 14),
    "Frankkie__grammar.cfg": (15, 44, 22),
    "Frankkie__planet_name_grammar.cfg": (5, 37, 29),
    "Frankkie__star_name_grammar.cfg": (5, 43, 38),
    "KelviNosse__grammar.cfg": "yacc-style notation",
    "XavierLopez25__grammar.cfg": (15, 34, 24),
    "alexc17__critical.pcfg": (1, 2, 1),
    "alexc17__dyck2.cfg": (6, 11, 5),
    "alexc17__dyck2.pcfg": (7, 11, 4),
    "alexc17__hardest.cfg": (18, 37, 7),
    "alexc17__inconsistent.pcfg": (1, 2, 1),
    "digitalheir__grammar.cfg": (8, 11, 3),
    "temibabs__grammar.cfg": (9, 16, 7),
    "wilkeraziz__cfg": "the `|||` notation of cdec and Moses",
}


UNDEFINED_NONTERMINALS = {
    "alexc17__dyck2.cfg": ["B2"],
    "temibabs__grammar.cfg": [
        "Punctuation",
        "SI-Sentential",
        "SF-Sentential",
        "Noun",
        "Verb",
        "Adverbials",
        "Adverbs",
    ],
}


def test_read_handles_wild_file_with_operators(corpus):
    document = read(read_file(corpus / "wild/SparkleCode__grammar.cfg").text)
    assert (document.errors, document.grammar.size) == (
        (),
        snapshot(Size(nonterminals=27, rules=46)),
    )
    assert read(export_document(document)).errors == ()
    invariants.check_formatting(document.text)


@pytest.mark.parametrize(("name", "expected"), WILD_FILES.items())
def test_read_handles_wild_file(corpus, name, expected):
    document = read(read_file(corpus / "wild" / name).text)
    assert is_grammar_text(document.text)
    if isinstance(expected, str):
        assert (len(document.errors), document.unsupported_notation) == (1, expected)
        return
    assert document.errors == ()
    assert (*document.grammar.size, len(document.grammar.terminals)) == expected
    invariants.check_converting(f"# skeleta: ignore-file[suspicious-terminal]\n{document.text}")
    invariants.check_formatting(document.text)


@pytest.mark.parametrize("name", WILD_FILES)
def test_warnings_report_only_undefined_nonterminals_in_wild_file(corpus, name):
    document = read(read_file(corpus / "wild" / name).text)
    spans = [diagnostic.span for diagnostic in document.get_diagnostics("suspicious-terminal")]
    words = [document.find_occurrence_at(span.start).symbol.word for span in spans]
    assert words == UNDEFINED_NONTERMINALS.get(name, [])
    assert document.get_diagnostics("suspicious-comment") == ()


@pytest.mark.slow
@pytest.mark.parametrize("pattern", ["nltk/*cfg", "treebank/*.pcfg", "benchmark/real-*.cfg"])
def test_read_agrees_with_nltk_on_corpus(corpus, pattern):
    paths = sorted(corpus.glob(pattern))
    assert paths
    for path in paths:
        file = read_file(path)
        document = read_source_file(
            file.text, SourceInfo(path, encoding=file.encoding)
        ).get_document()
        assert (document.errors, document.get_diagnostics("nltk-syntax")) == ((), ())
        assert round_weights(document.grammar) == read_with_nltk(document.text)
