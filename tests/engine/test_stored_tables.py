"""A stored table is upgraded, never scrapped, and holds facts in place of sentences."""

import json

import pytest

from engine.games import stored
from engine.games.kinds.hand import SoloHand
from engine.games.stored import FORMAT, decode, encode

SPLIT_HAND_OF_FORMAT_1 = {
    "table": {"turn": 4, "players": [7]},
    "limits": {"min_bet": 1, "max_bet": None},
    "turn_seconds": 30,
    "opening_bet": 5,
    "recap": {
        "round_id": 3,
        "ending": {
            "headline": "Dealer has 19",
            "recipe": "blackjack:6",
            "drawn": [7, 9, 20, 8, 12, 2],
            "shares": [
                {"player": 7, "stake": 10, "note": "18 / 11", "hands": [["8s", "Ks"], ["8c", "3s"]]}
            ],
        },
        "purses": {"7": {"excess": 0, "free": 90, "held": 0}},
        "secret": "ab",
    },
}


def test_format_1_keeps_its_words_and_gains_a_note_for_each_hand():
    upgraded = decode("blackjack", 1, json.dumps(SPLIT_HAND_OF_FORMAT_1), solo=True)
    ending = upgraded.recap.ending
    words = (ending.headline, *ending.shares[0].hand_notes)
    assert [*map(str, words)] == ["Dealer has 19", "18", "11"]
    assert isinstance(upgraded.table, SoloHand)
    assert decode("blackjack", FORMAT, encode(upgraded), solo=True) == upgraded


def test_upgrades_run_in_order_up_to_the_newest(monkeypatch):
    def double_the_turn(state):
        assert state["recap"]["ending"]["shares"][0]["hand_notes"]
        state["turn_seconds"] *= 2

    monkeypatch.setitem(stored.UPGRADES, FORMAT, double_the_turn)
    monkeypatch.setattr(stored, "FORMAT", FORMAT + 1)
    assert decode("blackjack", 1, json.dumps(SPLIT_HAND_OF_FORMAT_1)).turn_seconds == 60
    with pytest.raises(ValueError, match="unknown table format"):
        decode("blackjack", FORMAT + 2, "{}")
