"""Every game in the catalogue is opened, played, drawn, explained and verified.

The bot speaks the pseudo-language here, so nothing depends on what a game's buttons are called.
"""

import json
import random
import re
from pathlib import Path

import pytest
from discord import AppCommandOptionType

from bot.demo.transcript import components
from bot.games.catalogue import LOOKS
from engine.fairness import proofs
from engine.games.catalogue import CATALOGUE, GAMES, RECIPES
from engine.games.kinds.terms import HIDDEN
from tests.floor import open_floor
from tests.house import sql
from tests.pseudo import Pseudo, speak

ROOT = Path(__file__).parents[2]
WAYS = [
    (game.key, way) for game in CATALOGUE for way in ("solo", "hand", "table") if getattr(game, way)
]
MAX_PRESSES = 80


async def run(player, command):
    """With whatever is offered first for each option that it needs."""
    options = {}
    for option in (option for option in command.parameters if option.required):
        if option.choices:
            options[option.name] = option.choices[0].value
        elif option.type is AppCommandOptionType.integer:
            options[option.name] = 2
        else:
            name = command.qualified_name
            [first, *_] = await player.actor.autocomplete(player.channel, name, option.name, "")
            options[option.name] = first["value"]
    return await player.slash(command.qualified_name, **options)


def results(floor):
    return sql(floor.db, "SELECT round_id, user_id, note FROM results")


async def press_until_a_result(floor, players, message):
    dice = random.Random(1)
    for _ in range(MAX_PRESSES):
        if results(floor):
            return
        offered = (message.buttons | message.menu).items()
        moves = [label for label, id_ in offered if not re.search(":(leave|take):|^verify", id_)]
        if not moves or dice.random() < 0.2:
            await floor.wait(10)
            continue
        player = dice.choice(players)
        await player.press(message, dice.choice(moves))
        if player.last.modal:
            boxes = components(player.last.modal["components"])
            await player.actor.submit_modal(
                player.last, {b["custom_id"]: b.get("value") or "1" for b in boxes}
            )
    pytest.fail(f"No round finished:\n{message.text}")


def commands(floor, name):
    found = (c for c in floor.bot.tree.walk_commands() if not hasattr(c, "commands"))
    return [c for c in found if f"{c.qualified_name} ".startswith(f"{name} ")]


@pytest.mark.parametrize(("key", "way"), WAYS)
async def test_a_game_is_whole(db, no_logged_errors, monkeypatch, key, way):
    speak(monkeypatch)
    game, look = GAMES[key], LOOKS[key]
    async with open_floor(db, pictures=True) as floor:
        ana, ben = floor.join("Ana"), floor.join("Ben")
        await floor.admin.slash("admin set", name="starting_bankroll", value="10k")
        found = commands(floor, f"table {game.table.key}" if way == "table" else key)
        assert found, "it has no command"
        for command in found:
            message = await run(ana, command)
            assert not message.private, message.text
        await press_until_a_result(floor, [ana, ben] if way == "table" else [ana], message)

        played = results(floor)
        assert {g for (g,) in sql(db, "SELECT game FROM rounds")} == {key}
        assert [note for *_, note in played if not note.startswith('["')] == [], "not phrases"
        if way == "solo":
            assert bool(message.stored.attachments) == bool(look.solo.picture)
        for attachment in message.stored.attachments:
            assert floor.file(message).startswith(b"\x89PNG")
            assert HIDDEN not in attachment["description"]

        player = next(p for p in (ana, ben) if p.id == played[0][1])
        assert player.name in (await player.slash("leaderboard", game=key)).text
        assert Pseudo().gettext(game.short or game.title) in (await player.slash("stats")).text
        assert Pseudo().gettext(game.title) in (await player.slash("history")).text

        await ana.slash("fair reveal")
        for round_id in {round_id for round_id, *_ in played}:
            answer = await ana.slash("fair verify", round=round_id)
            assert answer.text.startswith("✅")
            proofs.verify(proofs.make_proof(json.loads(floor.file(answer))))

        if way != "table":
            dealt = sql(db, "SELECT count(*) FROM ledger")
            await ana.press(message, message.moves[-1])
            assert sql(db, "SELECT count(*) FROM ledger") > dealt, "Play again did not"
        await floor.wait(900)
        await floor.admin.slash("admin set", name="games", value=f"all but {key}")
        before = sql(db, "SELECT count(*) FROM receipts")
        await run(ana, found[0])
        assert sql(db, "SELECT count(*) FROM receipts") == before, "it cannot be switched off"


def test_both_catalogues_list_the_same_games():
    assert [look.game for look in LOOKS.values()] == list(CATALOGUE)
    assert len(GAMES) == len(CATALOGUE)
    assert len(RECIPES) == sum(len(game.recipes) for game in CATALOGUE)


@pytest.mark.parametrize("key", GAMES)
async def test_a_game_is_explained(floor, key):
    game, look, ana = GAMES[key], LOOKS[key], floor.join("Ana")
    guide = await ana.slash("help")
    for pitch in look.pitches:
        assert f"</{pitch.command}:" in guide.text
    assert look.pitches or look.table_pitch
    if game.table:
        tables = (await ana.pick(guide, "Shared tables")).says(str(look.table_pitch))
        assert f"</table {game.table.key}:" in tables.text
        assert look.table_pitch
    page = (await ana.pick(guide, str(game.title))).text
    assert page == (await ana.slash("help", game=key)).text
    assert page.startswith(f"{game.title!s}\n")

    assert set(look.draws) == {recipe.name for recipe in game.recipes}
    manual = {
        name: (ROOT / "docs" / f"{name}.md").read_text("utf-8") for name in ("fairness", "commands")
    }
    assert f"`{key}`" in manual["commands"]
    for recipe in game.recipes:
        assert f"| `{recipe.name}{':N' if recipe.most else ''}` |" in manual["fairness"]


def test_no_shared_code_imports_one_game():
    names = {
        (game.solo or game.hand or game.table or game.host).__module__.split(".")[2]
        for game in CATALOGUE
    }
    one_game = re.compile(rf"games(\.| import )({'|'.join(names)})\b")
    shared = (
        file
        for layer in ("bot", "engine", "data")
        for file in (ROOT / layer).rglob("*.py")
        if file.parent.name == "kinds"
        or not {"games", "art", "cogs"} & set(file.relative_to(ROOT).parts)
    )
    found = {
        f.relative_to(ROOT).as_posix() for f in shared if one_game.search(f.read_text("utf-8"))
    }
    # A poker night is a tournament and nothing else, but needs the storage that no game may have.
    assert found == {"engine/league/evening.py", "engine/league/nights.py", "bot/ui/nights.py"}
