"""Stepping through a replay, sharing it, and the chances at an all-in."""

import json

import discord
import pytest

from engine.tables import odds
from tests.floor import open_floor
from tests.rigging import deck
from tests.scenes import positions
from tests.scenes.positions import everyone
from tests.scenes.test_holdem import DRY, sit
from tests.scenes.test_home_games import host
from tests.scenes.test_omaha import checked_down
from tests.scenes.test_replays import ben_folds_and_ana_beats_cat, every_step

NBSP = "\N{NO-BREAK SPACE}"
NO_OTHER_HAND = ["[Previous hand]", "[Next hand]"]


async def aces_against_queens(floor, friends):
    ana, ben, cat = friends
    table = await positions.holdem_seated(floor, friends)
    await floor.wait(8)
    await ana.all_in(table)
    await ben.press(table, "Fold")
    await cat.press(table, "Call")
    return table


def posts(floor):
    return [message for message in floor.messages() if "Shared by" in message.text]


async def test_each_street_has_the_stacks_the_pot_the_prices_and_the_chances(floor, friends):
    _, ben, _ = friends
    await ben_folds_and_ana_beats_cat(floor, friends)
    replay = await ben.slash("hand")
    assert replay.places == [["⏮", "◀", "[▶]", "[⏭]"], NO_OTHER_HAND, ["Share"]]
    await ben.press(replay, "⏮")
    replay.says("Cat: big blind 2", "Ana: called 2 (≥40%)", "Ben: called 1 (≥17%)", "1/5")
    await floor.restart()
    await ben.press(replay, "▶")
    replay.says("Flop · Pot: $6", f"Ben · **38** · `K♤ K♥️`{NBSP}9%", f"`A♤ A♥️`{NBSP}83%")
    replay.says("Cat: bet 2", "Ana: called 2 (≥20%)", "Ben: folded to 2 (≥17%)", "known hands")
    (await ben.press(replay, "▶")).says("Turn · Pot: $10", f"Ana · **36** · `A♤ A♥️`{NBSP}95%")
    (await ben.press(replay, "⏭")).says("wins pot $10")
    assert replay.private


async def test_a_hidden_card_changes_nothing_that_anyone_else_is_sent(tmp_path):
    async def sent_to_ana(bens):
        async with open_floor(tmp_path / f"{bens}.db", pictures=True) as floor:
            ana, ben, cat = friends = [floor.join(name) for name in ("Ana", "Ben", "Cat")]
            table = await positions.holdem_street(1)(floor, friends, holes=(bens, "Qs Qh", "As Ah"))
            await ben.press(table, "Check")
            await cat.fill(table, "Amount…", amount="2")
            await ana.press(table, "Call")
            await ben.press(table, "Fold")
            await everyone([cat, ana] * 2, table, "Check")
            replay, seen = await ana.slash("hand"), []
            for press in "⏮▶▶▶▶":
                await ana.press(replay, press)
                alt = replay.stored.attachments[0]["description"]
                seen.append((replay.text, replay.buttons, alt, floor.file(replay)))
            await ben.press(await ben.press(await ben.slash("hand"), "Share"), "Without my cards")
            return seen, posts(floor)[0].text

    assert await sent_to_ana("Ks Kh") == await sent_to_ana("Qd Qc")


async def test_a_hand_that_alone_is_known_is_set_against_random_ones(floor, friends):
    _, ben, _ = friends
    await checked_down(floor, *friends)
    first, flop, *_ = await every_step(ben, await ben.slash("hand"))
    assert "Estimate against 2 random hands" in first
    assert "Estimate against 1 random hand" in flop
    assert "Cat · **38**\n" in flop


@pytest.mark.both_databases
async def test_previous_and_next_go_through_the_readers_own_hands(floor, friends):
    ana, ben, _ = friends
    table = await sit(floor, {ana: 40, ben: 40}, deck("Ks Kh", "As Ah", board=DRY))
    await ana.press(table, "Fold")
    await ana.slash("slots")
    await floor.wait(8)
    await ben.press(table, "Fold")
    replay = (await ana.press(ana.panel, "Last hand")).says("Round 3")
    assert "Next hand" not in replay.buttons
    (await ana.press(replay, "Previous")).says("Round 1", "`A♤ A♥️`")
    assert "Previous hand" not in replay.buttons
    (await ana.press(replay, "Next")).says("Round 3")
    watched = await floor.admin.slash("hand", round=1)
    assert "%" not in (await floor.admin.press(watched, "⏮")).text
    assert watched.places[1] == NO_OTHER_HAND


@pytest.mark.both_databases
async def test_a_hand_is_shared_once_and_with_hidden_cards_only_by_choice(floor, friends):
    _, ben, _ = friends
    await ben_folds_and_ana_beats_cat(floor, friends)
    asked = await ben.press(await ben.slash("hand"), "Share")
    without, with_own = asked.button("Without my cards"), asked.button("With my cards")
    await floor.deliver(ben.press_event(asked, without), ben.press_event(asked, without))
    await floor.restart()
    (await ben.press_id(asked, with_own)).refuses("nothing more was posted")
    [post] = posts(floor)
    post.says("Shared by **Ben**", "Ben: 40", "Pot: $6", "Ben: folded\n", "wins pot $10")
    post.says("Cat: 8% · Ana: 92%", "known hands")
    assert "K♤" not in json.dumps(floor.public_payloads(), ensure_ascii=False)
    assert floor.public_payloads()[-1]["allowed_mentions"]["parse"] == []

    await ben.press(await ben.press(asked.says("Shared."), "Share"), "With my cards")
    post = posts(floor)[1].says("Ben held `K♤ K♥️`", "Ben: 9%")
    replay = await floor.admin.press(post, "Step through it")
    assert replay.private
    assert "K♤" not in "".join(await every_step(floor.admin, replay))


async def test_sharing_respects_bans_channels_and_discords_refusal(floor, friends):
    ana, ben, cat = friends
    await ben_folds_and_ana_beats_cat(floor, friends)
    asked = await ana.press(await ana.slash("hand"), "Share")
    floor.env.inject_error("POST", "/channels/*", status=403, code=50013, times=None)
    (await ana.press(asked, "Post it")).says("I need View Channel")
    floor.mend()
    await ana.press(asked, "Share")
    await floor.admin.slash("admin ban", player=ana)
    (await ana.press(asked, "Post it")).refuses("banned")

    silenced = {cat.actor: discord.PermissionOverwrite(send_messages=False)}
    lounge = floor.guild.create_text_channel("lounge", overwrites=silenced)
    await floor.env.settle()
    await floor.set("channels", floor.channel.id)
    for player, why in (
        (ben.at(lounge), f"<#{floor.channel.id}>"),
        (cat.at(lounge), "cannot post"),
    ):
        (await player.press(await player.slash("hand"), "Share")).refuses(why)
    assert posts(floor) == floor.messages(lounge) == []


async def test_a_private_tables_hand_is_never_shared_and_no_button_opens_it(floor, friends):
    _, table, (ana, ben, _) = await host(floor, *friends)
    await everyone([ana, ben], table, "Join")
    await floor.wait(8)
    await ana.press(table, "Fold")
    replay = await ana.slash("hand")
    assert "Share" not in replay.buttons
    for button in ("share hand:1:0", "post hand:1:0:5:shown"):
        (await ana.press_id(replay, button)).refuses("stay among its guests")
    for button in ("replay:1", "step:1:0:on", "share hand:1:0", "post hand:1:0:6:own"):
        (await floor.admin.press_id(table, button)).refuses("without you")
    assert posts(floor) == []


async def test_an_all_in_has_its_chances_on_the_table_and_the_panels(floor, friends):
    ana, _, cat = friends
    table = await aces_against_queens(floor, friends)
    for message in (table, ana.panel, cat.panel):
        message.says("Ana 82%", "Cat 18%")
    before = len(floor.public_payloads())
    await floor.wait(3)
    table.says("Here comes the turn", "Ana 92%", "Cat 8%")  # 83 of 990 turns and rivers.
    assert len(floor.public_payloads()) == before + 1  # The street came with its chances.
    await floor.wait(3)
    before = len(floor.env.http_requests)
    await floor.restart()
    assert "Ana 95%" in floor.public_payloads(before)[-1]["embeds"][0]["description"]
    (await cat.press(table, "My cards")).says("Cat 5%")
    await floor.wait(3)
    assert "%" not in table.says("Ana wins").text


@pytest.mark.parametrize("limit", ["MAX_WAITING", "GIVE_UP_SECONDS"])
async def test_without_room_or_time_the_table_goes_on_without_them(
    floor, friends, monkeypatch, limit
):
    monkeypatch.setattr(odds, limit, -1)
    monkeypatch.setattr(odds, "MAX_WAITING_FOR_A_REPLAY", 0)
    table = await aces_against_queens(floor, friends)
    for _ in range(3):
        assert "%" not in table.says("Here comes").text
        await floor.wait(3)
    table.says("Ana wins")
    replay = await friends[0].slash("hand")
    (await friends[0].press(replay, "⏮")).says("Too busy for the chances", "(≥47%)")


async def test_a_post_whose_answer_is_lost_is_not_said_to_have_failed(floor, friends):
    ana = friends[0]
    await ben_folds_and_ana_beats_cat(floor, friends)
    asked = await ana.press(await ana.slash("hand"), "Share")
    floor.env.inject_error("POST", "/channels/*", status=503, times=None)
    await ana.press(asked, "Post it")
    await floor.wait(60)
    floor.mend()
    assert "Share" in asked.says("may have been posted").buttons
