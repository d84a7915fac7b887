import discord
import pytest
from simcord.backend import serializers

from bot.demo.transcript import components
from tests.floor import open_floor

SEVENS, NONE_ALIKE = [3, 3, 3], [0, 1, 2]


def labels(message):
    return [[item["label"] for item in row["components"]] for row in message.stored.components]


def links(message):
    return [item["url"] for item in components(message.stored.components) if "url" in item]


async def test_every_button_of_the_screen_works(floor):
    ana = floor.join("Ana")
    door = (await ana.slash("play")).says("Bankroll: $100")
    assert door.private
    assert labels(door) == [["Daily", "Contest", "How to play"], ["Slots ($5)", "Practice"]]

    await ana.press(door, "Daily")
    door.says("$100 on the house", "Bankroll: $200", "More daily chips")
    assert "Daily" not in door.buttons
    floor.stack(SEVENS, SEVENS)
    spin = (await ana.press(door, "Slots")).says("Bankroll: $225")
    assert (spin.private, door.private, spin.id != door.id) == (False, True, True)
    standings = (await ana.press(door, "Contest")).says("This week's contest")
    (await ana.press(standings, "Slots (100)")).says("Contest chips: **1,500**")
    await ana.press(door, "Practice")
    floor.table().says("Practice · easy")
    (await ana.press(door, "How to play")).says("You start with $100")
    (await ana.press(door, "Play")).says("Bankroll: $225")
    assert "missed" not in ana.told


@pytest.mark.parametrize("game", ["blackjack", "poker", "craps", "hilo"])
async def test_only_what_is_switched_on_is_offered(floor, game):
    for name, value in {"games": game, "contest": "off", "daily": "off", "min_bet": 20}.items():
        await floor.set(name, value)
    ana = floor.join("Ana")
    door = await ana.slash("play")
    [guide], [quick] = labels(door)
    assert (guide, quick.endswith("($20)")) == ("How to play", True)
    assert not (await ana.press(door, quick)).private


async def test_another_channel_a_break_and_a_ban_leave_no_game(floor, friends):
    ana, ben, cat = friends
    await floor.open("roulette")
    await floor.set("channels", "casino")
    door = await ana.at(floor.guild.create_text_channel("chat")).slash("play")
    door.says(f"Games are played in <#{floor.channel.id}>")
    assert labels(door) == [["Daily", "Contest", "How to play"], ["🎡 Roulette"]]

    await floor.bot.casino.bank.take_break(ben.request(), 3600)
    await floor.admin.slash("admin ban", player=cat)
    for player, why in ((ben, "on a break"), (cat, "banned you")):
        assert labels((await player.slash("play")).says(why)) == [["How to play"]]


async def test_tables_here_are_fetched_and_others_are_linked_unless_hidden(floor, friends):
    ana, ben, _ = friends
    lounge = floor.guild.create_text_channel("lounge")
    only_admin = {
        floor.guild.default_role: discord.PermissionOverwrite(view_channel=False),
        floor.bot.user: discord.PermissionOverwrite(view_channel=True),
        floor.admin.actor: discord.PermissionOverwrite(view_channel=True),
    }
    staff = floor.guild.create_text_channel("staff", overwrites=only_admin)
    await floor.open("craps", by=floor.admin.at(staff))
    await floor.open("roulette")
    await floor.admin.at(lounge).slash("tournament create", buy_in="10")
    await ben.slash("practice")

    door = (await ana.slash("play")).says(f"Tournament · <#{lounge.id}>")
    assert labels(door)[2:] == [["🏆 Tournament", "🎡 Roulette"]]
    assert links(door) == [f"https://discord.com/channels/{floor.guild.id}/{lounge.id}"]
    table = await ana.press(door, "🎡")
    await ana.press(table, "Red")
    assert await ana.held() > 0
    await floor.admin.slash("admin close")
    await floor.wait(60)
    (await ana.press(door, "🎡")).refuses("That table has closed")


async def test_a_busy_server_has_four_rows_of_buttons(floor):
    for game in ("roulette", "craps", "race", "blackjack", "holdem"):
        await floor.open(game)
    door = (await floor.admin.slash("play")).says("and 1 more table")
    assert [len(row) for row in labels(door)] == [3, 3, 2, 2]


async def test_a_manager_posts_a_door_that_opens_each_pressers_own(floor):
    ana = await floor.welcome("Ana", 500)
    door = await floor.admin.slash("play")
    (await ana.press_id(door, "post door")).refuses("Manage Server")
    before = floor.bot_requests()
    await floor.admin.press(door, "Post here")
    assert (floor.bot_requests(), "Pin it" in floor.admin.told) == (before + 1, True)

    poster = floor.table()
    await floor.restart()
    assert (await ana.press(poster, "Play")).says("Bankroll: $500").private
    poster.says("Press **Play**")


async def test_a_door_that_cannot_be_posted_says_what_is_missing(floor):
    mute = {floor.bot.user: discord.PermissionOverwrite(send_messages=False)}
    admin = floor.admin.at(floor.guild.create_text_channel("closed", overwrites=mute))
    await admin.press(await admin.slash("play"), "Post here")
    assert "I need View Channel, Send Messages" in admin.told


@pytest.mark.parametrize("first", ["slots", "practice", "table", "hand", "contest"])
async def test_a_short_welcome_follows_the_first_reply_of_any_play(floor, first):
    ana = floor.join("Ana")
    if first == "table":
        await ana.press(await floor.open("roulette"), "Red")
    elif first == "hand":
        await ana.slash("hilo", bet="5")
    elif first == "contest":
        await ana.slash("contest play", game="slots", bet="5")
    else:
        await ana.slash(first)
    welcome = ana.followups[0]
    assert welcome.text == "Welcome to Bubkiss! You started with $100 in play money."
    assert (welcome.private, list(welcome.buttons)) == (True, ["Play", "How to play"])
    (await ana.press(welcome, "Play")).says("Bankroll")
    await ana.slash("slots")
    assert "Welcome" not in ana.told


async def test_dead_ends_lead_to_it(floor):
    ana = await floor.welcome("Ana", 0)
    for command in ("rebuy", "rebuy", "daily", "daily", "balance", "help"):
        assert (await ana.press(await ana.slash(command), "Play")).says("Casino").private


async def test_chips_at_a_table_are_not_answered_with_a_rebuy(floor):
    ana = floor.join("Ana")
    await floor.open("roulette")
    await ana.slash("table bet", amount="95", on="red")
    floor.stack(NONE_ALIKE)
    assert list((await ana.slash("slots")).buttons) == ["Play", "Play again ($5)"]
    refusal = (await ana.slash("slots")).refuses("You still have $95 at tables")
    assert list(refusal.buttons) == ["Play"]
    door = await ana.press(refusal, "Play")
    assert labels(door)[1:] == [["Practice"], ["🎡 Roulette"]]

    ben = await floor.welcome("Ben", 0)
    assert "Rebuy" in (await ben.slash("slots")).buttons
    (await ben.press(await ben.slash("play"), "Rebuy")).says("You are back in")


@pytest.mark.parametrize(
    ("muted", "greeted"), [((), "system"), (("system",), "first"), (("system", "first"), None)]
)
async def test_a_new_server_is_greeted_once_where_the_bot_may_post(
    db, no_logged_errors, muted, greeted
):
    async with open_floor(db, new=True) as floor:
        backend, guild = floor.env.backend, floor.env.create_guild()
        await floor.env.settle()
        mute = {floor.bot.user: discord.PermissionOverwrite(send_messages=False)}
        channels = {
            name: guild.create_text_channel(name, overwrites=mute if name in muted else {})
            for name in ("first", "system")
        }
        backend.emit("GUILD_DELETE", {"id": str(guild.id)})
        await floor.env.settle()
        joined = serializers.guild_create_payload(backend, backend.get_guild(guild.id))
        joined = {**joined, "system_channel_id": str(channels["system"].id)}
        joined.pop("unavailable", None)  # Discord leaves it out when the bot has just joined.
        backend.emit("GUILD_CREATE", joined)
        await floor.env.settle()
        await floor.restart()

        posted = [name for name, channel in channels.items() for _ in floor.messages(channel)]
        assert posted == ([greeted] if greeted else [])
        if greeted:
            [greeting] = floor.messages(channels[greeted])
            greeting.says("/play", "choose a preset")
            admin = floor.join("Boss", admin=True, channel=channels[greeted])
            assert (await admin.press(greeting, "Set it up")).says("Set up the casino").private
