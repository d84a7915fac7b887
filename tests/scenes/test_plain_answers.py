"""Answers that say what happened, in words that a member can act on."""

import json

import discord
import pytest

from bot.games.catalogue import LOOKS
from bot.ui import mail
from data.rows import Letter
from engine.fairness.method import method_of
from engine.games.catalogue import RECIPES
from engine.games.kinds.terms import Share
from engine.games.tournament import wording
from engine.ledger.notices import TableResult, encode
from tests.house import sql
from tests.rigging import deck


def grant(floor, role_id, permissions):
    floor.env.backend.edit_role(floor.guild.id, role_id, {"permissions": permissions.value})


async def test_setup_keeps_a_role_that_was_picked_before_manage_roles_was_granted(floor):
    admin, champion = floor.admin, floor.guild.create_role("Champion")
    own = floor.bot.get_guild(floor.guild.id).me.top_role
    had = own.permissions
    grant(floor, own.id, had & ~discord.Permissions(manage_roles=True))
    screen = await admin.slash("admin setup")
    (await admin.choose(screen, "champion_role", champion)).says("Manage Roles")
    (await admin.press(screen, "Save")).says("Manage Roles")
    grant(floor, own.id, had)
    (await admin.press(screen, "Save")).says("The casino is set up", f"<@&{champion.id}>")


async def test_a_role_may_have_what_everyone_has_and_a_refusal_names_the_rest(floor):
    everyone = floor.bot.get_guild(floor.guild.id).default_role
    usual = everyone.permissions | discord.Permissions(mention_everyone=True)
    grant(floor, everyone.id, usual)
    plain = floor.guild.create_role("Plain", permissions=usual)
    mods = floor.guild.create_role(
        "Mods", permissions=usual | discord.Permissions(kick_members=True)
    )
    top = floor.guild.create_role(
        "Top", permissions=discord.Permissions(manage_guild=True), position=400
    )
    boss = floor.join("Boss", roles=[top])
    (await boss.slash("admin shop add", role=plain, price="5")).says("$5")
    (await boss.slash("admin shop add", role=mods, price="5")).refuses("It has `Kick Members`.")
    grant(floor, everyone.id, usual & ~discord.Permissions(mention_everyone=True))
    (await boss.slash("admin shop add", role=plain, price="5")).refuses("`Mention Everyone`")


async def test_an_admin_sees_whose_history_it_is(floor):
    ana = await floor.welcome("Ana", 50)
    dossier = await floor.admin.slash("admin player", player=ana)
    (await floor.admin.press(dossier, "History")).says("Admin adjustment", "Ana")


async def test_a_name_is_never_an_invite(floor):
    await floor.welcome("discord.gg/x", 50)
    board = await floor.admin.slash("leaderboard")
    assert "discord.gg/x" not in board.text
    assert "discord.gg/x" in board.text.replace("\N{ZERO WIDTH SPACE}", "")


async def test_leaving_a_tournament_is_confirmed(floor):
    ana = floor.join("Ana")
    await floor.admin.slash("tournament create", buy_in="10")
    await ana.slash("tournament join")
    (await ana.slash("tournament leave")).says("You have left the tournament. $10 is back")
    (await ana.slash("tournament leave")).refuses("You are not in this tournament")


@pytest.mark.both_databases
async def test_a_free_tournament_gives_a_place_and_its_winner_a_win(floor, friends):
    ana, ben, _ = friends
    floor.stack([0, 0], deck("2c 7d", "As Ah", board="Kd 9h 5s 3c Jc"))
    lobby = await floor.admin.slash("tournament create", buy_in="0")
    for player in (ana, ben):
        await player.press(lobby, "Join")
    await floor.admin.press(lobby, "Start")
    await ben.slash("tournament leave")
    await floor.wait(15)
    for _ in range(400):
        if sql(floor.db, "SELECT count(*) FROM results") == [(2,)]:
            break
        await floor.wait(60)

    places = dict(sql(floor.db, "SELECT place, user_id FROM results"))
    winner, second = ({ana.id: ana, ben.id: ben}[places[place]] for place in (1, 2))
    (await second.slash("stats")).says("0 pushed", "Best place: #2")
    (await second.slash("quit")).says("Pushed: 0", "Best place: #2")
    (await ana.slash("leaderboard", board="wins")).says(f"{winner.name} · **1")


@pytest.mark.parametrize(("place", "title"), [(1, "You have won!"), (5, "You finished #5 of 13.")])
def test_a_free_tournaments_letter_is_headed_by_the_place(place, title):
    share = Share(1, note=wording.placed(place, 13), winner=place == 1, place=place)
    notice = TableResult("tournament", 1, wording.over(13), (), share, 0, 100, 0)
    letter = Letter(1, 1, 1, 1, 0, encode(notice), 0, 0)
    [(message, _)] = mail.messages(LOOKS, [letter], late=False)
    assert str(message.cards[0].title) == title


@pytest.mark.both_databases
async def test_history_says_what_was_bet_on_and_what_came_and_when_all_started_over(floor):
    ana = floor.join("Ana")
    await floor.admin.slash("admin reset", player=ana)
    floor.stack([27], [1])
    await ana.slash("roulette", bet="5", on="17")
    await ana.slash("guess coin", side="heads")
    await floor.confirm("admin reset")
    history = (await ana.slash("history")).says("bet on 17, and 27 red came", "Admin reset")
    history.says("guessed heads, and tails came", "**Season 2** began")

    for _ in range(9):
        await ana.slash("guess coin", side="heads")
    history = await ana.slash("history")
    assert "Season 2" not in history.text
    assert (await ana.press(history, "Next")).text.count("**Season 2** began") == 1


async def test_a_proof_says_how_to_redo_its_draw(floor):
    ana = floor.join("Ana")
    await ana.slash("guess die", faces=20, guess=3)
    await ana.slash("fair reveal")
    answer = await ana.slash("fair verify", round=1)
    method = " ".join(json.loads(floor.file(answer))["method"])
    assert ("SHAKE-256" in method, "draw(20) + 1" in method) == (True, True)
    assert ".md" not in answer.text + method


@pytest.mark.parametrize("recipe", RECIPES)
def test_every_recipe_has_its_method(recipe):
    assert "'drawn'" in " ".join(method_of(recipe))
