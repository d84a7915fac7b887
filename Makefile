# Every target sets up what it needs in .venv. Pick an interpreter with: make test PYTHON=python3.13
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
PYTEST := $(BIN)/pytest -q -n auto --dist worksteal

.PHONY: demo demo-web screenshots catalogues run test lint pytest pytest-bot pytest-rest bench crash edge computers speeds month

demo: $(VENV)/has-demo
	@$(BIN)/bubkiss demo

demo-web: $(VENV)/has-web
	@$(BIN)/bubkiss demo --web

screenshots: $(VENV)/has-dev
	$(BIN)/python -m bench.screenshots

catalogues: $(VENV)/has-bot
	$(BIN)/python -m bot.host.catalogues $(NEW)

run: $(VENV)/has-bot
	@$(BIN)/bubkiss run

test: $(VENV)/has-dev
	@$(MAKE) --no-print-directory -j3 lint pytest-bot pytest-rest

lint: $(VENV)/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	nice $(BIN)/mypy
	$(BIN)/lint-imports

pytest: $(VENV)/has-dev
	@$(MAKE) --no-print-directory -j2 pytest-bot pytest-rest

# These spend about half their time waiting on the real clock, and have real deadlines to meet.
# Many start the bot afresh, so it is compiled once for them all.
pytest-bot: $(VENV)/has-dev
	@$(BIN)/python -m compileall -q bot engine data bench
	$(PYTEST) tests/bot

# These only need the processor, so they take what tests/bot leaves of it.
pytest-rest: $(VENV)/has-dev
	nice -n 5 $(PYTEST) --ignore tests/bot

bench: $(VENV)/has-dev
	$(BIN)/python -m bench.load

crash: $(VENV)/has-dev
	$(BIN)/python -m bench.crash
	$(BIN)/python -m bench.crash --postgres --rounds 30

edge: $(VENV)/has-bot
	$(BIN)/python -m bench.blackjack

computers: $(VENV)/has-bot
	$(BIN)/python -m bench.computers

speeds: $(VENV)/has-bot
	$(BIN)/python -m bench.tournaments

month: $(VENV)/has-bot
	$(BIN)/python -m bench.month

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/has-%: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing into $(VENV)..."
	@$(INSTALL) -e ".$(if $(filter bot,$*),,[$*])"
	@touch $@

# With uv this takes about 15 s on two cores, and with pip alone about a minute.
$(VENV)/has-dev: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing into $(VENV)..."
	@$(INSTALL) uv
	@$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python -c constraints.txt -e ".[dev]"
	@touch $@
