# Each target installs what it needs. `make demo` and `make test` need only Python 3.15 or later.

PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin

# Tests and benchmarks start many processes. Without bytecode files, each compiles the package.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo lint test test-fast docs extension e2e bench

demo: .venv/installed
	$(BIN)/skeleta minimize grammars/orders.cfg --diff
	$(BIN)/skeleta parse grammars/astronomer.pcfg "I saw an astronomer with telescope"
	$(BIN)/skeleta ambiguity grammars/json.cfg

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# The parser's kernels compile beside the static checks, so that both test workers find them cached.
test: .venv/installed-dev
	$(BIN)/python -c "from skeleta.parsing import warm_up; warm_up()" & \
		$(MAKE) --no-print-directory lint; status=$$?; wait $$! && exit $$status
	$(BIN)/pytest --numprocesses=2 --dist=worksteal --quiet

test-fast: .venv/installed-dev
	SKELETA_EXAMPLES=20 $(BIN)/pytest --numprocesses=2 --dist=worksteal --quiet -m "not slow"

# Writes the generated pages of docs/reference.
docs: .venv/installed
	$(BIN)/python docs/generate_reference.py

# Needs Node.js 26 or later. Writes vscode-client/skeleta.vsix.
extension: .venv/installed
	cd vscode-client && npm install --no-audit --no-fund && npm run check
	cd vscode-client && PYTHON=$(BIN)/python npm run package

# Needs code-server, nvim and chromium: see CONTRIBUTING.md.
e2e: .venv/installed-dev extension
	cd vscode-client && PYTHON=$(BIN)/python npm run e2e

# Needs the corpus and the peers: see docs/reference/benchmarks.md.
bench: .venv/installed-bench
	$(BIN)/python -m benchmarks $(AREAS)

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-%: .venv/installed
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
