"""Coming and going: missed blinds, a panel that follows its player, and what a table remembers."""

import json
import re

import pytest

from engine.games.cardroom.history import CALL, FOLD, Deal, Forced, ForcedBet
from engine.games.cardroom.rules import replay
from engine.games.cardroom.showdown import results
from tests.floor import open_floor
from tests.house import sql
from tests.rigging import ball, deck
from tests.scenes import positions
from tests.scenes.positions import everyone, start
from tests.scenes.test_holdem import DRY, sit
from tests.scenes.test_panels import panels_on_show
from tests.scenes.test_privacy import mentions_of
from tests.scenes.test_tournaments import BOARD, begun, create, in_order, threads

TOUCHING = re.compile(r"\d[*_` ]* [*_`]*[$+-]?\d")


async def fold_round(table, players):
    """Whoever is to act folds, or checks if it is free, until the hand is over."""
    while up := next((p for p in players if f"👉 {p.name}" in table.text), None):
        await up.press(table, "Fold" if "Fold" in table.buttons else "Check")


async def four_at_holdem(floor, friends):
    """Ana has the button, and Dan is due the next big blind."""
    players = [*friends, floor.join("Dan")]
    return players, await sit(floor, dict.fromkeys(players, 40))


async def test_whoever_sits_out_their_blinds_owes_the_small_one(floor, friends):
    players, table = await four_at_holdem(floor, friends)
    dan = players[-1]
    panel = await dan.press(await dan.press(table, "My cards"), "Sit out")
    for _ in range(2):
        await fold_round(table, players)
        await floor.wait(8)
    await dan.press(panel, "Sit in")
    (await dan.press(panel, "Post $3")).says("You post $3")
    await fold_round(table, players)
    await floor.restart()
    await floor.wait(8)
    table.says("Dan **37**", "Pot: **$6**")
    await fold_round(table, players)
    replay = await dan.press(await dan.slash("hand"), "⏮")
    replay.says("Dan: posted 2", "Dan: missed small blind 1")
    assert sum([await player.held() for player in players]) == 160


async def test_leaving_and_coming_back_dodges_no_small_blind(floor, friends):
    players, table = await four_at_holdem(floor, friends)
    dan = players[-1]
    await fold_round(table, players)
    await dan.slash("table leave")
    await floor.wait(8)
    await everyone([dan, eve := floor.join("Eve")], table, "Join")
    assert "Post $3" in dan.panel.buttons
    assert "Post $2" in eve.panel.buttons


@pytest.mark.parametrize(
    ("stack", "actions", "put_in"),
    [
        (40, (CALL, FOLD, FOLD, CALL, 2, FOLD), [1, 2, 3, 0]),
        (40, (CALL, FOLD, FOLD, CALL, CALL, 2, FOLD), [1, 2, 3, 0]),
        (40, (CALL, FOLD, FOLD, CALL, *[CALL] * 6), [1, 2, 3, 0]),
        (40, (39, FOLD, FOLD, CALL), [1, 39, 40, 0]),
        (2, (FOLD, FOLD, CALL), [1, 1, 2, 0]),
        (1, (FOLD, FOLD, CALL), [1, 1, 1, 0]),
    ],
)
def test_a_dead_blind_is_in_the_pot_and_nobody_has_to_match_it(stack, actions, put_in):
    kinds = (Forced.SMALL_BLIND, Forced.BIG_BLIND, Forced.POST, Forced.DEAD_BLIND)
    forced = tuple(map(ForcedBet, (0, 1, 2, 2), kinds, (1, 2, 2, 1)))
    history = replay(tuple(range(52)), Deal("holdem", (40, 40, stack, 40), 2, forced), actions)
    shares = sorted(results(history, range(4), False)[1], key=lambda share: share.player)
    assert [share.stake for share in shares] == put_in
    assert sum(share.payout for share in shares) == sum(put_in)


async def test_a_top_up_leaves_someone_who_sits_out_out(floor, friends):
    _, _, cat = friends
    table = await positions.holdem_seated(floor, friends)
    await cat.press(cat.panel, "Sit out")
    (await cat.fill(cat.panel, "Top up", amount="10")).says("You sit out", "$50")
    await floor.wait(8)
    table.says("Pot: **$3**", "Cat **$50** · sitting out")


async def test_the_panel_of_someone_who_leaves_in_mid_hand_says_so(floor, friends):
    ana, ben, cat = friends
    table = await positions.holdem_street(8)(floor, friends)
    panel = cat.panel
    await cat.press(table, "Check")
    (await cat.press(panel, "Leave")).says("You leave after this hand")
    await ana.press(table, "Check")
    assert panel.says("You have left the table.", "Ana wins").moves[0] == "Join ($40)"
    assert len(panels_on_show(floor)) == 3
    assert await ben.held() == 38


async def test_the_panel_of_someone_who_busts_says_so_and_seats_them_again(floor, friends):
    ana, ben, cat = friends
    table = await positions.holdem_street(1)(floor, friends)
    panel = ben.panel
    await ben.all_in(panel)
    await cat.press(table, "Fold")
    await ana.press(table, "Call")
    await floor.wait(6)
    panel.says("Your stack ran out.", "Ana wins")
    assert (await ben.press(panel, "Join ($40)")).id == panel.id
    await floor.wait(8)
    assert "ran out" not in panel.text


async def test_waiting_in_vain_for_an_opponent_is_not_called_a_timeout(floor):
    ana = floor.join("Ana")
    await ana.press(await floor.open("holdem"), "Join")
    panel = ana.panel
    await floor.wait(180)
    assert panel.text == "This table has closed."


async def all_in_from(panel, player, table, caller):
    await player.all_in(panel)
    await caller.press(table, "Call")
    await player.floor.wait(9)


async def test_one_panel_follows_a_bust_a_rebuy_and_a_second_bust(floor, friends):
    ana, ben, _ = friends
    decks = deck("As Ah", "2c 7d", board=BOARD), deck("2c 7d", "As Ah", board=BOARD)
    _, table = await begun(floor, [ana, ben], *decks, rebuys=True)
    panel = await ana.press(table, "My cards")
    await all_in_from(panel, ana, table, ben)
    panel.says("You are out, unless you rebuy")
    await ana.press(panel, "Rebuy")
    await floor.wait(6)
    panel.says("Your cards")
    await ben.all_in(table)
    await ana.press(panel, "Call")
    await floor.wait(9)
    assert panel.says("#2").moves == []
    assert {each.id for each in panels_on_show(floor)} == {panel.id, ben.panel.id}


async def test_a_rebuy_that_is_not_taken_ends_in_a_place(floor, friends):
    ana, ben, _ = friends
    _, table = await begun(floor, [ana, ben], deck("As Ah", "2c 7d", board=BOARD), rebuys=True)
    panel = await ana.press(table, "My cards")
    await all_in_from(panel, ana, table, ben)
    table.says("Waiting for rebuys: Ana", "A rebuy has 90 s")
    assert "Rebuy ($10)" in table.buttons
    await floor.wait(90)
    assert panel.says("#2").moves == []


async def test_a_lapsed_rebuy_gives_a_place_while_the_others_play_on(floor, friends):
    ana, ben, cat = friends
    await floor.set("turn_seconds", 300)
    cards = deck("As Ah", "3d 8s", "2c 7d", board=BOARD)
    _, table = await begun(floor, friends, cards, rebuys=True)
    panel = await ana.press(table, "My cards")
    await ana.all_in(panel)
    await ben.press(table, "Call")
    await cat.press(table, "Fold")
    await floor.wait(9)
    assert panel.moves == ["Rebuy ($10)"]
    await floor.wait(90)
    assert panel.says("#3").moves == []
    assert "Rebuy ($10)" not in table.buttons


async def to_the_final_table(floor):
    """P2 uses 20 s of a time bank to knock P4 out. Returns the players, panels and final table."""
    players = [floor.join(f"P{n}") for n in range(10)]
    floor.stack(in_order(10), deck("As Ah", "2c 7d", "3d 8s", "4d 8c", "6d Ts", board=BOARD))
    await floor.set("turn_seconds", 60)
    await floor.admin.press(await create(floor, players), "Start")
    await floor.wait(15)
    one, two = map(floor.table, threads(floor))
    panels = {n: await players[n].press(one, "My cards") for n in (2, 4)}
    for n in (6, 8, 0):
        await players[n].press(one, "Fold")
    await players[2].press(one, "Call")
    await players[4].all_in(panels[4])
    await floor.wait(60 + 20)
    await players[2].press(panels[2], "Call")
    await floor.wait(9)
    await fold_round(two, players)
    return players, panels, floor.table().says("Final table")


async def test_a_panel_and_a_time_bank_go_with_their_player_to_the_final_table(floor):
    players, panels, final = await to_the_final_table(floor)
    panels[4].says("#10")
    panels[2].says("You have been moved", "You have 10,000")
    await floor.wait(15)
    assert "moved" not in panels[2].says("Your cards", "P1", "P9").text
    for _ in range(40):
        up = next(player for player in players if f"👉 {player.name}" in final.text)
        if up is players[2] and "Board" in final.text:
            break
        message = panels[2] if up is players[2] else final
        move = "Call" if "Check" not in message.buttons else "Check"
        await up.press(message, "Raise" if up is players[2] else move)
    await floor.wait(60)
    final.says("👉 P2", "Time bank, 42 s")


async def test_the_final_tables_seats_are_drawn_afresh(tmp_path):
    orders = set()
    for seed in range(2):
        async with open_floor(tmp_path / f"{seed}.db", seed=seed) as floor:
            *_, final = await to_the_final_table(floor)
            orders.add(tuple(re.findall(r"P\d", final.text)))
    assert [len(order) for order in orders] == [9, 9]


async def test_no_two_figures_touch_and_a_hand_has_one_number(floor):
    ana = floor.join("Ana")
    await ana.slash("practice", opponents=5)
    table, seen = floor.table(), []
    while len(sql(floor.db, "SELECT id FROM rounds")) < 3:
        await (ana.all_in(table) if "👉 Ana" in table.text else floor.wait(1))
        seen += [table.text, ana.panel.text]
    seen += [await ana.details(table), (await ana.slash("hand", round=3)).text]
    lines = {line for text in seen for line in text.splitlines()}
    bare = {re.sub(r"`[^`]*`|<t:.*?>", "…", line) for line in lines}
    assert "\n".join(filter(TOUCHING.search, bare)) == ""
    assert [line for line in lines if re.search(r"Hand \d", line)] == []
    table.says("Round 3")


async def test_a_side_pot_and_a_share_are_told_apart_from_their_chips(floor, friends):
    ana, ben, cat = friends
    cards = deck("Ks Kh", "Kd Kc", "As Ah", board=DRY)
    table = await sit(floor, {ana: 40, ben: 60, cat: 60}, cards)
    for friend in friends:
        await friend.all_in(table)
    await floor.wait(9)
    (await ana.slash("hand")).says("wins main pot: $120", "$20 as a share of the side pot 1")


async def test_a_second_race_is_not_headed_by_the_first(floor, friends):
    ana, _, _ = friends
    table = await floor.open("race")
    seen = []
    for _ in range(2):
        await ana.slash("table bet", amount="1", on="1")
        await start([ana], table, "Ready" if "Ready" in table.buttons else "Start")
        for _ in range(60):
            if "🏁 **" in table.text:
                break
            seen.append(table.text)
            await floor.wait(1)
        table.says("wins")
    assert sql(floor.db, "SELECT count(*) FROM rounds") == [(2,)]
    assert not [text for text in seen if "wins" in text]


async def lose_a_seat_at_roulette(floor, ana, ben):
    floor.stack(*[ball(0)] * 3)
    table = await floor.open("roulette")
    await ana.pick(table, "Stake $1")
    await ana.fill(table, "Other bet", amount="3", on="17")
    await ana.pick(table, "Stake $1")
    await start([ana], table)
    for _ in range(2):
        await ben.press(table, "Red")
        await floor.wait(40)
    assert "Ana" not in table.text
    return table


async def test_a_stake_and_repeat_bet_outlive_a_lost_seat(floor, friends):
    ana, ben, _ = friends
    table = await lose_a_seat_at_roulette(floor, ana, ben)
    await floor.assert_books_balance()
    await floor.restart()
    await ana.press(table, "Red")
    assert await ana.held() == 1
    await ana.press(table, "Repeat bet")
    assert await ana.held() == 4


async def test_what_a_table_remembers_of_someone_is_in_their_copy_and_is_erased(floor, friends):
    ana, ben, _ = friends
    table = await lose_a_seat_at_roulette(floor, ana, ben)
    await ana.slash("privacy export")
    [sent] = (m for m in floor.messages(public=False) if m.stored.attachments)
    copy = json.loads(floor.file(sent))
    assert copy["remembered"] == [{"table_id": 1, "stake": 1, "last_bets": {"17": 3}}]
    await floor.confirm("privacy delete", by=ana)
    assert not [row for row in sql(floor.db, "SELECT state FROM tables") if str(ana.id) in row[0]]
    assert (mentions_of(floor, "Ana"), sql(floor.db, "SELECT user_id FROM seats")) == (
        [],
        [(ben.id,)],
    )
    await ben.press(table, "Red")


async def test_alone_at_practice_no_clock_runs_and_an_idle_table_closes(floor):
    ana = floor.join("Ana")
    await ana.slash("practice", opponents=2)
    table, panel = floor.table(), ana.panel
    await floor.wait(590)
    panel.says("Your turn", "Take your time.")
    assert [message.id for message in floor.messages()] == [table.id]
    await floor.wait(10)
    assert panel.says("You did not play in time", "has closed").moves == ["Practice again"]


async def test_two_people_each_have_a_practice_table_and_a_friend_joins_either(floor, friends):
    ana, ben, cat = friends
    await ana.slash("practice", opponents=2)
    anas = floor.table()
    await ben.slash("practice", opponents=2, level="sharp")
    bens = floor.table()
    assert "Ben" not in anas.says("easy", "👉 Ana").text
    assert "Ana" not in bens.says("sharp", "👉 Ben").text
    (await ben.press(anas, "Call")).refuses("not at this table")

    await floor.wait(100)
    await cat.press(anas, "Join")
    anas.says("Cat", "👉 Ana", "30 s")
    await floor.wait(5)
    floor.messages()[-1].says("your turn at", "25 seconds are left.")
    bens.says("Take your time.")
    await cat.slash("table leave")
    await floor.wait(100)
    anas.says("👉 Ana", "Take your time.")
    await ana.slash("table leave")
    anas.says("has closed")
    bens.says("👉 Ben")


async def test_a_link_goes_to_a_channel_or_a_thread_and_never_to_a_message(floor):
    players, _, _ = await to_the_final_table(floor)
    for command in ("table list", "play", "tournament status"):
        await players[0].slash(command)
    sent = json.dumps([r.json for r in floor.env.http_requests if isinstance(r.json, dict)])
    places = {str(place.id) for place in (floor.channel, *threads(floor))}
    assert set(re.findall(r"discord\.com/channels/\d+/([\d/]+)", sent)) == places


async def test_alt_text_is_plain(db, no_logged_errors):
    async with open_floor(db, pictures=True) as floor:
        ana, ben = floor.join("_a_na*"), floor.join("b~en|")
        table = await sit(floor, {ana: 40, ben: 40}, deck("Ks Kh", "As Ah", board=DRY))
        await ana.press(table, "My cards")
        await ana.press(table, "Call")
        await everyone([ben, ben, ana, ben, ana, ben, ana], table, "Check")
        [result] = (file["description"] for file in table.stored.attachments)
        assert "_a_na*: A of spades" in result
        for command in ("slots", "roulette", "poker", "blackjack"):
            await ana.slash(command, bet="1", **{"on": "red"} if command == "roulette" else {})
        files = [f for m in floor.messages(public=False) for f in m.stored.attachments]
        for alt in (file["description"].replace("_a_na*", "") for file in files):
            assert not re.search(r"[\\`*]|<[@#:t]", alt), alt
