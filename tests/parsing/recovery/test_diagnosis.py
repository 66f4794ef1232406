import pytest
from inline_snapshot import snapshot

from skeleta.parsing import read_tagged
from skeleta.parsing.recovery.diagnosis import diagnose_failure
from tests.parsing.helpers import BnfPrinter, read_grammar

OWL_GRAMMAR = "S -> N V\nN -> 'owls' | 'mice' | 'barn owls'\nV -> 'hunt' | 'hoot'\n"
SUM_GRAMMAR = "E -> E '+' T | T\nT -> 'x' | '(' E ')'"


def diagnose_text(grammar_text, sentence, **options):
    return diagnose_failure(read_grammar(grammar_text), sentence.split(), **options)


def list_corrections(failure):
    return [" ".join(correction.words) for correction in failure.corrections]


def test_diagnosis_reports_token_after_complete_sentence():
    failure = diagnose_text(OWL_GRAMMAR, "owls hunt mice")
    assert failure.message == 'A whole `S` ends after "hunt", and nothing allows "mice" there'
    assert (failure.position, failure.expected, failure.unknown_words) == (2, (), ())
    assert failure.error_range == range(2, 3)
    assert failure.notes == ('The largest pieces: `S` "owls hunt", `N` "mice"',)
    assert failure.closest.words == ("owls", "hunt")


def test_diagnosis_reports_unexpected_token():
    failure = diagnose_text(OWL_GRAMMAR, "owls mice")
    assert failure.message == '"mice" cannot come after "owls"'
    assert failure.expected == ("hoot", "hunt")
    assert failure.related_rules == (
        (0, '`S -> N V` has read "owls", and needs `V` next'),
        (2, "\"mice\" is in `N -> 'mice'`"),
    )
    assert failure.lexical_suggestions == (("mice", "V"),)


def test_diagnosis_corrects_case_and_punctuation():
    failure = diagnose_text(OWL_GRAMMAR, "Owls hoot.")
    assert failure.message == "\"Owls\" differs from `'owls'` by case"
    assert failure.notes == ("\"hoot.\" is `'hoot'` with punctuation attached",)
    assert failure.unknown_words == ("Owls", "hoot.")
    assert list_corrections(failure) == ["owls", "hoot"]
    assert failure.closest.words == ("owls", "hoot")


def test_diagnosis_splits_off_punctuation_terminal():
    assert list_corrections(diagnose_text(OWL_GRAMMAR + "S -> S '!'", "owls Hoot!")) == ["hoot !"]


def test_diagnosis_splits_concatenated_symbols():
    failure = diagnose_text(SUM_GRAMMAR, "(x+x)")
    assert failure.message == '"(x+x)" is read as one word: put spaces between its symbols'
    assert list_corrections(failure) == ["( x + x )"]


def test_diagnosis_joins_multiword_terminal():
    failure = diagnose_text(OWL_GRAMMAR, "barn owls hoot")
    assert failure.message == "`'barn owls'` is one terminal: quote it in the sentence"
    assert failure.error_range == range(2)
    assert failure.closest.words == ("barn owls", "hoot")


def test_diagnosis_suggests_spellings_and_preterminals():
    failure = diagnose_text(OWL_GRAMMAR, "wols swoop")
    assert failure.message == "The grammar has no word \"wols\": did you mean `'owls'`?"
    assert failure.lexical_suggestions == (("wols", "N"), ("swoop", "V"))


def test_diagnosis_lists_equally_similar_words_in_grammar_order():
    failure = diagnose_text("S -> 'rat' | 'bat' | 'mat' | 'cat'", "zat")
    assert list_corrections(failure) == ["rat", "bat", "mat"]


@pytest.mark.parametrize(
    ("extra_rules", "reason"),
    [
        ("Bird -> 'rooks'", "`Bird -> 'rooks'`, but no sentence of `S` reaches `Bird`"),
        ("N -> 'rooks' X\nX -> X", "`N -> 'rooks' X`, but `X` derives no sentence"),
        ("N -> 'rooks' X", "`N -> 'rooks' X`, but `X` has no rule"),
        ("N -> rooks", "`N -> rooks`, but as a name: it needs quotes there"),
    ],
)
def test_diagnosis_reports_useless_rule_instead_of_word(extra_rules, reason):
    failure = diagnose_text(OWL_GRAMMAR + extra_rules, "rooks hoot")
    assert failure.message == f'"rooks" is in {reason}'
    assert failure.related_rules == ((6, failure.message),)
    assert failure.corrections == ()


def test_diagnosis_reports_unproductive_ancestor_rule():
    failure = diagnose_text(OWL_GRAMMAR + "S -> Bird Vrb\nBird -> 'rooks'", "rooks hoot")
    assert failure.related_rules[-1] == (6, "`S -> Bird Vrb` leads to it, but `Vrb` has no rule")


@pytest.mark.parametrize(
    ("grammar_text", "sentence", "message"),
    [
        (OWL_GRAMMAR, "", "`S` cannot be empty"),
        (OWL_GRAMMAR, "hoot", 'No `S` starts with "hoot"'),
        (OWL_GRAMMAR, "owls", 'The sentence ends too soon: `S` needs more after "owls"'),
        (OWL_GRAMMAR, "N hoot", '"N" is a nonterminal, and a sentence holds only words'),
        ("S -> S", "", "`S` derives no sentence"),
        ("", "owls", "The grammar has no rules"),
    ],
)
def test_diagnosis_names_main_cause(grammar_text, sentence, message):
    assert diagnose_text(grammar_text, sentence).message == message


def test_diagnosis_reports_unknown_tag():
    failure = diagnose_failure(read_grammar(OWL_GRAMMAR), read_tagged("rooks/N caw/Verb"))
    assert failure.message == '"caw" is tagged `Verb`, which no rule has'
    assert (failure.position, failure.unknown_words) == (1, ("caw",))
    assert failure.closest.words[0] == "rooks"


def test_diagnosis_formats_rules_and_symbols_with_printer():
    grammar_text = OWL_GRAMMAR + "S -> Bird Vrb\nBird -> 'rooks'"
    messages = []
    for sentence in "hoot", "owls mice", "Owls hoot.", "wols hoot", "barn owls hoot", "rooks hoot":
        failure = diagnose_text(grammar_text, sentence, printer=BnfPrinter())
        messages += [failure.message, *failure.notes]
        messages += [rule.message for rule in failure.related_rules]
    assert list(dict.fromkeys(messages)) == snapshot(
        [
            'No `<S>` starts with "hoot"',
            'What can come first: "barn owls", "mice" or "owls"',
            'The largest pieces: `<V>` "hoot"',
            '"hoot" is in `<V> ::= "hoot"`',
            '"mice" cannot come after "owls"',
            'What can come after "owls": "hoot" or "hunt"',
            'The largest pieces: `<N>` "owls", `<N>` "mice"',
            '"mice" would fit as `<V>`',
            '`<S> ::= <N> <V>` has read "owls", and needs `<V>` next',
            '"mice" is in `<N> ::= "mice"`',
            '"Owls" differs from `"owls"` by case',
            '"hoot." is `"hoot"` with punctuation attached',
            'The grammar has no word "wols": did you mean `"owls"`?',
            '"wols" would fit as `<N>`',
            '`"barn owls"` is one terminal: quote it in the sentence',
            'The largest pieces: `<S>` "owls hoot"',
            '"rooks" is in `<Bird> ::= "rooks"`, but no sentence of `<S>` reaches `<Bird>`: '
            "`<S> ::= <Bird> <Vrb>` leads to it, but `<Vrb>` has no rule",
            'The largest pieces: `<Bird>` "rooks", `<V>` "hoot"',
            "`<S> ::= <Bird> <Vrb>` leads to it, but `<Vrb>` has no rule",
        ]
    )
