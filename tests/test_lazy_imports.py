import subprocess
import sys

DESCRIBE_GLOBALS_SCRIPT = """
import importlib, pathlib, sys
import skeleta
from skeleta.lazy_imports import enable_lazy_imports

if sys.argv[1] == "lazy":
    enable_lazy_imports()
root = pathlib.Path(skeleta.__file__).parent
paths = [path.relative_to(root.parent).with_suffix("") for path in sorted(root.rglob("*.py"))]
names = [".".join(path.parts).removesuffix(".__init__") for path in paths]
modules = [importlib.import_module(name) for name in names if not name.startswith("skeleta.jit.")]
for module in modules:
    for name in sorted(vars(module)):
        if not name.startswith("__"):
            print(module.__name__, name, type(getattr(module, name)).__name__)
"""


def describe_globals(mode):
    command = [sys.executable, "-c", DESCRIBE_GLOBALS_SCRIPT, mode]
    return subprocess.check_output(command, text=True).splitlines()


def test_lazy_imports_bind_same_globals_as_eager_imports():
    # A submodule can replace a lazy import of the same name in its package.
    assert describe_globals("lazy") == describe_globals("eager")


def test_enable_lazy_imports_leaves_other_libraries_eager(tmp_path):
    (tmp_path / "library.py").write_text("import plugin")
    (tmp_path / "plugin.py").write_text("print('registered')")
    script = (
        "from skeleta.lazy_imports import enable_lazy_imports; enable_lazy_imports();import library"
    )
    output = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert output == "registered\n"
