# The first interpreter on the path that PyMC 6 supports.
PYTHON ?= $(shell for p in python3 python3.12 python3.13 python3.14; do \
	$$p -c 'import sys; sys.exit(sys.version_info < (3, 12))' 2>/dev/null && echo $$p && break; done)
BIN := .venv/bin
READY := .venv/.ready

.PHONY: demo test lint bench reference reports constraints

demo: $(READY)
	$(BIN)/conjucheck compare --report reports/demo.html

test: $(READY)
	$(BIN)/pytest -n 2 --dist loadfile

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(READY)
	$(BIN)/uv pip install -q --python $(BIN)/python --compile-bytecode -c constraints.txt --group peers
	$(BIN)/python -m tests.benchmarks.peers $(ONLY)

reference: $(READY)
	$(BIN)/python -m conjucheck.reference > docs/reference.md

reports: $(READY)
	$(BIN)/python -m conjucheck.gallery reports/gallery

constraints: $(READY)
	$(BIN)/uv pip compile -q pyproject.toml --all-extras --group dev --group peers --universal \
		--no-header --no-annotate -o constraints.txt

$(READY): pyproject.toml constraints.txt
	@test -n "$(PYTHON)" || { echo "conjucheck needs Python 3.12 or later: set PYTHON=" >&2; exit 1; }
	test -x $(BIN)/uv || { $(PYTHON) -m venv .venv && $(BIN)/pip install -q uv; }
	$(BIN)/uv pip install -q --python $(BIN)/python --compile-bytecode -c constraints.txt \
		-e . --all-extras -r pyproject.toml --group dev
	touch $@
