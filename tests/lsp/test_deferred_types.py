import pickle
import subprocess
import sys

from lsprotocol import types

DEFERRED_IMPORT = "from skeleta.lsp.deferred_types import *; import_protocol_types()\n"
DESCRIBE_CLASSES = """
import attrs
from lsprotocol import converters, types

converters.get_converter()
for cls in filter(attrs.has, types.ALL_TYPES_MAP.values()):
    print(cls.__name__, cls.__match_args__, cls.__hash__)
    for field in attrs.fields(cls):
        print(field.name, field.type, field.default, type(field.validator).__name__)
"""


def run_script(script, stdin=b""):
    return subprocess.check_output([sys.executable, "-c", script], input=stdin)


def test_deferred_classes_equal_ordinary_classes():
    expected = run_script(DESCRIBE_CLASSES).splitlines()
    assert len(expected) > 2000
    assert run_script(DEFERRED_IMPORT + DESCRIBE_CLASSES).splitlines() == expected


def test_creating_server_completes_few_classes():
    script = """
import attrs, lsprotocol.types
from skeleta.lsp.handlers import register_handlers

register_handlers()
assert attrs.define.__name__ == "define"
classes = [vars(cls) for cls in lsprotocol.types.ALL_TYPES_MAP.values() if isinstance(cls, type)]
print(sum(isinstance(members.get("__attrs_attrs__"), tuple) for members in classes))
"""
    assert int(run_script(DEFERRED_IMPORT + script)) < 50


def test_value_from_worker_round_trips_before_its_class_is_used():
    value = types.FoldingRange(1, 2, kind=types.FoldingRangeKind.Comment)
    script = """
import pickle, sys
first, second = pickle.load(sys.stdin.buffer)
assert first == second and first is not second
pickle.dump(first, sys.stdout.buffer)
"""
    data = pickle.dumps([value, pickle.loads(pickle.dumps(value))])
    assert pickle.loads(run_script(DEFERRED_IMPORT + script, data)) == value
