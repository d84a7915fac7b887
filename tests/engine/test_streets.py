"""A replay's own count of the chips, against the rules' at every move of random hands."""

import random

import pytest

from bot.delivery.render import MAX_DESCRIPTION, MAX_EMBEDS, rendered
from bot.locales.language import language_of
from bot.ui import replay_steps, replays
from engine.games.cardroom import record
from engine.games.cardroom.dealing import DealingTable
from engine.games.cardroom.history import CALL, FOLD, Deal, Forced, ForcedBet
from engine.games.cardroom.retelling import retell
from engine.games.cardroom.rules import replay
from engine.games.dealer import Dealer
from engine.games.kinds.game import KeptHand
from engine.tables.replays import Replayed
from engine.words.text import ShortName

BLINDS = (ForcedBet(0, Forced.SMALL_BLIND, 5), ForcedBet(1, Forced.BIG_BLIND, 10))


def told_to_seat_0(dealer, deal, actions):
    kept = record.Record(deal, tuple(actions), (0,) * len(deal.stacks), False)
    names = dict.fromkeys(range(9), ShortName("_|" * 16))
    return retell(KeptHand(record.write(kept), dealer), names, 0)


@pytest.mark.parametrize("seed", range(60))
def test_stacks_pot_and_price_follow_the_rules(seed):
    chance, dealer = random.Random(seed), Dealer(str(seed))
    stacks = tuple(chance.choice((3, 8, 25, 60, 200, 200)) for _ in range(chance.randint(4, 9)))
    more = chance.choice(
        [
            [ForcedBet(seat, Forced.ANTE, 4) for seat in range(len(stacks))],
            [ForcedBet(1, Forced.BIG_ANTE, 10)],
            [ForcedBet(2, Forced.STRADDLE, 20)] * (stacks[2] > 20),
            [ForcedBet(2, Forced.POST, 10), ForcedBet(2, Forced.DEAD_BLIND, 5)] * (stacks[2] > 15),
        ]
    )
    deal = Deal(chance.choice(("holdem", "omaha")), stacks, 10, (*BLINDS, *more), mucks=True)
    deck, actions, asked = DealingTable.deck(dealer), [], []
    while (position := (history := replay(deck, deal, actions)).position).actor is not None:
        asked.append(position)
        folds = [FOLD, FOLD] if position.to_call else []
        actions.append(chance.choice([CALL, CALL, CALL, *folds, *(position.raises or ())]))

    told = told_to_seat_0(dealer, deal, actions)
    deeds = [deed for street in told.streets for deed in street.deeds]
    moves = [deed for deed in deeds if "took back" not in str(deed.did)]
    for deed, position in zip(moves[len(moves) - len(asked) :], asked, strict=True):
        assert (deed.before.stacks, deed.before.pot) == (position.stacks, position.pot_with_bets)
        if deed.price:
            assert f" {position.to_call}" in str(deed.did)
            at_best = position.to_call / (position.pot_with_bets + position.to_call)
            assert at_best <= deed.price < 1
    assert set(told.known) == {0, *history.shown}
    assert [deed for step in replay_steps.steps(told) for deed in step.deeds] == deeds


def test_a_short_call_is_priced_by_what_it_can_win():
    deal = Deal("holdem", (30, 100, 100), 10, BLINDS)
    *_, call, fold, back = told_to_seat_0(Dealer("x"), deal, [100, CALL, FOLD]).streets[0].deeds
    assert (str(call.did), call.price) == ("called 25, all-in", 25 / 70)
    assert (str(fold.did), fold.price, str(back.did)) == ("folded", 0, "took back 70")


def test_hundreds_of_raises_are_all_stepped_through_and_their_post_fits():
    deal = Deal("holdem", (10**11,) * 9, 10, BLINDS)
    raises = [10**8 * n for n in range(1, 301)]
    told = told_to_seat_0(Dealer("x"), deal, [*raises, *[CALL] * 35])
    assert sum(len(step.deeds) for step in replay_steps.steps(told)) == 337
    known = {each: (0.111,) * len(each.holes) for each in replays.matchups_of_post(told)}
    post = replays.post(Replayed(1, "holdem", 0, told, 0, 0), "Ana", known)
    texts = [embed["description"] for embed in rendered(post, language_of("de")).embeds]
    assert len(texts[0]) <= MAX_DESCRIPTION
    assert sum(map(len, texts)) <= MAX_EMBEDS - 200
