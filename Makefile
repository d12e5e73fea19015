# Each target first sets up .venv, with the versions in constraints.txt.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt

# On Linux, PyPI's torch brings gigabytes of CUDA libraries. Without a GPU, seek the CPU build: first where
# pip looks anyway, then on PyTorch's site. This fails only if that build is wanted and cannot be had.
CPU_TORCH := $(PIP) --no-deps $(shell grep '^torch==' constraints.txt)+cpu
TORCH_SITE ?= https://download.pytorch.org/whl/cpu
SPARE_CUDA := { [ "$$(uname)" != Linux ] || nvidia-smi -L || $(CPU_TORCH) \
	|| $(CPU_TORCH) --index-url $(TORCH_SITE) --retries 1 --timeout 20; } >/dev/null 2>&1

.PHONY: demo test lint install

demo: $(VENV)/demo-ready
	mkdir -p out
	$(BIN)/ontokit learn examples/input.json -o out/astronomy.owl \
		--suggestions out/suggestions.tsv --report out/report.html \
		$$([ -e $(VENV)/installed ] || echo --effort fast)

test: install
	$(BIN)/python -m pytest -q --numprocesses 2 --dist loadfile --durations 10

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

install: $(VENV)/installed

$(VENV)/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	@echo "Installing the libraries, which takes a few minutes."
	@$(SPARE_CUDA) || echo "PyTorch's CPU build cannot be had, so PyPI's comes, with its CUDA libraries."
	$(PIP) --editable ".[test]"
	touch $@ $(VENV)/demo-ready

# The demo is not worth those gigabytes: it can do without torch.
$(VENV)/demo-ready: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	@if $(SPARE_CUDA); then $(MAKE) install; else \
		echo "PyTorch's CPU build cannot be had, so the demo runs without torch, at --effort fast."; \
		echo "'make install' adds PyPI's build, with several GB of CUDA libraries."; \
		grep -v '^torch==' constraints.txt > $(VENV)/without-torch.txt && \
		$(PIP) --no-deps --requirement $(VENV)/without-torch.txt --editable . && touch $@; \
	fi
