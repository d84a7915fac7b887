import dataclasses

import pytest

from engine.games.cardroom.table import HoldemTable
from engine.games.frozen import replace
from engine.words.errors import Refusal


def test_a_copy_is_what_the_standard_library_would_make():
    table = HoldemTable.opened(opener=1, big_blind=2)

    copy = replace(table, turn=7, players=(1,))

    assert copy == dataclasses.replace(table, turn=7, players=(1,))
    assert (table.turn, table.players) == (0, ())
    with pytest.raises(dataclasses.FrozenInstanceError):
        copy.turn = 8


def test_a_copy_is_checked_as_a_new_one_is():
    with pytest.raises(Refusal):
        replace(HoldemTable.opened(opener=1, big_blind=2), big_blind=0)
