SUPPORTED := import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 13))
PYTHON ?= $(shell for p in python3 python3.13 python3.12 python3.11; do \
	$$p -c '$(SUPPORTED)' 2>/dev/null && echo $$p && break; done)
BIN := .venv/bin
READY := .venv/ready

.PHONY: run test test-browser test-cluster test-install benchmark

run: $(READY)
	$(BIN)/linkcast run

test: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile

test-browser: $(READY)
	$(BIN)/python -m pip install --quiet --constraint envs/requirements.txt --editable '.[browser]'
	$(BIN)/pytest tests/browser

# As root, with Slurm and munge installed. The cluster lives in a network of loopback alone.
test-cluster: $(READY)
	unshare --net sh -c 'ip link set lo up && ip address add 127.0.0.2/8 dev lo && \
		$(BIN)/pytest tests/cluster'

test-install: $(READY)
	$(BIN)/pytest tests/install

benchmark: $(READY)
	$(BIN)/python -m pip install --quiet --editable '.[benchmark]'
	$(BIN)/python benchmarks/run.py

$(READY): pyproject.toml envs/requirements.txt
	@test -n "$(PYTHON)" || { echo "linkcast needs Python 3.11, 3.12 or 3.13"; exit 1; }
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint envs/requirements.txt --editable '.[dev]'
	$(BIN)/python -m compileall -q workflow/linkcast
	touch $@
