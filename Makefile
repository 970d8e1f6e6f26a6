SUPPORTED := import sys; sys.exit(sys.version_info < (3, 14))
PYTHON ?= $(shell for p in python$$(cat .python-version) python3 python3.15; do \
	$$p -c '$(SUPPORTED)' 2>/dev/null && echo $$p && break; done)
BIN := .venv/bin
READY := .venv/ready
PAGE_READY := page/node_modules/.package-lock.json
INSTALL := -m pip install --quiet --constraint envs/requirements.txt
# The tests' processes fill the cores, so idle BLAS threads would only take their time.
# The test that results do not depend on those threads sets their number itself.
PYTEST := OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile

.PHONY: run page test test-slow test-browser test-cluster test-conda test-install benchmark

run: $(READY)
	$(BIN)/linkcast run

test: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(PYTEST) -m "not slow"

test-slow: $(READY)
	$(PYTEST) -m slow

# The report's script is committed, so that users need no Node.js.
page: $(PAGE_READY)
	cd page && npm run --silent format && npm run --silent build

test-browser: $(READY) $(PAGE_READY)
	cd page && npm run --silent check
	$(BIN)/python $(INSTALL) pypdf selenium
	$(BIN)/pytest tests/browser

# As root, with Slurm and munge installed. The cluster lives in a network of loopback alone.
test-cluster: $(READY)
	unshare --net sh -c 'ip link set lo up && ip address add 127.0.0.2/8 dev lo && \
		$(BIN)/pytest tests/cluster'

# The environment is made anew each time, as making it is a part of the test.
test-conda:
	rm -rf .conda
	PIP_QUIET=1 micromamba create --yes --quiet --file envs/environment.yaml --prefix "$(CURDIR)/.conda"
	.conda/bin/python $(INSTALL) hypothesis pytest
	.conda/bin/python -m pytest tests/conda
# conda-forge's torch comes without CUDA. It needs conda's C++ library, and PyArrow loads the system's.
	micromamba install --yes --quiet --channel conda-forge --prefix "$(CURDIR)/.conda" pytorch-cpu
	.conda/bin/python $(INSTALL) --no-compile '.[encoder]'
	LD_LIBRARY_PATH="$(CURDIR)/.conda/lib" .conda/bin/python -m pytest tests/encoder

test-install: $(READY)
	$(BIN)/pytest tests/install

benchmark: $(READY)
	$(BIN)/python -m pip install --quiet --editable '.[benchmark,browser]'
	$(BIN)/python benchmarks/run.py

$(PAGE_READY): page/package-lock.json
	cd page && npm ci --silent

# pip would compile on one core, the libraries' own tests too, and leave linkcast to every job.
$(READY): pyproject.toml envs/requirements.txt
	@test -n "$(PYTHON)" || { echo "linkcast needs Python 3.14 or later"; exit 1; }
	$(PYTHON) -m venv .venv
	$(BIN)/python $(INSTALL) --no-compile --editable '.[dev]'
	-$(BIN)/python -m compileall -qq -j0 -x /tests/ .venv/lib workflow/linkcast
	touch $@
