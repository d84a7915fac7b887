"""Each table game, brought to each of its phases by three friends with $100 each."""

from tests.rigging import ball, dice, hands


async def everyone(friends, table, *labels):
    for label in labels:
        for friend in friends:
            await friend.press(table, label)


async def roulette_betting(floor, friends):
    floor.stack(ball(1))
    table = await floor.open("roulette")
    for friend, on in zip(friends, ("red", "black", "1"), strict=True):
        await friend.fill(table, "Bet", amount="10", on=on)
    return table


async def craps_betting(floor, friends):
    floor.stack(dice(2, 4), dice(1, 3), dice(3, 3))
    table = await floor.open("craps")
    for friend, on in zip(friends, ("pass", "dont", "field"), strict=True):
        await friend.fill(table, "Bet", amount="40", on=on)
    return table


async def craps_point(floor, friends):
    table = await craps_betting(floor, friends)
    return await friends[0].press(table, "Roll")


async def poker_alone(floor, friends):
    return await friends[0].press(await floor.open("poker", ante="5"), "Join")


async def poker_anted(floor, friends, deck=("9 9 2 1", "3 3 8 8", "7 7 7 1")):
    floor.stack(hands(*deck))
    table = await floor.open("poker", ante="5")
    await everyone(friends, table, "Join")
    return table


async def poker_dealt(floor, friends):
    table = await poker_anted(floor, friends)
    await everyone(friends, table, "Ready")
    await friends[0].press(table, "Stay")
    return table


async def guess_lobby(floor, friends):
    floor.stack([0], [1])
    table = await floor.open("guess", game="coin", rounds=2)
    await everyone(friends, table, "Join")
    return table


async def guess_drawing(floor, friends):
    table = await guess_lobby(floor, friends)
    await everyone(friends, table, "Ready")
    await friends[0].press(table, "Heads")
    return table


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
}
