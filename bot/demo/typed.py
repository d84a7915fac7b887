"""Reads a typed line as a slash command, from the bot's own command tree."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from discord import AppCommandOptionType, app_commands
from simcord import MemberActor, RoleHandle

Command = app_commands.Command[Any, ..., Any]


class Mistake(Exception):
    """The line cannot be sent. Discord's own client would have stopped it too."""


def usage(command: Command) -> str:
    options = (p.display_name if p.required else f"[{p.display_name}]" for p in command.parameters)
    return " ".join([f"/{command.qualified_name}", *options])


def split(text: str) -> list[str]:
    """Words, where double quotes keep several together."""
    return [word.replace('"', "") for word in re.findall(r'(?:"[^"]*"|\S)+', text)]


def read_command(
    line: str, commands: Mapping[str, Command], people: Mapping[str, object]
) -> tuple[str, dict[str, object]]:
    """Options go in order, or by name as `reason:cheating`. The last takes all that is left."""
    words = split(line.removeprefix("/"))
    command = find_command(line, commands)
    unfilled = {parameter.display_name: parameter for parameter in command.parameters}
    groups: list[tuple[str | None, list[str]]] = [(None, [])]
    for word in words[len(command.qualified_name.split()) :]:
        if (named := re.fullmatch(r"(\w+)[:=](.*)", word)) and named[1] in unfilled:
            groups.append((named[1], [named[2]]))
        else:
            groups[-1][1].append(word)
    texts = {name: " ".join(parts).strip() for name, parts in groups if name}
    loose = groups[0][1]
    in_order = [parameter for name, parameter in unfilled.items() if name not in texts]
    for parameter in in_order:
        if loose:
            pair = " ".join(loose[:2]).lower() in (choice.name for choice in parameter.choices)
            taken = len(loose) if parameter is in_order[-1] else 1 + pair
            texts[parameter.display_name], loose = " ".join(loose[:taken]), loose[taken:]
    if loose or any(p.required and not texts.get(name) for name, p in unfilled.items()):
        raise Mistake(f"Usage: {usage(command)}")
    values = {name: _value(unfilled[name], text, people) for name, text in texts.items()}
    return command.qualified_name, values


def find_command(line: str, commands: Mapping[str, Command]) -> Command:
    words = split(line.removeprefix("/"))
    names = [" ".join(words[:length]).lower() for length in (3, 2, 1)]
    for name in names:
        if name in commands:
            return commands[name]
    near = [name for name in commands if name.startswith(f"{names[-1]} ")]
    near = near or get_close_matches(names[-1], list(commands))
    hint = "\n".join(f"  {usage(commands[name])}" for name in near)
    raise Mistake(
        f"No such command. Did you mean:\n{hint}" if near else "No such command. Type help."
    )


def _value(parameter: app_commands.Parameter, text: str, people: Mapping[str, object]) -> object:
    name = parameter.display_name
    options: Mapping[str, object] = {choice.name: choice.value for choice in parameter.choices}
    if parameter.type in (AppCommandOptionType.user, AppCommandOptionType.role):
        wanted = RoleHandle if parameter.type is AppCommandOptionType.role else MemberActor
        options = {name: each for name, each in people.items() if isinstance(each, wanted)}
        text = text.removeprefix("@")
    elif parameter.type is AppCommandOptionType.boolean:
        options = {"true": True, "yes": True, "false": False, "no": False}
    if options:
        if text.lower() not in options:
            raise Mistake(f"{name} is one of: {', '.join(options)}.")
        return options[text.lower()]
    if parameter.type is AppCommandOptionType.integer:
        if not re.fullmatch(r"-?([0-9]{1,15}|[0-9]{1,3}(,[0-9]{3}){1,4})", text):
            raise Mistake(f"{name} is a whole number of at most 15 digits.")
        return int(text.replace(",", ""))
    if parameter.type is AppCommandOptionType.attachment:
        try:
            return Path(text).name, Path(text).expanduser().read_bytes()
        except OSError as error:
            raise Mistake(f"Cannot read {text}: {error.strerror}.") from None
    return text
