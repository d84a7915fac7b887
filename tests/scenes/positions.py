"""Each table game, brought to each of its phases by three friends with $100 each."""

from engine.games.kinds.gathering import LAST_CALL_SECONDS
from tests.rigging import ball, deck, dice, hands, shoe


async def everyone(friends, table, *labels):
    for label in labels:
        for friend in friends:
            await friend.press(table, label)


async def start(friends, table, *labels):
    """They press these, or else `Ready`, and the last call runs out."""
    await everyone(friends, table, *labels or ["Ready"])
    await friends[0].floor.wait(LAST_CALL_SECONDS)
    return table


async def roulette_betting(floor, friends):
    floor.stack(ball(1))
    table = await floor.open("roulette")
    for friend, on in zip(friends, ("red", "black", "1"), strict=True):
        await friend.fill(table, "Other bet", amount="10", on=on)
    return table


async def craps_betting(floor, friends):
    floor.stack(dice(2, 4), dice(1, 3), dice(3, 3))
    table = await floor.open("craps")
    for friend, on in zip(friends, ("pass", "dont", "field"), strict=True):
        await friend.fill(table, "Other bet", amount="40", on=on)
    return table


async def craps_point(floor, friends):
    table = await craps_betting(floor, friends)
    return await start(friends[:1], table, "Roll")


async def poker_alone(floor, friends):
    return await friends[0].press(await floor.open("poker", ante="5"), "Join")


async def poker_anted(floor, friends, deck=("9 9 2 1", "3 3 8 8", "7 7 7 1")):
    floor.stack(hands(*deck))
    table = await floor.open("poker", ante="5")
    await everyone(friends, table, "Join")
    return table


async def poker_dealt(floor, friends):
    table = await poker_anted(floor, friends)
    await start(friends, table)
    await friends[0].press(table, "Stay")
    return table


async def guess_lobby(floor, friends):
    floor.stack([0], [1])
    table = await floor.open("guess", game="coin", rounds=2)
    await everyone(friends, table, "Join")
    return table


async def guess_drawing(floor, friends):
    table = await guess_lobby(floor, friends)
    await start(friends, table)
    await friends[0].press(table, "Heads")
    return table


async def blackjack_betting(floor, friends, dealer="As 7d"):
    floor.stack(shoe("Ts 9s", "Th 8h", "5c 6c", dealer=dealer, then="Ks Kh"))
    table = await floor.open("blackjack")
    await everyone(friends, table, "Place bet")
    return table


async def blackjack_insurance(floor, friends, dealer="As 7d"):
    table = await blackjack_betting(floor, friends, dealer)
    await start(friends, table)
    return await friends[0].press(table, "Insure")


async def blackjack_turns(floor, friends, dealer="As 7d"):
    table = await blackjack_insurance(floor, friends, dealer)
    await everyone(friends[1:], table, "No insurance")
    await everyone(friends[:2], table, "Stand")
    return table


async def holdem_seated(floor, friends, holes=("Ks Kh", "Qs Qh", "As Ah")):
    """Ana has the button, Ben the small blind and Cat the big."""
    floor.stack(deck(*holes, board="2c 7d 8h 3s Jc"))
    table = await floor.open("holdem")
    await everyone(friends, table, "Join")
    return table


def holdem_street(checks):
    async def reach(floor, friends, **cards):
        ana, ben, cat = friends
        table = await holdem_seated(floor, friends, **cards)
        await floor.wait(8)
        await everyone([ana, ben], table, "Call")
        await everyone([cat, ben, cat, ana, ben, cat, ana, ben][:checks], table, "Check")
        return table

    reach.__name__ = f"holdem_after_{checks}_checks"
    return reach


POSITIONS = {
    # A button that Cat can press without changing the outcome, and the chips if nobody acts.
    roulette_betting: ("Ready", [110, 90, 450]),
    craps_betting: ("Ready", [140, 60, 60]),
    craps_point: ("Join", [140, 60, 60]),
    poker_alone: ("Leave", [100, 100, 100]),
    poker_anted: ("Ready", [100, 100, 100]),
    poker_dealt: ("Fold", [110, 95, 95]),
    guess_lobby: ("Ready", [100, 100, 100]),
    guess_drawing: ("Tails", [100, 100, 100]),
    blackjack_betting: ("Ready", [110, 100, 90]),
    blackjack_insurance: ("No insurance", [105, 100, 90]),
    blackjack_turns: ("Stand", [105, 100, 90]),
    # Idle hold'em players are dealt in until each has timed out twice, and the blinds go round.
    holdem_seated: ("My cards", None),
    **{holdem_street(checks): ("My cards", [104, 98, 98]) for checks in (0, 2)},
    **{holdem_street(checks): ("My cards", None) for checks in (5, 8)},
}
