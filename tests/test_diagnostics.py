import pickle

from skeleta.diagnostics import Diagnostic, Fix, Severity
from skeleta.text.edit import Edit
from skeleta.text.span import Span

SPAN = Span(1, 4, 1, 7)
FIX = Fix.from_edits("Change `Vrb` to `Verb`", [Edit(SPAN, "Verb")])
DIAGNOSTIC = Diagnostic("undefined-symbol", Severity.ERROR, "Undefined `Vrb`", SPAN, fixes=(FIX,))


def test_diagnostic_prints_as_one_line():
    assert str(DIAGNOSTIC) == "2:5: error[undefined-symbol]: Undefined `Vrb`"
    assert repr(DIAGNOSTIC) == f"<Diagnostic {DIAGNOSTIC}>"
    assert repr(FIX) == "Fix(title='Change `Vrb` to `Verb`', safe=False)"


def test_diagnostic_with_constant_fix_survives_pickling():
    assert pickle.loads(pickle.dumps(DIAGNOSTIC)) == DIAGNOSTIC
