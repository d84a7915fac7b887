"""A cog is handed what it uses. Only a transformer, which no cog makes, has to fetch it."""

import ast
from importlib import import_module
from pathlib import Path

from discord.app_commands import Transformer

ROOT = Path(__file__).parents[2]


def fetches(path):
    module = import_module(".".join(path.relative_to(ROOT).with_suffix("").parts))
    for top in ast.parse(path.read_text("utf-8")).body:
        if isinstance(top, ast.ClassDef) and issubclass(getattr(module, top.name), Transformer):
            continue
        for node in ast.walk(top):
            if isinstance(node, ast.Attribute) and node.attr == "client":
                yield f"{path.relative_to(ROOT)}:{node.lineno}"


def test_no_cog_reaches_for_the_bot_through_an_interaction():
    modules = list((ROOT / "bot" / "cogs").rglob("[!_]*.py"))
    assert modules
    assert [place for path in modules for place in fetches(path)] == []
