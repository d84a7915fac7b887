"""Shows a simulated channel's messages as terminal text."""

import re
import time
from collections.abc import Iterator
from typing import Any, NamedTuple

import simcord
from simcord.backend.models import Message

from bot.demo.server import Server

SCROLLBACK = 100


class Choice(NamedTuple):
    label: str
    custom_id: str
    value: str | None = None  # A menu's option has one.


def components(message_or_modal: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Every button, menu or text input, with the label that goes with it."""
    for item in message_or_modal:
        if "components" in item:
            yield from components(item["components"])
        elif "component" in item:
            yield {**item["component"], "label": item["label"]}
        else:
            yield item


def choices(message: Message) -> Iterator[Choice]:
    """Every button that can be pressed, and every option that can be picked from a menu."""
    for item in components(message.components):
        if item.get("disabled"):
            continue
        if "options" in item:
            for option in item["options"]:
                yield Choice(option["label"], item["custom_id"], option["value"])
        elif "label" in item:  # Not a menu of channels or roles, for which there is `/admin set`.
            yield Choice(item["label"], item.get("custom_id", ""))


class Transcript:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._printed: dict[int, str] = {}

    def visible(self, viewer: simcord.MemberActor) -> list[Message]:
        messages = self._server.env.backend.messages.get(self._server.channel.id, {})
        return [m for m in messages.values() if m.visible_to(viewer.id)][-SCROLLBACK:]

    def news(self, viewer: simcord.MemberActor) -> Iterator[str]:
        """The messages that are new or edited since the last call."""
        for message in self.visible(viewer):
            state = repr((message.content, message.embeds, message.components))
            if (before := self._printed.get(message.id)) != state:
                self._printed[message.id] = state
                private = f" (only {viewer.name} sees this)" if message.is_ephemeral else ""
                lines = self._plain("\n".join(self._lines(message))).splitlines()
                heading = f"┌ Bubkiss{private}{' (edited)' if before else ''}"
                yield "\n".join([heading, *(f"│ {line}".rstrip() for line in lines), "└"])

    def _lines(self, message: Message) -> Iterator[str]:
        if message.content:
            yield message.content
        for index, embed in enumerate(message.embeds):
            if index:
                yield ""
            author, footer = (
                embed.get("author", {}).get("name"),
                embed.get("footer", {}).get("text"),
            )
            yield from filter(None, (author, embed.get("title"), embed.get("description"), footer))
        for attachment in message.attachments:
            if not attachment.get("description"):  # A picture only repeats the text.
                yield f"(file: {attachment['filename']}, {attachment['size']:,} bytes)"
        offered = list(choices(message))
        if options := [f"[{choice.label}]" for choice in offered if choice.value is not None]:
            yield " ".join(["Menu:", *options])
        if buttons := [f"[{choice.label}]" for choice in offered if choice.value is None]:
            yield " ".join(buttons)

    def _plain(self, text: str) -> str:
        server = self._server
        names = {f"<@{p.id}>": f"@{name}" for name, p in server.players.items()}
        names |= {role.mention: f"@{name}" for name, role in server.guild.roles.items()}
        names[server.channel.mention] = f"#{server.channel.name}"
        text = re.sub(r"<[@#]&?\d+>", lambda m: names.get(m[0], m[0]), text)
        text = re.sub(r"</([\w ]+):\d+>", r"/\1", text)
        text = re.sub(r"<t:(\d+):f>", lambda m: time.ctime(int(m[1])), text)
        text = re.sub(r"<t:(\d+):R>", lambda m: self._relative(int(m[1])), text)
        return re.sub(r"\\(.)|\*\*|`+|^-# |\u200b", lambda m: m[1] or "", text, flags=re.MULTILINE)

    def _relative(self, moment: int) -> str:
        seconds = moment - int(self._server.env.now().timestamp())
        for unit, size in (("days", 86_400), ("hours", 3_600), ("minutes", 60), ("seconds", 1)):
            if abs(seconds) >= 2 * size:
                span = f"{round(abs(seconds) / size)} {unit}"
                return f"in {span}" if seconds > 0 else f"{span} ago"
        return "now"
