import json

import discord
import pytest

from engine import settings
from engine.games.catalogue import GAMES
from engine.games.kinds.game import Game
from engine.settings import SETTINGS, change_settings, load_settings
from tests.rigging import ball


async def test_a_member_cannot_use_any_admin_command(floor):
    ana = await floor.welcome("Ana", 500)
    assert not [c for c in ana.actor.available_commands(floor.channel) if c.startswith("admin")]
    floor.unhide_admin(ana)
    needs = {
        "admin adjust": {"player": ana, "amount": "+1"},
        "admin set": {"name": "min_bet", "value": "2"},
        **{f"admin {name}": {"player": floor.admin} for name in ("ban", "unban", "player")},
        "admin shop add": {"role": (role := floor.guild.create_role("VIP")), "price": "1"},
        "admin shop remove": {"role": role},
        "admin import": {"file": ("a.csv", b"user_id,balance\n")},
    }
    commands = [c for c in ana.actor.available_commands(floor.channel) if c.startswith("admin")]
    assert "admin reset" in commands
    for command in commands:
        (await ana.slash(command, **needs.get(command, {}))).refuses("Manage Server")
    (await ana.slash("admin reset", player=ana)).refuses("Manage Server")
    assert await ana.chips() == 500


async def test_a_member_cannot_press_an_admins_confirm(floor):
    ana = await floor.welcome("Ana", 500)
    question = await floor.admin.slash("admin reset")
    (await ana.press_id(question, question.button("Confirm"))).refuses("Only the person who asked")
    assert await ana.chips() == 500


async def test_confirm_checks_the_permission_again(floor):
    ana = await floor.welcome("Ana", 500)
    question = await floor.admin.slash("admin reset")
    floor.env.backend.get_guild(floor.guild.id).members[floor.admin.id].role_ids.clear()
    await floor.admin.press(question, "Confirm")
    floor.admin.followups[0].refuses("Manage Server")
    assert await ana.chips() == 500


async def test_a_question_acts_once_and_lapses(floor):
    question = await floor.admin.slash("admin reset")
    confirm = question.button("Confirm")
    await floor.deliver(*(floor.admin.press_event(question, confirm) for _ in range(2)))
    (await floor.admin.press(await floor.admin.slash("admin reset"), "Cancel")).says("Cancelled")
    question = await floor.admin.slash("admin reset")
    await floor.wait(301)
    (await floor.admin.press(question, "Confirm")).refuses("lapsed")
    assert (await floor.admin.status()).season == 2


async def test_a_reset_spares_other_servers_and_can_be_undone(floor):
    ana = await floor.welcome("Ana", 500)
    elsewhere = floor.env.create_guild().create_text_channel("other")
    ana_elsewhere = floor.join("Ana", channel=elsewhere, user=ana.actor.user)
    floor.stack(ball(1), ball(1))
    await ana_elsewhere.slash("roulette", bet="50", on="red")

    (await floor.admin.slash("admin undo")).refuses("no server-wide reset")
    (await floor.admin.slash("admin reset")).says("1 player")
    news = await floor.confirm("admin reset", reason="New year")
    assert not news.says("Season 2", "New year").private
    assert (await ana.chips(), await ana_elsewhere.chips()) == (100, 150)
    (await ana.slash("leaderboard", season=1)).says("Ana · **$500**")
    (await ana.slash("leaderboard", season=3)).refuses("1 to 2")

    await ana.slash("roulette", bet="5", on="red")
    (await floor.admin.slash("admin undo")).says("**1 hand** by 1 player")
    await floor.confirm("admin undo")
    assert (await ana.chips(), await ana_elsewhere.chips()) == (500, 150)
    (await floor.confirm("admin reset")).says("Season 2")
    assert await ana.chips() == 100


async def test_resetting_a_player_says_what_they_had(floor):
    ana = floor.join("Ana")
    floor.stack(ball(1))
    await ana.slash("roulette", bet="50", on="red")
    (await floor.admin.slash("admin reset", player=ana)).says("had $150, 1 hand", "Bankroll: $100")
    (await ana.slash("stats")).says("Bankroll: $100", "0 hands")


async def test_adjustments_are_bounded_and_logged(floor):
    ana, admin = floor.join("Ana"), floor.admin
    for amount, chips in [("+500", 600), ("-200", 400), ("=1k", 1000)]:
        await admin.slash("admin adjust", player=ana, amount=amount, reason="**prize** @everyone")
        assert await ana.chips() == chips
    for amount, why in [
        ("-1001", "between $0"),
        ("+1t", "between $0"),
        ("5", "Start with"),
        ("+all", "whole"),
    ]:
        (await admin.slash("admin adjust", player=ana, amount=amount)).refuses(why)
    (await admin.slash("admin adjust", player=ana, amount="+1", reason="x" * 201)).refuses("200")
    assert await ana.chips() == 1000
    (await admin.slash("admin log")).says("Admin", "adjust` Ana", "$400 → $1,000", r"\*\*prize")


async def test_the_longest_log_pages(floor):
    ana = floor.join("_" * 32)
    for n in range(7):
        await floor.admin.slash("admin adjust", player=ana, amount=f"={n}", reason="*" * 200)
    log = (await floor.admin.slash("admin log")).says("$5 → $6")
    (await floor.admin.press(log, "Next")).says("$100 → $0")


async def test_limits_bind_commands_and_old_buttons(floor):
    ana = floor.join("Ana")
    floor.stack(ball(1))
    result = await ana.slash("roulette", bet="50", on="red")
    await floor.set("min_bet", 5)
    await floor.set("max_bet", "$20")
    (await ana.press(result, "Play again")).refuses("between $5 and $20")
    assert "Play again ($20)" in (await ana.slash("craps", bet="max")).buttons


@pytest.mark.parametrize(
    ("name", "value", "why"),
    [
        ("colour", "red", "`min_bet`"),
        ("min_bet", "0", "from 1"),
        ("min_bet", "101", "cannot be above `starting_bankroll`"),
        ("max_bet", "lots", "`none`"),
        ("poker_payouts", "rigged", "`classic` or `balanced`"),
    ],
)
async def test_a_bad_setting_says_what_is_accepted(floor, name, value, why):
    (await floor.admin.slash("admin set", name=name, value=value)).refuses(why)
    (await floor.admin.slash("admin log")).says("No changes")


@pytest.mark.parametrize("command", ["admin reset", "admin undo"])
async def test_a_question_about_a_season_that_has_since_ended_does_nothing(floor, command):
    await floor.confirm("admin reset")
    question = await floor.admin.slash(command)
    await floor.confirm("admin reset", by=floor.join("Other", admin=True))
    ana = await floor.welcome("Ana", 500)
    await floor.admin.press(question, "Confirm")
    assert "The season has changed" in floor.admin.told
    assert ((await ana.status()).season, await ana.chips()) == (3, 500)


async def win(floor, name, bet):
    player = floor.join(name)
    floor.stack(ball(1))
    await player.slash("roulette", bet=str(bet), on="red")
    return player


def ranked(message):
    lines = message.text.splitlines()
    return [line.split(" · ")[0] for line in lines if line.startswith("`#")]


@pytest.mark.parametrize(("tied", "named"), [(4, 4), (12, 10)])
async def test_a_reset_names_or_counts_everyone_tied_first(floor, tied, named):
    for n in range(tied):
        await win(floor, f"P{n}", 10)
    await win(floor, "Behind", 1)
    news = await floor.confirm("admin reset")
    assert ranked(news) == [f"`#1` P{n}" for n in range(named)]
    assert ("and 2 more tied at #1" in news.text) == (tied > named)


async def test_a_reset_crowns_no_leaver_and_no_idler_and_agrees_with_the_board(floor):
    await floor.welcome("Idler", 900)
    gone = [await floor.welcome("Idle leaver", 950), await win(floor, "Leaver", 90)]
    for name, bet in (("Ana", 40), ("Ben", 30), ("Cat", 20), ("Dan", 10)):
        await win(floor, name, bet)
    for player in gone:
        floor.guild.remove_member(player.actor)
    news = (await floor.confirm("admin reset")).says("never played")
    assert ranked(news) == ["`#2` Ana", "`#3` Ben", "`#4` Cat"]
    assert ranked(await floor.admin.slash("leaderboard", season=1))[1:4] == ranked(news)


async def test_an_undo_lists_all_that_goes_and_what_it_drops_can_be_taken_again(floor, friends):
    ana, ben, cat = friends
    await ben.slash("daily")
    await ana.slash("give", player=ben, amount="40")
    await floor.admin.slash("admin adjust", player=cat, amount="=0")
    await floor.set("gift_limit", 100)
    await floor.confirm("admin reset")
    await ana.slash("daily")
    await floor.admin.slash("daily")
    await ana.slash("give", player=ben, amount="60")
    await floor.admin.slash("admin adjust", player=ana, amount="+5000")
    await floor.admin.slash("admin adjust", player=cat, amount="=0")
    await cat.slash("rebuy")
    await cat.slash("give", player=ben, amount="1")
    floor.stack([0])
    await ben.slash("guess coin", side="heads")

    question = await floor.admin.slash("admin undo")
    question.says("1 point", "2 daily claims", "1 rebuy", "2 gifts", "2 admin adjustments")
    question.says("everyone in the server", "final")
    floor.env.backend.get_guild(floor.guild.id).members[floor.admin.id].nick = "Renamed"
    await floor.admin.press(question, "Confirm")  # So the admin's own row is saved with the undo.

    for player, command in ((ana, "daily"), (floor.admin, "daily"), (cat, "rebuy")):
        await player.slash(command)
    (await ben.slash("daily")).refuses("today's chips")  # He still has those.
    assert [await player.chips() for player in (ana, floor.admin, cat)] == [160, 200, 100]
    await ana.slash("give", player=ben, amount="max")
    assert await ana.chips() == 100  # Of her 100 a day, the 40 from the first season still count.


@pytest.mark.parametrize("word", ["off", "none", " OFF "])
async def test_off_and_none_both_work(floor, word):
    role = floor.guild.create_role("Pit Boss")
    for name, value, cleared in [
        ("daily", "5", 0),
        ("gift_limit", "5", 0),
        ("max_bet", "5", None),
        ("games", "slots", ()),
        ("channels", "#casino", None),
        ("manager_role", role.name, None),
        ("log_channel", "#casino", None),
        ("pictures", "on", False),
    ]:
        await floor.set(name, value)
        await floor.set(name, word)
        assert getattr((await floor.admin.status()).settings, name) == cleared
    (await floor.set("channels", word)).says("every channel", "`games`")


async def test_every_example_is_accepted_and_every_refusal_quotes_what_was_typed(floor):
    floor.guild.create_role("Pit Boss")
    for name, setting in SETTINGS.items():
        for example in setting.examples:
            await floor.set(name, example)
        refusal = await floor.admin.slash("admin set", name=name, value="Pit *Bos*")
        refusal.refuses(rf"`{name}` cannot be “Pit \*Bos\*”")
    refusal = await floor.admin.slash("admin set", name="manager_role", value="Pit Bos")
    refusal.refuses("no role “Pit Bos”")


@pytest.mark.parametrize("in_threads", [True, False])
async def test_a_log_thread_needs_the_permission_for_threads(floor, in_threads):
    may = discord.PermissionOverwrite(
        send_messages=not in_threads, send_messages_in_threads=in_threads
    )
    staff = floor.guild.create_text_channel("staff", overwrites={floor.bot.user: may})
    thread = floor.env.backend.create_thread(staff.id, "audit trail", floor.admin.id)
    await floor.env.settle()
    answer = await floor.admin.slash("admin set", name="log_channel", value="#audit trail")
    if in_threads:
        floor.messages(thread)[-1].says("set log_channel")
    else:
        answer.refuses("Send Messages in Threads")


async def test_a_channel_is_told_when_the_log_leaves_it(floor):
    first, second = (floor.guild.create_text_channel(name) for name in ("first", "second"))
    for value in ("#first", "#first", "#second", "none"):
        await floor.set("log_channel", value)
    await floor.set("daily", 5)
    assert [len(floor.messages(channel)) for channel in (first, second)] == [3, 2]
    floor.messages(first)[-1].says(f"<#{first.id}> → <#{second.id}>")
    floor.messages(second)[-1].says(f"<#{second.id}> → none")


def first_release(*games):
    return json.dumps({"games": games})


MOST = settings.FIRST_GAMES[:-1]


@pytest.mark.parametrize(
    ("stored", "games"),
    [
        (change_settings("{}", {"games": "all but holdem"}), (*MOST, "wheel")),
        (change_settings("{}", {"games": ", ".join(MOST)}), MOST),
        (change_settings("{}", {"games": "none"}), ()),
        (change_settings(first_release(*MOST), {"daily": "5"}), (*MOST, "wheel")),
        (first_release(*MOST[:5]), (*MOST[:5], "wheel")),
        (first_release(*MOST[:4]), MOST[:4]),
        (first_release(), ()),
    ],
)
def test_a_new_game_is_on_unless_the_games_were_listed(monkeypatch, stored, games):
    first = {game: GAMES[game] for game in settings.FIRST_GAMES}
    monkeypatch.setattr(settings, "GAMES", first | {"wheel": Game("Wheel")})
    assert load_settings.__wrapped__(stored).games == games
