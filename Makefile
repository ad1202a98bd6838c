PYTHON ?= python3
BIN := .venv/bin
RUNNABLE := .venv/runnable
INSTALLED := .venv/installed

.PHONY: demo test browser lint stubs lock

demo: $(RUNNABLE)
	$(BIN)/assay score examples/tasks.jsonl examples/responses.jsonl --out runs/demo

# gofmt, go vet and javac -Xlint run among the tests, which have the toolchains at hand.
test: lint browser
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

.PHONY: test-docker
test-docker: $(INSTALLED)
	scripts/with_docker.sh $(BIN)/pytest tests/deploy/docker

# Its tests install kube-apiserver, kubectl and etcd into the cache, and start them on loopback.
.PHONY: test-kubernetes
test-kubernetes: $(INSTALLED)
	$(BIN)/pytest tests/deploy/kubernetes

.PHONY: test-ray
test-ray: $(INSTALLED)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[ray]'
	$(BIN)/pytest tests/deploy/ray

# The report's page is tested in Chromium. Only root, on a system with apt, has it installed here.
browser:
	@if command -v chromium >/dev/null; then :; \
	elif [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null; then \
		apt-get update -qq && DEBIAN_FRONTEND=noninteractive \
		apt-get install -qq --no-install-recommends chromium fonts-liberation >/dev/null; \
	else echo "chromium is not on PATH, so the tests of the report's page will be skipped."; fi

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python scripts/buf.py lint proto
	$(BIN)/python scripts/stubs.py --check

stubs: $(INSTALLED)
	$(BIN)/python scripts/stubs.py

lock:
	$(BIN)/pip freeze --exclude-editable > constraints.txt

$(RUNNABLE): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Assay needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	@echo "Installing Assay into .venv. This and the toolchains of a first run take a few minutes."
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	touch $@

# With the linters and the tests' tools, which the demo does without.
$(INSTALLED): $(RUNNABLE)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	$(BIN)/python -m compileall -q proto languages analyzers services
	touch $@
