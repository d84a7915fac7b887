"""The sizes that Discord publishes for what a bot sends, which discord.py does not check."""

import re
from collections import Counter
from collections.abc import Iterator, Sized
from typing import Any

from bench.interactions import MODAL, NEW_MESSAGE, SUGGESTIONS, UPDATE
from bench.payloads import Json

Faults = Iterator[str]

ROW, BUTTON, MENU, TEXT_BOX, LABEL = 1, 2, 3, 4, 18
MAX_INTEGER = 2**53 - 1
ARCHIVE_MINUTES = (60, 1440, 4320, 10080)
_COMMAND_NAME = re.compile(r"[-_'\w]{1,32}")


def oversteps(method: str, path: str, body: Any) -> list[str]:
    """Each limit that a request passes. `path` is what follows the API's version."""
    if not body:
        return []
    match path.strip("/").split("/"):
        case ["interactions", _, _, "callback"]:
            faults = _response(body["type"], body.get("data") or {})
        case ["webhooks", *_] | ["channels", _, "messages"] | ["channels", _, "messages", _]:
            faults = _message(body, is_new=method == "POST")
        case ["channels", _] | ["channels", *_, "threads"]:
            faults = _thread(body)
        case ["applications", *_, "commands"]:
            faults = _commands(body)
        case ["guilds", _, "scheduled-events", *_]:
            faults = _event(body, is_new=method == "POST")
        case _:
            faults = iter(["no limits are known for this route"])
    return [f"{method} {path}: {fault}" for fault in faults]


def _size(what: str, value: Sized | None, most: int, least: int = 0) -> Faults:
    if not least <= (size := len(value or ())) <= most:
        yield f"{what}: {size}, not {least} to {most}, in {str(value)[:80]!r}"


def _number(what: str, value: float | None, least: int, most: int) -> Faults:
    if value is not None and not least <= value <= most:
        yield f"{what}: {value}, not {least} to {most}"


def _unique(what: str, values: list[str]) -> Faults:
    yield from (f"{what} {value!r} is repeated" for value, n in Counter(values).items() if n > 1)


def _event(body: Json, *, is_new: bool) -> Faults:
    location = (body.get("entity_metadata") or {}).get("location")
    yield from _size("event name", body.get("name"), 100, int(is_new))
    yield from _size("event description", body.get("description"), 1000)
    yield from _size("event location", location, 100, int(is_new))


def _response(kind: int, data: Json) -> Faults:
    if kind in (NEW_MESSAGE, UPDATE):
        yield from _message(data, is_new=kind == NEW_MESSAGE)
    elif kind == SUGGESTIONS:
        yield from _choices(data.get("choices", []))
    elif kind == MODAL:
        yield from _size("form title", data.get("title"), 45, 1)
        yield from _size("form id", data.get("custom_id"), 100, 1)
        yield from _components(data.get("components", []), least=1)


def _message(body: Json, *, is_new: bool) -> Faults:
    embeds, files = body.get("embeds") or [], body.get("attachments") or []
    if is_new and not (body.get("content") or embeds or files or body.get("components")):
        yield "the message is empty"
    yield from _size("content", body.get("content"), 2000)
    yield from _size("nonce", str(body.get("nonce", "")), 25)
    for kind in ("users", "roles"):
        mentioned = (body.get("allowed_mentions") or {}).get(kind) or []
        yield from _size(f"mentioned {kind}", mentioned, 100)
        yield from _unique("mention", mentioned)
    yield from _size("files", files, 10)
    for file in files:
        yield from _size("file name", file.get("filename"), 1024)
        yield from _size("alt text", file.get("description"), 1024)
    yield from _embeds(embeds)
    yield from _components(body.get("components") or [])


def _embeds(embeds: list[Json]) -> Faults:
    yield from _size("embeds", embeds, 10)
    total = 0
    for embed in embeds:
        yield from _size("fields", fields := embed.get("fields", ()), 25)
        yield from _number("colour", embed.get("color"), 0, 0xFFFFFF)
        for what, text, most in (
            ("title", embed.get("title"), 256),
            ("description", embed.get("description"), 4096),
            ("author", embed.get("author", {}).get("name"), 256),
            ("footer", embed.get("footer", {}).get("text"), 2048),
            *(("field name", field["name"], 256) for field in fields),
            *(("field value", field["value"], 1024) for field in fields),
        ):
            total += len(text or "")
            yield from _size(what, text, most)
    yield from _number("text of all embeds", total, 0, 6000)


def _components(rows: list[Json], least: int = 0) -> Faults:
    yield from _size("rows", rows, 5, least)
    items: list[Json] = []
    for row in rows:
        if row["type"] == ROW:
            all_buttons = all(item["type"] == BUTTON for item in row["components"])
            yield from _size("row", row["components"], 5 if all_buttons else 1, 1)
            items += row["components"]
        elif row["type"] == LABEL:
            yield from _size("form label", row["label"], 45, 1)
            yield from _size("form hint", row.get("description"), 100)
            items.append(row["component"])
    yield from _unique("id", [item["custom_id"] for item in items if "custom_id" in item])
    for item in items:
        yield from _item(item)


def _item(item: Json) -> Faults:
    if "url" in item:
        yield from _size("link", item["url"], 512, 1)
    else:
        yield from _size("id", item.get("custom_id"), 100, 1)
    if item["type"] == BUTTON:
        yield from _size("button label", item.get("label"), 80, 0 if item.get("emoji") else 1)
    elif item["type"] == TEXT_BOX:
        yield from _size("box placeholder", item.get("placeholder"), 100)
        yield from _size("box value", item.get("value"), item.get("max_length") or 4000)
        yield from _number("min_length", item.get("min_length"), 0, 4000)
        yield from _number("max_length", item.get("max_length"), 1, 4000)
    else:
        yield from _menu(item)


def _menu(menu: Json) -> Faults:
    most = menu.get("max_values", 1)
    yield from _size("menu placeholder", menu.get("placeholder"), 150)
    yield from _number("max_values", most, 1, 25)
    yield from _number("min_values", menu.get("min_values"), 0, most)
    yield from _size("menu defaults", menu.get("default_values"), most)
    if menu["type"] == MENU:
        yield from _size("menu options", options := menu["options"], 25, 1)
        yield from _size("menu defaults", [each for each in options if each.get("default")], most)
        yield from _unique("option", [option["value"] for option in options])
        for option in options:
            yield from _size("option label", option["label"], 100, 1)
            yield from _size("option value", option["value"], 100, 1)
            yield from _size("option description", option.get("description"), 100)


def _thread(body: Json) -> Faults:
    if "name" in body:
        yield from _size("thread name", body["name"], 100, 1)
    if (minutes := body.get("auto_archive_duration")) not in (None, *ARCHIVE_MINUTES):
        yield f"auto_archive_duration: {minutes}, not one of {ARCHIVE_MINUTES}"


def _in_every_language(part: Json, field: str) -> list[str]:
    return [part.get(field, ""), *(part.get(f"{field}_localizations") or {}).values()]


def _choices(choices: list[Json]) -> Faults:
    yield from _size("choices", choices, 25)
    for choice in choices:
        for name in _in_every_language(choice, "name"):
            yield from _size("choice name", name, 100, 1)
        if isinstance(value := choice["value"], str):
            yield from _size("choice value", value, 100)
        else:
            yield from _number("choice value", value, -MAX_INTEGER, MAX_INTEGER)


def _commands(commands: list[Json]) -> Faults:
    yield from _size("commands", commands, 100)
    yield from _unique("command", [command["name"] for command in commands])
    for command in commands:
        yield from _command(command)
        yield from _number(f"text of /{command['name']}", _length(command), 0, 8000)


def _command(part: Json) -> Faults:
    """A command, a group, a subcommand or an option."""
    for name in _in_every_language(part, "name"):
        if not _COMMAND_NAME.fullmatch(name) or name != name.lower():
            yield f"command name {name!r} is not 1 to 32 small letters, digits, - or _"
    for description in _in_every_language(part, "description"):
        yield from _size("command description", description, 100, 1)
    for bound in ("min_value", "max_value"):
        yield from _number(bound, part.get(bound), -MAX_INTEGER, MAX_INTEGER)
    yield from _number("max_length", part.get("max_length"), 1, 6000)
    yield from _choices(part.get("choices") or [])
    yield from _size("options", options := part.get("options") or [], 25)
    yield from _unique("option", [option["name"] for option in options])
    required = [bool(option.get("required")) for option in options]
    if required != sorted(required, reverse=True):
        yield f"a required option of {part['name']} follows an optional one"
    for option in options:
        yield from _command(option)


def _length(part: Json) -> int:
    """Of each field, Discord counts the longest translation."""
    own = sum(max(map(len, _in_every_language(part, field))) for field in ("name", "description"))
    inner = (*(part.get("options") or ()), *(part.get("choices") or ()))
    return own + len(str(part.get("value", ""))) + sum(map(_length, inner))
