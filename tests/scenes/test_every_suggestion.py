"""Every suggestion of every option is accepted, by name and by value, and does what it shows."""

import re

import pytest
from discord import app_commands

from bot.client import COGS
from engine.settings import SETTINGS
from tests.floor import open_floor
from tests.house import sql

TYPED = ("", "1", "12", "h", "m", "1.5k", "7$", "9999")
START = 101


async def suggested(player, command, option, **others):
    """Each text that Discord could submit, with the name that the player saw."""
    found = {}
    for typed in TYPED:
        for choice in await player.actor.autocomplete(
            player.channel, command, option, typed, **others
        ):
            found |= dict.fromkeys((choice["name"], choice["value"]), choice["name"])
    assert found
    return found.items()


def last_stake(floor):
    return sql(floor.db, "SELECT stake FROM results ORDER BY round_id DESC")[0][0]


def last_move(reason):
    query = f"SELECT -free FROM ledger WHERE reason = '{reason}' AND free < 0 ORDER BY id DESC"
    return lambda floor: sql(floor.db, query)[0][0]


def ante(floor):
    return sql(floor.db, "SELECT json_extract(state, '$.table.ante') FROM tables")[-1][0]


AMOUNTS = {
    # The other options, the table to open first, and where to read what was really taken.
    "poker bet": ({}, None, last_stake),
    "craps bet": ({}, None, last_stake),
    "roulette bet on:red": ({"on": "red"}, None, last_stake),
    "slots bet": ({}, None, last_stake),
    "blackjack bet": ({}, None, None),
    "hilo bet": ({}, None, None),
    "give amount": ({}, None, last_move("gift")),
    "duel amount": ({}, None, last_move("hold")),
    "table poker ante": ({}, None, ante),
    "table bet amount at:roulette": ({"on": "red"}, "roulette", last_move("hold")),
    "table bet amount at:holdem": ({}, "holdem", last_move("hold")),
}
WORDS = {
    # The other options, and what the answer says if the suggestion did what it shows.
    "roulette on": ({"bet": "1"}, "Bet on: {}"),
    "guess coin side": ({}, "Your guess: {}"),
    "guess card suit": ({"rank": "2"}, "2 of {}"),
    "guess card rank": ({"suit": "clubs"}, "Your guess: ({}|ace|queen) of clubs"),
    "table holdem big_blind": ({}, "Blinds"),
    "table omaha big_blind": ({}, "Blinds"),
    "table bet on": ({"amount": "1"}, "on {} down"),
    "tournament create buy_in": ({}, "Tournament"),
    "tournament create starts_in": ({"buy_in": "0"}, "Tournament"),
    "night add when": ({"name": "Club", "buy_in": "0"}, "Added"),
    "night add buy_in": ({"name": "Club", "when": "fri 8pm"}, "Added"),
    "contest play on": ({"game": "roulette", "bet": "1"}, "Bet on: {}"),
    "night standings season": ({}, "Poker nights · {}"),
    "admin ban duration": ({}, "is banned until"),
    "admin shop add price": ({}, "Now in"),
    "break duration": ({}, "Take a break"),
    "admin adjust amount": ({}, "Bankroll adjusted"),
}


def split(case):
    *command, option = (word for word in case.split() if ":" not in word)
    return " ".join(command), option


def test_no_option_with_suggestions_is_left_out():
    commands = [c for cog in COGS for c in cog.__cog_app_commands__]
    groups = [c for c in commands if isinstance(c, app_commands.Group)]
    every = [*commands, *(c for group in groups for c in group.walk_commands())]
    leaves = [c for c in every if isinstance(c, app_commands.Command)]
    options = {(c.qualified_name, p.name) for c in leaves for p in c.parameters if p.autocomplete}
    assert options == set(
        map(split, [*AMOUNTS, *WORDS, "contest play bet", "admin set name", "admin set value"])
    )


@pytest.mark.parametrize("case", AMOUNTS)
async def test_an_amount_takes_what_it_shows(floor, case):
    (command, option), (others, table, taken) = split(case), AMOUNTS[case]
    ana, ben = floor.join("Ana"), floor.join("Ben")
    for name, value in {"starting_bankroll": START, "min_bet": 2, "max_bet": 30}.items():
        await floor.set(name, value)
    await floor.set("slots_stakes", "any")
    if table:
        await floor.open(table)
    for text, name in await suggested(ana, command, option, **others):
        target = {"player": ben} if command in ("give", "duel") else {}
        await ana.slash(command, **others, **{option: text}, **target)
        [shown] = re.findall(r"\$([\d,]+)\)?$", name)
        really = taken(floor) if taken else await ana.held() or last_stake(floor)
        assert really == int(shown), (text, name)
        await floor.confirm("admin reset")
        if command == "duel":
            await floor.wait(120)
        if table:
            await floor.open(table)


async def test_a_contest_bet_takes_what_it_shows_in_contest_chips(floor):
    ana = floor.join("Ana")
    for text, name in await suggested(ana, "contest play", "bet", game="craps"):
        await ana.slash("contest play", game="craps", bet=text)
        [shown] = re.findall(r"(?<![$\d,])([\d,]+)\)?$", name)
        [*_, (stake,)] = sql(floor.db, "SELECT stake FROM contest_rounds ORDER BY round_id")
        assert stake == int(shown.replace(",", "")), (text, name)
        await floor.wait(86_400)


async def test_an_amount_that_would_be_refused_is_not_suggested(floor):
    ana = floor.join("Ana")
    await floor.set("max_bet", 10)
    await floor.set("min_bet", 2)

    async def names(command, option, typed=""):
        found = await ana.actor.autocomplete(floor.channel, command, option, typed)
        return [choice["name"] for choice in found]

    assert await names("poker", "bet") == ["$10", "max ($10)"]
    assert await names("poker", "bet", "1") == []
    assert (await names("give", "amount"))[-1] == "max ($100)"
    await floor.open("poker", ante="5")
    assert await names("table poker", "ante") == []
    assert await names("table poker", "ante", "5") == ["$5"]


@pytest.mark.parametrize("case", WORDS)
async def test_a_word_does_what_it_says(db, no_logged_errors, case):
    (command, option), (others, says) = split(case), WORDS[case]
    async with open_floor(db) as floor:
        admin = floor.admin
        await floor.set("starting_bankroll", "10k")
        if command == "table bet":
            await floor.open("craps")
        target = {
            "admin adjust": {"player": admin},
            "admin ban": {"player": floor.join("Ana")},
            "admin shop add": {"role": floor.guild.create_role("VIP")},
        }.get(command, {})
        for text, name in await suggested(admin, command, option, **others):
            answer = await admin.slash(command, **others, **target, **{option: text})
            assert re.search(says.format(re.escape(name)), answer.text), (text, answer.text)
            if command == "night add":
                await admin.press(await admin.press(answer, "Remove"), "Confirm")
                await floor.wait(1)  # The bot has only so many requests a second.
            if command == "contest play":
                await floor.wait(86_400)
                await admin.slash("balance")  # They hear that they have won a week.
            if command in ("table bet", "table holdem", "table omaha", "tournament create"):
                await admin.slash("admin close")
                await admin.slash("balance")
                await floor.open("craps")


async def test_every_setting_takes_every_value_suggested_for_it(floor):
    admin = floor.admin
    for name in ("general", "general", "x" * 100, "odd (123456789012345678)"):
        floor.guild.create_text_channel(name)
    for name in ("Pit Boss", "Pit Boss", "none"):
        floor.guild.create_role(name)
    await floor.env.settle()
    assert {name for name, _ in await suggested(admin, "admin set", "name")} == set(SETTINGS)
    for setting in SETTINGS:
        results = {}
        for text, name in await suggested(admin, "admin set", "value", name=setting):
            sql(floor.db, """UPDATE guilds SET settings = '{"starting_bankroll": 1000000}'""")
            if setting == "language":  # The answer is in the new one.
                (await admin.slash("admin set", name=setting, value=text)).says("**`")
                now = floor.bot.casino.last_settings(floor.guild.id).language
            else:
                now = (await floor.set(setting, text)).text.partition(" It was")[0]
            assert results.setdefault(name, now) == now
