"""Gathers all that is to be translated: the code's wording, the commands and the typed words."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from babel.messages import Catalog
from discord import app_commands

from bot.client import COGS
from bot.locales.catalogues import CHOICE, COLON, PUNCTUATION, typed_context
from engine.words.errors import Refusal
from engine.words.typed import VOCABULARY

ROOT = Path(__file__).parents[2]
_LEFT_TO_BABEL = ROOT / "engine" / "words" / "text.py"
_WORDED = {"Text", "Refusal", *(kind.__name__ for kind in Refusal.__subclasses__())}
_TYPED = "All the ways to type this, with commas between. The first is the one that is suggested."


def template() -> Catalog:
    catalog = Catalog(project="Bubkiss", charset="utf-8", header_comment="")
    for file in sorted((*ROOT.glob("bot/**/*.py"), *ROOT.glob("engine/**/*.py"))):
        for wording in _wording_in(file) if file != _LEFT_TO_BABEL else ():
            _add(catalog, wording, file.relative_to(ROOT).as_posix())
    for command in _commands():
        where = f"/{command.qualified_name}".replace(" ", "/")
        _add(catalog, command.description, where)
        for option in command.parameters if isinstance(command, app_commands.Command) else ():
            _add(catalog, option.description, where)
            for choice in option.choices:
                _add(catalog, choice.name, where, CHOICE)
    catalog.add(COLON, context=PUNCTUATION, auto_comments=["Between a label and its value."])
    for kind, words in sorted(VOCABULARY.items()):
        for word in words:
            catalog.add(word, context=typed_context(kind), auto_comments=[_TYPED])
    return catalog


def _add(
    catalog: Catalog, wording: str | tuple[str, str], where: str, context: str | None = None
) -> None:
    """A layout, which has no words, is left out."""
    if re.search("[A-Za-z]", re.sub(r"\{\w+\}", "", "".join(wording))):
        message = catalog.add(wording, locations=[(where, None)], context=context)  # type: ignore[list-item]
        message.flags.discard("python-format")  # Babel takes "25% or" for one.


def _wording_in(file: Path) -> Iterator[str | tuple[str, str]]:
    """By its syntax tree, since Babel's own reader loses its place in nested calls."""
    calls = (n for n in ast.walk(ast.parse(file.read_bytes())) if isinstance(n, ast.Call))
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        match call:
            case ast.Call(ast.Name(name), [ast.Constant(str(words)), *_]) if name in _WORDED:
                yield words
            case ast.Call(
                ast.Name("counted"), [ast.Constant(str(one)), ast.Constant(str(many)), *_]
            ):
                yield one, many


def _commands() -> Iterator[app_commands.Command[Any, ..., Any] | app_commands.Group]:
    for cog in COGS:
        for command in cog.__cog_app_commands__:
            yield command
            if isinstance(command, app_commands.Group):
                yield from command.walk_commands()
