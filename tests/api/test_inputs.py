import gc
import subprocess
import sys

import nltk
import pytest

import skeleta


def test_every_exported_name_is_callable():
    assert [name for name in skeleta.__all__ if not callable(getattr(skeleta, name))] == []


def test_import_loads_only_rich_output_hook():
    script = "import sys, skeleta; print(*(name for name in sys.modules if 'skeleta' in name))"
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert sorted(output.split()) == ["skeleta", "skeleta.rich_output"]


def test_load_accepts_every_form_of_grammar(samples):
    path = samples / "astronomer.pcfg"
    text = path.read_text("utf-8")
    grammar = skeleta.load(path).grammar
    for source in (str(path), text, grammar, nltk.PCFG.fromstring(text), skeleta.to_nltk(grammar)):
        assert skeleta.load(source).grammar == grammar


def test_nltk_grammar_keeps_names_that_no_file_can_contain():
    cfg = nltk.CFG(nltk.Nonterminal("S"), nltk.Tree.fromstring("(S (# a) ('' b))").productions())
    assert str(skeleta.parse(cfg, "a b").parses[0].tree) == "(S (# a) ('' b))"
    assert len(nltk.CFG.fromstring(skeleta.convert(cfg)).productions()) == 3


@pytest.mark.parametrize(
    ("source", "error_type", "message"),
    [
        ("no-such.cfg", skeleta.SkeletaError, "^cannot read no-such.cfg: No such file"),
        ("S -> 'a'\nA -> 'b\n", skeleta.GrammarSyntaxError, "^line 2, column 6: "),
        ("", skeleta.SkeletaError, "^the grammar has no rules$"),
        (42, TypeError, "^expected a grammar, its text or its path, not int$"),
    ],
)
def test_invalid_grammar_raises(source, error_type, message):
    with pytest.raises(error_type, match=message):
        skeleta.minimize(source)


def test_undefined_nonterminal_warns_once_at_caller():
    document = skeleta.load("S -> 'go' | Misspelled")
    with pytest.warns(match="^undefined nonterminal `Misspelled`$") as warnings:
        counts = [skeleta.parse(document, "go").count for _ in range(2)]
    assert (counts, [warning.filename for warning in warnings]) == ([1, 1], [__file__])


def test_guessed_encoding_warns(tmp_path):
    (path := tmp_path / "g.cfg").write_bytes("S -> 'сова'".encode("cp1251"))
    with pytest.warns(match="read `ñîâà` as Windows-1252"):
        skeleta.load(path)
    assert skeleta.load(path, encoding="cp1251").text == "S -> 'сова'"


def test_gc_threshold_is_restored_after_error():
    original_threshold = gc.get_threshold()
    gc.set_threshold(123)
    try:
        with pytest.raises(skeleta.SkeletaError, match="`Missing`"):
            skeleta.parse("S -> 'a'", "a", start="Missing")
        assert gc.get_threshold()[0] == 123
    finally:
        gc.set_threshold(*original_threshold)
