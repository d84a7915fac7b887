"""Pot-limit Omaha, and what it shares with hold'em: mucking, showing and the big-blind ante."""

import json

import pytest

from tests.rigging import deck
from tests.scenes.positions import everyone
from tests.scenes.test_holdem import DRY, sit, stacks
from tests.verifier import verifies


async def checked_down(floor, ana, ben, cat):
    """Ben shows first and wins, Cat mucks kings, and Ana has folded queens."""
    table = await sit(
        floor, dict.fromkeys((ana, ben, cat), 40), deck("As Ah", "Ks Kh", "Qs Qh", board=DRY)
    )
    await ana.press(table, "Fold")
    await ben.press(table, "Call")
    await everyone([cat, *[ben, cat] * 3], table, "Check")
    return table


@pytest.mark.both_databases
async def test_a_mucked_card_reaches_only_its_owner_until_they_show_it(floor, friends):
    _, ben, cat = friends
    table = await checked_down(floor, *friends)
    table.says("Ben wins", "`A♤ A♥️`", "Cat **-2** · Mucked")
    (await cat.slash("hand")).says("Your cards: `K♤ K♥️`", "Cat · **-2** · Mucked")

    async def all_that_ben_can_see():
        proof = json.loads(floor.file(verified := await ben.slash("fair verify", round=1)))
        told = [verified.text, await ben.details(table), (await ben.slash("hand")).text]
        told += [ben.panel.text, floor.file(await ben.slash("privacy export")).decode()]
        assert verifies(proof)
        return " ".join((*told, json.dumps(floor.public_payloads(), ensure_ascii=False))), proof

    seen, proof = await all_that_ben_can_see()
    assert not any(word in seen for word in ("K♤", "K♥", "Ks", "kings", "Q♤", "Qs"))
    assert proof["drawn"][::2] == [0, 3, 7, 8, 9, 11, 13]

    await floor.restart()
    (await ben.press(table, "Show")).refuses("no hidden cards")
    await cat.press(table, "Show")
    table.says("Cat **-2** · `K♤ K♥️`")
    seen, proof = await all_that_ben_can_see()
    assert "One pair: kings" in seen
    assert "Q♤" not in seen
    assert proof["drawn"][::2] == [0, 3, 1, 4, 7, 8, 9, 11, 13]
    (await ben.slash("hand")).says("Cat · **-2**\n`K♤ K♥️` One pair: kings")


async def test_a_folded_hand_can_be_shown_until_the_next_deal_which_it_does_not_delay(
    floor, friends
):
    ana, _, cat = friends
    table = await checked_down(floor, *friends)
    late = cat.panel.button("Show")
    await floor.wait(7)
    await ana.press(ana.panel, "Show")
    table.says("Ana **0** · `Q♤ Q♥️`")
    assert "Show" not in ana.panel.buttons
    await floor.wait(1)
    (await cat.press_id(cat.panel, late)).refuses("those cards stay hidden")
    await everyone(friends[1:], table, "Fold")
    (await cat.press_id(cat.panel, late)).refuses("those cards stay hidden")


async def test_omaha_plays_exactly_two_cards_and_stops_raises_at_the_pot(floor, friends):
    ana, ben, _ = friends
    floor.stack(deck("Ah Kc Kd 2s", "4h 5h 8c 8d", board="3h 7h 9h Jh Qs"))
    table = await floor.open("omaha")
    await everyone([ana, ben], table, "Join ($40)")
    await floor.wait(8)
    assert table.places[:2] == [["Fold", "Call $1", "Raise $4"], ["[All-in]", "Pot $6", "Amount…"]]
    ben.panel.says("since exactly two of yours play: `K🍀 K🔷`")
    (await ana.fill(table, "Amount…", amount="7")).refuses("between $4 and $6")
    await ana.press(table, "Pot $6")
    await ben.fill(table, "Amount…", amount="max")
    await ana.press(table, "Call $12")

    ben.panel.says("One pair: kings, nine kicker**, from your `K🍀 K🔷` and three of the board")
    assert table.places[1] == ["All-in", "[Pot]", "Amount…"]
    await everyone([ben, ana] * 3, table, "Check")
    table.says("Pot-limit Omaha", "Ana wins · Flush")
    assert await stacks(ana, ben) == [58, 22]
    (await ana.slash("stats")).says("Omaha** 1 (1-0-0) · +18")
    assert "Hold'em" not in (await ana.slash("stats")).text
    proof = json.loads(floor.file(await ana.slash("fair verify", round=1)))
    assert (proof["recipe"], len(proof["salts"])) == ("omaha", 13)
    assert verifies(proof)


@pytest.mark.both_databases
async def test_a_tournament_of_omaha_with_the_big_blind_ante(floor, friends):
    ana, ben, _ = friends
    asked = {"buy_in": "0", "game": "omaha", "ante": True}
    (await ana.slash("tournament create", computers=2, **asked)).refuses("Computers do not play")
    lobby = (await ana.slash("tournament create", **asked)).says("Pot-limit Omaha · big-blind ante")
    await everyone([ana, ben], lobby, "Join")
    await ana.press(lobby, "Start")
    await floor.wait(15)
    await floor.restart()
    table = floor.table().says("Pot: **250** · Blinds: 50/100 · Ante 100")
    assert "Pot 300" in table.buttons
    assert (
        len(
            (await ana.press(table, "My cards")).text.split("Your cards: ")[1].split("`")[1].split()
        )
        == 4
    )

    await floor.confirm("tournament cancel")
    again = next(message for message in floor.messages() if "Another tournament" in message.buttons)
    (await ben.press(again, "Another tournament")).says("Pot-limit Omaha · big-blind ante")


async def test_a_night_of_omaha_needs_that_game_switched_on(floor):
    asked = {"name": "Four cards", "when": "daily 21:00", "buy_in": "0", "game": "omaha"}
    await floor.set("games", "all but omaha")
    (await floor.admin.slash("night add", **asked)).refuses("Pot-limit Omaha is switched off")
    await floor.set("games", "all but holdem")
    (await floor.admin.slash("night add", ante=True, **asked)).says("Omaha · big-blind ante")
