from tests.rigging import ball


async def test_a_report_keeps_chips_from_elsewhere_apart_and_tallies_go_on(floor):
    ana = floor.join("Ana")
    (await ana.slash("quit")).refuses("no visit")
    floor.stack(ball(1), ball(2))
    await ana.slash("roulette", bet="30", on="red")
    await floor.admin.slash("admin adjust", player=ana, amount="+500")
    report = await ana.slash("quit")
    report.says("Final bankroll: $630", "Initial bankroll: $100", "You won: $30")
    report.says("Chips not from play: +500")

    await ana.slash("roulette", bet="30", on="red")
    (await ana.slash("quit")).says("Hands played: 1", "Initial bankroll: $630", "You lost: $30")
    (await ana.slash("stats")).says("2 hands: 1 won, 1 lost")


async def test_a_rebuy_is_for_the_broke_once_an_hour_across_restarts_and_resets(floor):
    ana = floor.join("Ana")
    (await ana.slash("rebuy")).refuses("less than $1")
    floor.stack(ball(0), ball(0))
    await ana.slash("roulette", bet="all", on="red")
    refusal = (await ana.slash("poker", bet="1")).refuses("You have $0")
    (await ana.press(refusal, "Rebuy")).says("Bankroll: $100")

    await floor.confirm("admin reset")
    await floor.restart()
    await ana.slash("roulette", bet="all", on="red")
    await floor.wait(3599)
    (await ana.slash("rebuy")).refuses("next rebuy")
    await floor.wait(2)
    (await ana.slash("rebuy")).says("Bankroll: $100")


async def test_anyones_balance_can_be_seen_but_a_bot_has_none(floor):
    ana, ben = floor.join("Ana"), await floor.welcome("Ben", 1234)
    robot = floor.join("Robot", user=floor.env.create_user("Robot", bot=True))
    (await ana.slash("balance", player=ben)).says("Ben", "Bankroll: $1,234", "Points: 0")
    (await ana.slash("stats", player=robot)).refuses("Bots")
