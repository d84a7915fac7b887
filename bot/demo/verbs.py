"""What a visitor can have the players and the clock do, from the terminal or from the page."""

import re

import simcord
from discord import AppCommandOptionType, app_commands
from simcord.backend.models import Message

from bot.demo.server import Server
from bot.demo.transcript import Transcript, choices
from bot.demo.typed import Mistake, find_command, read_command
from engine.words.durations import DAY, parse_wait
from engine.words.errors import Refusal

MAX_WAIT_DAYS = 400
MAX_YEARS_AHEAD = 20  # Discord's ids, which hold the time, outgrow SQLite's integers in 2084.


class Verbs:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._transcript = Transcript(server)
        self.commands = {
            command.qualified_name: command
            for command in server.bot.tree.walk_commands()
            if isinstance(command, app_commands.Command)
        }

    async def wait(self, span: str) -> None:
        seconds = _seconds_in(span)
        if self._server.notes.skipped + seconds > MAX_YEARS_AHEAD * 365 * DAY:
            raise Refusal("A game cannot get more than {n} years ahead.", n=MAX_YEARS_AHEAD)
        await self._server.wait(seconds)

    async def switch(self, name: str) -> simcord.MemberActor:
        server = self._server
        if name.lower() not in server.players:
            raise Refusal("The players are {names}.", names=", ".join(server.players))
        await server.notes.change(server.bot.casino, player=name.lower())
        return server.player

    async def slash(self, player: simcord.MemberActor, line: str) -> None:
        name, options = read_command(line, self.commands, self._server.named)
        if name not in player.available_commands(self._server.channel):
            raise Mistake(f"Discord hides /{name} from {player.name}. Try: as alice")
        await player.slash(self._server.channel, name, **options)

    async def press(
        self, player: simcord.MemberActor, label: str, message: Message | None = None
    ) -> simcord.InteractionResult | None:
        """The newest button or menu option with that label, or whose label starts that way."""
        for each in [message] if message else reversed(self._transcript.visible(player)):
            found = [c for c in choices(each) if c.label.lower().startswith(label.lower())]
            if label and found:
                _, custom_id, value = min(found, key=lambda choice: len(choice.label))
                target = simcord.ResponseMessage(self._server.env, each)
                if value is None:
                    return await player.click(target, custom_id=custom_id)
                return await player.select(target, [value], custom_id=custom_id)
        return None

    async def everyone(self, line: str, message_id: int | None = None) -> int:
        """Each player in turn sends a command or presses a button. Returns how many did.

        The button is on that message if everyone can see it, and otherwise each player's newest.
        """
        if line.startswith("/"):
            return await self._everyone_sends(line)
        server, pressed = self._server, 0
        message = server.env.backend.messages.get(server.channel.id, {}).get(message_id or 0)
        shared = message if message and not message.is_ephemeral else None
        for player in server.players.values():
            if result := await self.press(player, line, shared):
                if result.modal:
                    raise Refusal("That opens a form. Use a command, as in: all /table bet 10")
                pressed += 1
        if not pressed:
            raise Refusal("Nobody has that button. Name one, as in: all Join")
        return pressed

    async def _everyone_sends(self, line: str) -> int:
        server, command = self._server, find_command(line, self.commands)
        # A typed file is a path on this machine, which the page must not be able to read.
        if any(option.type is AppCommandOptionType.attachment for option in command.parameters):
            raise Refusal("A command that takes a file is for one player at a time.")
        senders = [
            player
            for player in server.players.values()
            if command.qualified_name in player.available_commands(server.channel)
        ]
        for player in senders:
            await self.slash(player, line)
        return len(senders)


def _seconds_in(span: str) -> float:
    """A bare number is in seconds."""
    most = MAX_WAIT_DAYS * DAY
    found = re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]+)?) ?(?:s|secs?|seconds?)?", span.lower())
    if found and float(found[1]) <= most:
        return float(found[1])
    try:
        return parse_wait(span, most)
    except Refusal:
        raise Refusal(
            "wait takes seconds, or a time such as 5m, 2h, 1d or 1w, up to {n} days.",
            n=MAX_WAIT_DAYS,
        ) from None
