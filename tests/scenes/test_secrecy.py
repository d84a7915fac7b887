"""Two worlds that differ only in what is hidden must look the same from outside."""

import re

import pytest
import simcord

from tests.floor import EPHEMERAL, open_floor
from tests.house import sql
from tests.rigging import deck, shoe
from tests.scenes import positions
from tests.scenes.test_tournaments import threads


def watch_pictures(floor):
    """Collects every picture that is ever attached to a public message."""
    pictures = []

    def collect(event, payload):
        if event in ("MESSAGE_CREATE", "MESSAGE_UPDATE") and not payload["flags"] & EPHEMERAL:
            pictures.extend(floor.env.backend.cdn.get(a["url"]) for a in payload["attachments"])

    floor.env.backend.subscribers.append(collect)
    return pictures


def sealed_secrets(floor):
    """Both worlds have the same secrets, so comparing them cannot show that one got out."""
    query = (
        "SELECT secret FROM rounds WHERE game IN ('table poker', 'holdem', 'omaha')"
        " UNION SELECT secret FROM tables WHERE NOT closed"
    )
    return [secret for (secret,) in sql(floor.db, query)]


def all_sent(floor):
    """Private messages too, and without the spaces that a secret is shown with."""
    return "".join(repr(request.json) for request in floor.env.http_requests).replace(" ", "")


async def poker(floor, friends, world):
    decks = [("9 9 2 1", "3 3 8 8", "7 7 7 1"), ("9 9 2 1", "4 5 6 8", "1 2 3 4")]
    table = await positions.poker_anted(floor, friends, decks[world])
    await positions.start(friends, table)
    await positions.everyone(friends, table, "My cards")
    await friends[0].press(table, "Stay")
    await floor.wait(30)
    table.says("Pair takes")


async def poker_choices(floor, friends, world):
    table = await positions.poker_dealt(floor, friends)
    await friends[1].press(table, ["Stay", "Fold"][world])


async def guesses(floor, friends, world):
    table = await positions.guess_drawing(floor, friends)
    await friends[1].press(table, ["Heads", "Tails"][world])


async def blackjack(floor, friends, world):
    await positions.blackjack_turns(floor, friends, dealer=["As 7d", "As 2c"][world])


async def solo_blackjack(floor, friends, world):
    floor.stack(shoe("2s 2h", dealer=["9s 7d", "9s Ac"][world], then="2c 2d 3s"))
    hand = await friends[0].slash("blackjack", bet="10")
    await positions.everyone(friends[:1], hand, "Hit", "Hint", "Hit", "Hit")


async def holdem(floor, friends, world):
    ana, ben, cat = friends
    holes = [("Ks Kh", "Qs Qh", "As Ah"), ("4d 5d", "9c Tc", "6h 6s")][world]
    table = await positions.holdem_street(8)(floor, friends, holes=holes)
    await positions.everyone(friends, table, "My cards")
    await cat.press(table, "Pot")
    await positions.everyone([ana, ben], table, "Fold")
    table.says("Everyone else folded")


async def mucked(floor, friends, world):
    holes = [("As Ah", "Ks Kh", "Qs Qh"), ("As Ah", "4d 5d", "7c 6s")][world]
    table = await positions.holdem_street(8)(floor, friends, holes=holes)
    await positions.everyone(friends, table, "My cards")
    await friends[2].press(table, "Check")
    await friends[0].press(table, "Check")
    table.says("Mucked")


async def private_omaha(floor, friends, world):
    beaten = ["Ks Kh 4d 4c", "9d 9c 2s 2h"][world]
    floor.stack(deck("As Ah 5d 5c", beaten, board="Ac 7d 8h 3s Jc"))
    await floor.set("pictures", "off")  # The first would race the invitations.
    screen = await friends[0].slash("table omaha", private=True)
    await friends[0].invite(screen, friends[1])
    thread = simcord.ChannelHandle(floor.env, floor.guild, threads(floor)[-1])
    table, (ana, ben) = floor.table(thread), (friend.at(thread) for friend in friends[:2])
    await floor.set("pictures", "on")
    await positions.everyone([ana, ben], table, "Join")
    await floor.wait(8)
    await ana.press(table, "Call")
    await positions.everyone([ben, *[ben, ana] * 3], table, "Check")
    table.says("Mucked")
    await floor.admin.slash("admin close")
    assert not any(message.stored.embeds for message in floor.messages())


@pytest.mark.parametrize(
    "scene",
    [poker, poker_choices, guesses, blackjack, solo_blackjack, holdem, mucked, private_omaha],
)
async def test_nothing_public_depends_on_what_is_hidden(tmp_path, no_logged_errors, scene):
    seen = []
    for world in (0, 1):
        async with open_floor(tmp_path / f"{world}.db", pictures=True) as floor:
            pictures = watch_pictures(floor)
            await scene(floor, [floor.join(name) for name in ("Ana", "Ben", "Cat")], world)
            sent = [
                re.sub(r"Hash \w{12}|verify:\d+:\w{64}|'nonce': '?\w+", "", repr(p))
                for p in floor.public_payloads()
            ]
            seen.append((sent, pictures))
            assert [secret for secret in sealed_secrets(floor) if secret in all_sent(floor)] == []
    assert len(seen[0][0]) > 3
    assert seen[0][1] or scene in (poker_choices, guesses)
    assert seen[0] == seen[1]
