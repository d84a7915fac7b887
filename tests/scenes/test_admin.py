import pytest

from tests.rigging import ball


async def test_a_member_cannot_use_any_admin_command(floor):
    ana = await floor.welcome("Ana", 500)
    assert not [c for c in ana.actor.available_commands(floor.channel) if c.startswith("admin")]
    floor.unhide_admin(ana)
    needs = {
        "admin adjust": {"player": ana, "amount": "+1"},
        "admin set": {"name": "min_bet", "value": "2"},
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
    assert not news.says("Season 2", "New year", "Ana · **$500**").private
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
