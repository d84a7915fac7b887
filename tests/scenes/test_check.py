"""`/admin check`: for each of its lines, the thing is broken and the line says so."""

import re

import discord
import pytest

from bot.version import VERSION
from engine.upkeep.housekeeping import Retention
from engine.words.durations import DAY
from tests.floor import open_floor
from tests.house import sql

TRIED = (
    *("An answer with a picture", "An edit through its token", "An edit through the channel"),
    *("A follow-up", "A ping, and its deletion", "A post through the channel", "A thread"),
    "Cleaning up",
)
KEEP = Retention()


@pytest.fixture
async def floor(db, no_logged_errors):
    async with open_floor(db, pictures=True, retention=KEEP) as floor:
        yield floor


def results(floor, admin):
    return [m for m in floor.messages(admin.channel, public=False) if "Tried in" in m.text][-1]


async def check(floor, channel=None):
    admin = floor.admin.at(channel or floor.channel)
    await admin.actor.slash(admin.channel, "admin check")
    return results(floor, admin).refuses()


def without(floor, name, *permissions):
    denied = discord.PermissionOverwrite(**dict.fromkeys(permissions, False))
    return floor.guild.create_text_channel(name, overwrites={floor.bot.user: denied})


def threads(floor):
    return [channel for channel in floor.env.backend.channels.values() if channel.is_thread]


async def test_all_is_tried_in_public_and_told_in_private_and_nothing_stays(floor):
    await floor.as_the_bot(floor.bot.casino.upkeep.run(KEEP))
    screen = await floor.admin.slash("admin setup")
    await floor.admin.press(screen, "Save")
    for message, label in ((screen, "Check that it works"), (None, "Check again")):
        message, since = message or results(floor, floor.admin), len(floor.env.http_requests)
        await floor.admin.actor.click(message.handle, custom_id=message.button(label))
        told = results(floor, floor.admin).refuses(*(f"✅ {line}" for line in TRIED))
        told.says(f"✅ <#{floor.channel.id}>", "✅ Last backup: <t", "✅ Delay to Discord: 0 ms")
        assert told.id > message.id
        assert told.text.count("The picture stayed.") == 2
        assert not re.search("❌|⚠️|➖", told.text)
        assert (floor.messages(), threads(floor)) == ([], [])
        public = floor.public_payloads(since)
        assert public[0]["embeds"][0]["image"]
        pinged = [
            id_ for body in public for id_ in body.get("allowed_mentions", {}).get("users", ())
        ]
        assert pinged == [str(floor.admin.id)]
    screen.says("The casino is set up")
    assert sql(floor.db, "SELECT count(*) FROM ledger") == [(0,)]


async def test_the_report_names_nothing(floor):
    secret = floor.guild.create_role("Hushed", position=500)
    await floor.set("log_channel", floor.guild.create_text_channel("hushed").id)
    await floor.set("manager_role", secret.id)
    report = floor.file(await check(floor)).decode()
    assert f"Bubkiss {VERSION}, discord.py {discord.__version__}" in report
    assert re.search(r"OK +channel edit +\d+ ms kept the picture", report)
    assert not re.search(r"(?i)hushed|admin|casino|\d{15}", report)
    assert not [token for token in floor.env.backend.interaction_tokens if token in report]


async def test_each_channel_that_the_settings_name_gets_its_cure(floor):
    backend = floor.env.backend
    mute = without(floor, "mute", "embed_links")
    plain = without(floor, "plain", "attach_files", "create_public_threads")
    news, log = without(floor, "news", "attach_files"), floor.guild.create_text_channel("log")
    thread = backend.create_thread(floor.channel.id, "side", floor.admin.id)
    await floor.set("channels", f"{floor.channel.id} {mute.id} {plain.id} {thread.id}")
    await floor.set("announce_channel", news.id)
    await floor.set("log_channel", log.id)
    backend.delete_channel(log.id)
    backend.edit_channel(thread.id, {}, thread_metadata={"locked": True})
    (await check(floor)).says(
        f"✅ <#{floor.channel.id}>, <#{news.id}>",
        f"❌ <#{mute.id}>: Give me **Embed Links**,",
        f"⚠️ <#{plain.id}>: Give me **Attach Files** and **Create Public Threads**,",
        f"❌ <#{thread.id}>: It is locked.",
        "❌ `log_channel`: A channel has been deleted",
    )


async def test_each_role_gets_its_cure(floor):
    backend, guild = floor.env.backend, floor.guild
    champion, vip, gone, managers = map(guild.create_role, ("Champion", "VIP", "Gone", "Managers"))
    await floor.set("champion_role", champion.id)
    await floor.set("manager_role", managers.id)
    backend.get_guild(guild.id).owner_id = floor.admin.id
    floor.bot.get_guild(guild.id).owner_id = floor.admin.id
    for role in (vip, gone):
        (await floor.admin.slash("admin shop add", role=role, price="5")).says("Now in")
    night = await floor.admin.slash("night add", name="Club", when="daily 20:00", buy_in="0")
    night_id, winner = int(night.button("Winner's role").split(":")[1]), guild.create_role("Winner")
    await floor.as_the_bot(
        floor.bot.casino.night_roles.choose(floor.admin.request(), night_id, winner.id)
    )
    backend.edit_role(guild.id, champion.id, {"position": 500})
    for role in (gone, managers, winner):
        backend.delete_role(guild.id, role.id)
    (await check(floor)).says(
        f"✅ <@&{vip.id}>",
        f"❌ `champion_role`: <@&{champion.id}> is not below my highest role",
        "❌ `/shop`: A role has been deleted",
        "❌ `/night list`: A role has been deleted",
        "❌ `manager_role`: A role has been deleted",
    )
    own = floor.bot.get_guild(guild.id).me.top_role
    backend.edit_role(guild.id, own.id, {"permissions": own.permissions.value & ~(1 << 28)})
    (await check(floor)).says("I need the Manage Roles permission. An admin can grant it with")


async def test_a_server_in_which_all_is_wrong_still_fits_one_message(floor):
    needed = ("view_channel", "send_messages", "embed_links", "attach_files")
    closed = [without(floor, f"closed{n}", *needed) for n in range(25)]
    await floor.set("channels", " ".join(str(channel.id) for channel in closed))
    floor.env.inject_error("*", "/channels/*", status=400, code=99, times=None)
    (await check(floor)).says("21 more need a look", "Discord refused, with `99`")


async def test_backups_that_are_off_unknown_missing_or_overdue(floor, tmp_path, caplog):
    (await check(floor)).says("➖ Last backup: Not known yet")
    (file := tmp_path / "a file").touch()
    await floor.as_the_bot(floor.bot.casino.upkeep.run(Retention(backup_dir=file)))
    caplog.clear()
    (await check(floor)).says("❌ Last backup: None could be made")
    await floor.as_the_bot(floor.bot.casino.upkeep.run(KEEP))
    await floor.bot.casino.upkeep.stop()
    await floor.wait(2 * DAY)
    (await check(floor)).says("❌ Last backup: <t", "the next is overdue")
    await floor.restart(retention=Retention(backups_kept=0))
    (await check(floor)).says("⚠️ Last backup: Backups are off", "`BUBKISS_BACKUPS_KEPT`")


@pytest.mark.parametrize(
    ("method", "path", "status", "code", "line", "cure"),
    [
        ("POST", "/interactions/*", 403, 400001, 0, "Discord has limited uploads"),
        ("PATCH", "/webhooks/*/@original", 404, 10015, 1, "Discord refused, with `10015`"),
        ("PATCH", "/channels/*/messages/*", 404, 10008, 2, "Discord refused, with `10008`"),
        ("GET", "/webhooks/*/messages/[0-9]*", 503, 0, 3, "Discord did not answer"),
        ("DELETE", "/webhooks/*", 400, 99, 4, "Discord refused, with `99`"),
        ("POST", "/channels/*/messages", 403, 50013, 5, "Discord does not let me"),
        ("POST", "/channels/*/threads", 400, 160006, 6, "Discord refused, with `160006`"),
    ],
)
async def test_a_step_that_fails_says_so_and_leaves_nothing(
    floor, method, path, status, code, line, cure
):
    floor.env.inject_error(method, path, status=status, code=code)
    told = (await check(floor)).says(f"❌ {TRIED[line]}: {cure}")
    told.says(*(f"✅ {other}" for other in TRIED if other != TRIED[line]))
    assert (floor.messages(), threads(floor)) == ([], [])


async def test_what_cannot_be_deleted_is_owned_up_to(floor):
    floor.env.inject_error("DELETE", "*/messages/*", status=503, times=None)
    (await check(floor)).says("❌ Cleaning up: A test message or thread may be left here")
    assert threads(floor) == []


async def test_missing_permissions_here_are_named_and_not_tried(floor):
    bare = without(floor, "bare", "attach_files", "embed_links", "create_public_threads")
    (await check(floor, bare)).says(
        "⚠️ An answer with a picture: Give me **Attach Files**",
        "❌ A post through the channel: Give me **Embed Links**",
        "⚠️ A thread: Give me **Create Public Threads**",
    )
    await floor.set("pictures", "off")
    assert "Attach Files" not in (await check(floor, bare)).says("✅ An answer\n").text
    assert floor.messages(bare) == []


async def test_without_manage_threads_the_thread_is_archived(floor):
    channel = without(floor, "usual", "manage_threads")
    (await check(floor, channel)).says("✅ A thread", "✅ Cleaning up: The thread is archived")
    [thread] = threads(floor)
    assert thread.thread_metadata.archived
    assert floor.messages(channel) == floor.messages(thread) == []


async def test_without_the_channels_history_discords_notice_has_to_stay(floor):
    channel = without(floor, "blind", "read_message_history")
    (await check(floor, channel)).says("⚠️ Cleaning up: I cannot read this channel")
    assert (len(floor.messages(channel)), threads(floor)) == (1, [])


async def test_without_a_public_answer_no_edit_passes_for_tried(floor):
    floor.env.inject_error("POST", "/interactions/*", status=403, code=50013, times=2)
    (await check(floor)).says(
        "❌ An answer with a picture: Discord does not let me",
        "➖ An edit through its token: It needs a public answer",
        "➖ An edit through the channel: It needs a public answer",
    )
    assert floor.messages() == []
