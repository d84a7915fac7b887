"""The terminal demo, stopped and started again on a database that it keeps."""

import logging
import re
from contextlib import asynccontextmanager

import pytest

from bot.demo.cast import NAMES
from bot.demo.console import Console
from bot.demo.server import simulated


@pytest.fixture
def demo(db, capsys, caplog):
    for logger in (
        "discord",
        "bot.delivery.table_messages",
    ):  # The demo quietens them; this undoes it afterwards.
        caplog.set_level(logging.WARNING, logger)

    @asynccontextmanager
    async def start(players=3):
        async with simulated(db, seed=4, batch_size=128, players=NAMES[:players]) as server:
            console = Console(server)

            async def type_(*lines):
                console.show_news()
                for line in lines:
                    await console.handle(line)
                return capsys.readouterr().out

            yield server, type_

    return start


def hashes(text):
    return set(re.findall(r"Hash (\w{12})", text))


async def test_a_restart_in_mid_hand_goes_on_with_the_hand_the_time_and_new_secrets(demo):
    async with demo() as (server, type_):
        before = await type_("wait 259200", "/daily", "/blackjack 10", "wait 20")
        assert "You: 10🍀 Q♥️ 20" in before
        stopped_at = server.env.now()

    async with demo() as (server, type_):
        assert server.env.now() >= stopped_at
        shown = await type_()
        assert "You: 10🍀 Q♥️ 20" in shown
        assert hashes(shown) == hashes(before)
        assert await type_("wait 20") == ""  # The old turn had 10 s left.
        assert "Won $10" in await type_("press Stand")
        assert "Bankroll" not in await type_("/daily")  # It is still the day that was skipped to.
        second = hashes(await type_("/table holdem", "/table blackjack", "/table poker 5"))
        assert await server.bot.casino.check() == []

    async with demo() as (server, type_):
        assert hashes(await type_()) == second
        third = hashes(await type_("/table roulette", "/table craps"))

    assert (len(second), len(third)) == (3, 2)
    assert len(hashes(before) | second | third) == 6


async def test_the_ids_are_those_that_kept_databases_hold(demo):
    async with demo() as (server, _):
        things = [server.guild, server.channel, server.guild.roles["Admin"]]
        ids = [thing.id for thing in (*things, *server.players.values())]
    assert ids == [1456074443980800000 + n for n in (22, 25, 26, 27, 28, 29)]


async def test_more_players_keep_their_ids_their_roles_and_the_choice_among_them(demo):
    def ids(server):
        return {name: each.id for name, each in server.named.items()}

    async with demo() as (server, type_):
        few = ids(server)
        await type_("/admin shop add vip 100 2")
    async with demo(players=12) as (server, type_):
        many = ids(server)
        assert "Sent by 12 of 12." in await type_("all /daily")
        await type_("as lena", "/shop", "press vip", "press Confirm")
        assert server.roles_of("lena") == ["vip"]
    async with demo() as (server, type_):
        assert ids(server) == many == many | few
        assert server.player.name == "lena"
        assert "lena    vip" in await type_("wait 1d 23h", "who")
        assert "lena    vip" not in await type_("wait 2h", "who")
    async with demo() as (server, _):
        assert server.roles_of("lena") == []
        assert await server.bot.casino.check() == []


async def test_skipping_a_week_crowns_the_champion(demo):
    async with demo() as (_, type_):
        await type_("/admin set champion_role champion", "as bob", "/contest play slots 10")
        assert "bob     champion" in await type_("wait 1w", "who")


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("wait", "! wait takes seconds"),
        ("wait -5", "! wait takes seconds"),
        ("wait 401d", "up to 400 days"),
        ("wait 999999999", "up to 400 days"),
        ("as dave", "! The players are alice, bob, carol."),
        ("all Join", "! Nobody has that button."),
        ("all /admin import nowhere.csv", "! A command that takes a file"),
        ("all /admin setup", "Sent by 1 of 3."),
    ],
)
async def test_a_verb_that_cannot_be_obeyed_says_why(demo, line, answer):
    async with demo() as (server, type_):
        assert answer in await type_(line)
        assert server.notes.skipped == 0


async def test_a_menu_is_listed_and_picked_from(demo):
    options = [{"label": "Poker", "value": "p"}, {"label": "Hold'em", "value": "h"}]
    row = {"type": 1, "components": [{"type": 3, "custom_id": "menu", "options": options}]}
    async with demo() as (server, type_):
        backend = server.env.backend
        backend.create_message(server.channel.id, backend.bot_user.id, "Rules", components=[row])

        assert "Menu: [Poker] [Hold'em]" in await type_("press hold")

        [sent] = [event for _, name, event in backend.transcript if name == "INTERACTION_CREATE"]
        assert (sent["data"]["custom_id"], sent["data"]["values"]) == ("menu", ["h"])
