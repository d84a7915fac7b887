"""A simulated server with the real bot in it, for tests that read like scenes."""

import re
from contextlib import asynccontextmanager
from itertools import count

import discord
import simcord
from simcord.backend.serializers import message_payload
from simcord.interactions import base_payload

from bench.sizes import oversteps
from bot.client import Bubkiss
from bot.demo.transcript import choices, components
from engine.request import Person, Request
from engine.words.errors import Refusal, Repeated
from tests.rigging import Rigged

UPDATE, MODAL, EPHEMERAL = 7, 9, 64
_request_ids = count(1)
LONGEST_STEP_SECONDS = 10 * 24 * 3600


class StillEnv(simcord.Env):
    """SimCord also fires timers on the real clock. Here only `wait` does, on any machine."""

    def _schedule_timer(self, record, *rest):
        if record.when - self.backend.clock.elapsed < 0.001:
            super()._schedule_timer(record, *rest)

    async def _settle_internal(self, *, idle=None, **options):
        await super()._settle_internal(idle=0.001, **options)


class Seen:
    """A live handle on a message: it always reads as the message does now."""

    def __init__(self, floor, stored):
        self.stored = stored
        self.handle = simcord.ResponseMessage(floor.env, stored)

    @property
    def id(self):
        return self.stored.id

    @property
    def private(self):
        return self.stored.is_ephemeral

    @property
    def text(self):
        parts = [self.stored.content]
        for embed in self.stored.embeds:
            parts += [embed.get("author", {}).get("name"), embed.get("title")]
            parts += [embed.get("description"), embed.get("footer", {}).get("text")]
        return "\n".join(filter(None, parts))

    @property
    def buttons(self):
        found = components(self.stored.components)
        live = (b for b in found if "label" in b and not b.get("disabled"))
        return {b["label"]: b.get("custom_id") or b["url"] for b in live}

    @property
    def moves(self):
        return [label for label, id_ in self.buttons.items() if not id_.startswith("verify:")]

    @property
    def menu(self):
        """The label and value of each option."""
        found = components(self.stored.components)
        return {o["label"]: o["value"] for item in found for o in item.get("options", ())}

    def option(self, label):
        """The menu and value of the option with this label, or the only one that starts with it."""
        offered = {c.label: c[1:] for c in choices(self.stored) if c.value is not None}
        found = [offered[name] for name in offered if name.startswith(label)]
        assert label in offered or len(found) == 1, f"no one {label!r} among {list(offered)}"
        return offered.get(label, found[0])

    def button(self, label):
        """The id of the button with this label, or of the only one that starts with it."""
        if label in self.buttons:
            return self.buttons[label]
        found = [id_ for name, id_ in self.buttons.items() if name.startswith(label)]
        assert len(found) == 1, f"no one {label!r} among {list(self.buttons)} in:\n{self.text}"
        return found[0]

    @property
    def table_id(self):
        return int(next(i for i in self.buttons.values() if "move:" in i).split(":")[1])

    def released(self, action, word=""):
        """The id that this turn's button for `action` had, on a table that no longer shows one."""
        _, table, turn, *_ = next(i for i in self.buttons.values() if "move:" in i).split(":")
        return f"move:{table}:{turn}:{action}:{word}"

    @property
    def places(self):
        """Every button's label, row by row. One that cannot be pressed is in brackets."""
        rows = ([b for b in row["components"] if "label" in b] for row in self.stored.components)
        return [[f"[{b['label']}]" if b.get("disabled") else b["label"] for b in r] for r in rows]

    def says(self, *lines):
        """Asserts that each is there whole, so that `$14` does not pass for `$144`."""
        for line in lines:
            whole = rf"{re.escape(line)}(?!\d|,\d)"
            assert re.search(whole, self.text), f"{line!r} is not in:\n{self.text}"
        return self

    def refuses(self, *lines):
        assert self.private, f"a refusal must be private:\n{self.text}"
        return self.says(*lines)


class Player:
    def __init__(self, floor, actor, channel):
        self.floor, self.actor, self.channel = floor, actor, channel
        self.id, self.name = actor.id, actor.name
        self.last = None

    def at(self, channel):
        return Player(self.floor, self.actor, channel)

    async def slash(self, command, /, **options):
        options = {k: v.actor if isinstance(v, Player) else v for k, v in options.items()}
        return self._answer(await self.actor.slash(self.channel, command, **options))

    async def press(self, message, label):
        """A button, or failing that a menu's option. Returns any private note, or the message."""
        if not any(name.startswith(label) for name in message.buttons) and message.menu:
            return await self.pick(message, label) or message
        result = await self.actor.click(message.handle, custom_id=message.button(label))
        return self._answer(result) or message

    async def all_in(self, message):
        """With its second tap, or by calling, if that is all that they can do."""
        if "All-in" not in message.buttons:
            return await self.press(message, "Call")
        return await self.press(await self.press(message, "All-in"), "Confirm all-in")

    async def details(self, table):
        """The text of every page."""
        page = await self.press(table, "Details")
        pages = [page.text]
        while "Next" in page.buttons:
            pages.append((await self.press(page, "Next")).text)
        return "\n".join(pages)

    @property
    def panel(self):
        """The one that they have open, which may have taken the place of another."""
        interactions = self.floor.env.backend.interactions.values()
        own = (record for record in interactions if record.user_id == self.id)
        ids = {id_ for record in own for id_ in (record.message_id, *record.followup_ids)}
        shown = (m for m in self.floor.messages(self.channel, public=False) if m.id in ids)
        return [m for m in shown if "Your seat\n" in m.text or "Your cards:" in m.text][-1]

    async def pick(self, message, label):
        custom_id, value = message.option(label)
        self._answer(await self.actor.select(message.handle, [value], custom_id=custom_id))
        return self.floor.note_or_answer(self.last)

    async def choose(self, message, menu, *picked):
        """Channels or roles, in the menu whose id ends so."""
        found = (item["custom_id"] for item in components(message.stored.components))
        [custom_id] = (id_ for id_ in found if id_.endswith(f":{menu}"))
        self._answer(await self.actor.select(message.handle, picked, custom_id=custom_id))
        return message

    async def invite(self, screen, *people):
        """On a private table's screen. A person need not be a `Player`."""
        found = (item.get("custom_id", "") for item in components(screen.stored.components))
        [custom_id] = (id_ for id_ in found if id_.startswith("invite:"))
        picked = [getattr(person, "actor", person) for person in people]
        return self._answer(await self.actor.select(screen.handle, picked, custom_id=custom_id))

    async def fill(self, message, label, **fields):
        await self.press(message, label)
        return self._answer(await self.actor.submit_modal(self.last, fields)) or message

    async def press_id(self, message, custom_id):
        """A press that a client sent before the message changed, or should not send at all."""
        return await self.deliver(self.press_event(message, custom_id))

    def press_event(self, message, custom_id):
        return self._event(3, {"custom_id": custom_id, "component_type": 2}, message)

    def form_event(self, message, custom_id, **fields):
        boxes = [{"type": 4, "custom_id": name, "value": text} for name, text in fields.items()]
        rows = [{"type": 18, "component": box} for box in boxes]
        return self._event(5, {"custom_id": custom_id, "components": rows}, message)

    def slash_event(self, name, **options):
        """A raw top-level command, to be delivered twice or along with others."""
        command = self.floor.env.backend.find_command(name, None, type=1)
        typed = [{"name": key, "type": 3, "value": value} for key, value in options.items()]
        return self._event(2, {"id": command["id"], "name": name, "type": 1, "options": typed})

    async def deliver(self, event):
        [answer] = await self.floor.deliver(event)
        return answer

    @property
    def followups(self):
        return [self.floor.seen(message) for message in self.last.followups]

    @property
    def told(self):
        """All that the last interaction showed this player alone, in order."""
        answers = [self.floor.answer(self.last), *self.followups]
        return "\n".join(seen.text for seen in answers if seen and seen.private)

    @property
    def roles(self):
        backend, guild_id = self.floor.env.backend, self.actor.guild.id
        held = backend.get_member(guild_id, self.id).role_ids
        return [backend.get_role(guild_id, role_id).name for role_id in held]

    def request(self):
        guild_id, who = self.actor.guild.id, Person(self.id, self.name)
        return Request(next(_request_ids), guild_id, self.channel.id, who, manages_guild=True)

    async def status(self):
        return await self.floor.bot.casino.bank.status(self.request())

    async def chips(self):
        return (await self.status()).account.free

    async def held(self):
        return (await self.status()).account.held

    def _event(self, kind, data, message=None):
        backend = self.floor.env.backend
        place = {"channel_id": self.channel.id, "guild_id": self.actor.guild.id}
        record, event = base_payload(backend, type=kind, user_id=self.id, data=data, **place)
        if message:
            record.source_message_id = message.id
            event["message"] = message_payload(backend, message.stored)
        return record, event

    async def unanswered(self, command, /, **options):
        """Send a command whose every reply is lost."""
        self.floor.env.inject_error("POST", "/interactions/*", status=503, times=None)
        options = {k: v.actor if isinstance(v, Player) else v for k, v in options.items()}
        assert not (await self.actor.slash(self.channel, command, **options)).acknowledged
        self.floor.mend()

    def _answer(self, result):
        assert result.acknowledged, "the bot did not answer"
        self.last = result
        return self.floor.answer(result)


class Floor:
    def __init__(self, db, seed=0, **options):
        self.db = db
        self.rigged = Rigged(seed)
        self.options = {"edit_gap": 0} | options
        self.bot = self._new_bot()

    def _new_bot(self):
        return Bubkiss(self.db, entropy=self.rigged, shard_count=1, **self.options)

    def furnish(self, env, pictures):
        self.env = env
        self._note_every_message()
        self._give_locales()
        self.guild = env.create_guild()
        attach = {self.bot.user: discord.PermissionOverwrite(attach_files=pictures)}
        self.channel = self.guild.create_text_channel("casino", overwrites=attach)
        self.admin = self.join("Admin", admin=True)

    def join(self, name, admin=False, channel=None, user=None, roles=(), locale=None):
        channel = channel or self.channel
        if admin:
            manage = discord.Permissions(manage_guild=True)
            roles = [channel.guild.create_role("Admin", permissions=manage)]
        actor = channel.guild.add_member(user or self.env.create_user(name), roles=roles)
        if locale:
            self.locales[actor.id] = locale
        return Player(self, actor, channel)

    def speak(self, locale):
        """Choose the server's language in Discord."""
        self.env.backend.edit_guild(self.guild.id, {"preferred_locale": locale})

    def _give_locales(self):
        """SimCord's members all have English clients."""
        emit, self.locales = self.env.backend.emit, {}

        def emit_with_locale(name, event, *rest, **options):
            if name == "INTERACTION_CREATE" and "member" in event:
                event["locale"] = self.locales.get(int(event["member"]["user"]["id"]), "en-US")
            return emit(name, event, *rest, **options)

        self.env.backend.emit = emit_with_locale

    async def welcome(self, name, chips):
        player = self.join(name)
        await self.admin.slash("admin adjust", player=player, amount=f"={chips}")
        return player

    async def set(self, name, value):
        return (await self.admin.slash("admin set", name=name, value=str(value))).says("is now")

    async def confirm(self, command, by=None, **options):
        """Run a command and press its `Confirm`. Returns what was announced, if anything."""
        by = by or self.admin
        asked = await by.slash(command, **options)
        answer = await by.press(asked, "Confirm")
        announced = (each for each in self.messages(by.channel) if each.id > asked.id)
        return next(iter(by.followups), None) or next(announced, answer)

    async def open(self, game, /, by=None, **options):
        """Open a table, and return its message."""
        by = by or self.admin
        (await by.slash(f"table {game}", **options)).says("open")
        return self.table(by.channel)

    def table(self, channel=None):
        return [message for message in self.messages(channel) if message.stored.embeds][-1]

    def unhide_admin(self, player):
        """What a server can do under Integrations. By itself it must not be enough."""
        command = self.env.backend.find_command("admin", None, type=1)
        self.guild.set_command_permissions(int(command["id"]), {player.actor: True})

    def file(self, message):
        [attachment] = message.stored.attachments
        return self.env.backend.cdn.get(attachment["url"])

    def mend(self):
        """Lift every fault that was injected."""
        self.env.backend.faults.clear()

    def bot_requests(self):
        return sum(r.path.startswith("/channels/") for r in self.env.http_requests)

    def stack(self, *stacks):
        self.rigged.stack(*stacks)

    def seen(self, message):
        return Seen(self, self.env.backend.get_message(message.channel_id, message.id))

    def answer(self, result):
        return self.seen(result.response) if result.response else None

    def note_or_answer(self, result):
        """A stale press redraws its message, and a pick is cleared, before the note comes."""
        notes = [self.seen(each) for each in result.followups if each.ephemeral]
        notes = [note for note in notes if not note.text.startswith("Welcome")]
        updated = result.response and result.response.id == result._interaction.source_message_id
        return notes[-1] if notes and updated else self.answer(result)

    def messages(self, channel=None, public=True):
        stored = self.env.backend.messages.get((channel or self.channel).id, {}).values()
        return [Seen(self, message) for message in stored if not (public and message.is_ephemeral)]

    async def deliver(self, *events):
        """Raw interactions, all at once. Returns the answer to each."""
        for _, event in events:
            self.env.backend.emit("INTERACTION_CREATE", event)
        await self.env.settle()
        assert all(record.responded for record, _ in events), "the bot did not answer"
        results = (simcord.InteractionResult(self.env, record) for record, _ in events)
        return list(map(self.note_or_answer, results))

    async def as_the_bot(self, call):
        """So that whatever it starts runs on the simulated clock, and is waited for."""
        with self.env._bot_scope():
            await call
        await self.env.settle()

    async def wait(self, seconds):
        """Months go in steps, since SimCord gives each only so much of the real clock."""
        while seconds > LONGEST_STEP_SECONDS:
            await self.env.advance_time(LONGEST_STEP_SECONDS)
            seconds -= LONGEST_STEP_SECONDS
        await self.env.advance_time(seconds)

    def public_payloads(self, since=0):
        """Every message body that the bot has sent for all to see."""
        sent = (r for r in self.env.http_requests[since:] if isinstance(r.json, dict))
        bodies = (r.json for r in sent if r.json.get("type") != MODAL and not self._in_private(r))
        messages = (body.get("data", body) for body in bodies)
        return [m for m in messages if not m.get("flags", 0) & EPHEMERAL]

    def _in_private(self, request):
        """Whether it edits a private message. An edit does not carry the flag."""
        backend = self.env.backend
        match request.path.split("/")[1:]:
            case ["interactions", id_, *_] if request.json.get("type") == UPDATE:
                edited = backend.interactions[int(id_)].source_message_id
            case ["webhooks", _, token, "messages", "@original"]:
                record = backend.interactions[backend.interaction_tokens[token]]
                edited = record.message_id or record.source_message_id
            case ["webhooks", _, _, "messages", id_]:
                edited = int(id_)
            case _:
                return False
        return self._ever_posted[edited].is_ephemeral

    def _note_every_message(self):
        """As it is posted, since it may be deleted before anyone asks."""
        commit, self._ever_posted = self.env.backend.commit_message, {}

        def commit_message(message, **options):
            self._ever_posted[message.id] = message
            return commit(message, **options)

        self.env.backend.commit_message = commit_message

    async def restart(self, down_for=0, **options):
        await self.bot.close_casino()
        await self.wait(down_for)
        self.options |= options
        self.bot = self._new_bot()
        await self.env.restart_bot(self.bot)

    async def assert_books_balance(self):
        assert await self.bot.casino.check() == []


@asynccontextmanager
async def open_floor(db, pictures=False, new=False, **options):
    """Every scene ends with the books balanced, nothing raised but refusals, and no request
    over a limit of Discord's.

    Unless `pictures` is set, the bot has no Attach Files, which keeps the scene quick. Unless the
    server is `new`, a manager has already been pointed to `/admin setup`.
    """
    floor = Floor(db, **options)
    env = StillEnv(floor.bot, settle_timeout=30)
    try:
        await env.start()
        floor.furnish(env, pictures)
        await env.settle()
        if not new:
            with env.time_context():
                await floor.bot.casino.configuring.note_pointed(floor.guild.id)
        yield floor
        await floor.assert_books_balance()
        raised = [error.__cause__ or error for error in env.errors]
        assert [error for error in raised if not isinstance(error, Refusal | Repeated)] == []
        found = [o for r in env.http_requests for o in oversteps(r.method, r.path, r.json)]
        assert not found, "\n".join(found)
    finally:
        await floor.bot.close_casino()
        await env.shutdown()
