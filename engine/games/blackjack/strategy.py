"""Blackjack basic strategy for this casino's rules. Insurance is never worth taking."""

from collections.abc import Collection

from engine.games.blackjack.rules import ACE, total, value

# Each maps a hand to the dealer's up cards that call for the move. An ace up counts as 11.
_SPLIT: dict[int, Collection[int]] = {
    ACE: range(2, 12),
    2: range(2, 8),
    3: range(2, 8),
    4: (5, 6),
    6: range(2, 7),
    7: range(2, 8),
    8: range(2, 12),
    9: (2, 3, 4, 5, 6, 8, 9),
}
_SURRENDER = {15: (10,), 16: (9, 10, 11)}
_DOUBLE_HARD = {9: range(3, 7), 10: range(2, 10), 11: range(2, 11)}
_DOUBLE_SOFT = {
    **dict.fromkeys((13, 14), range(5, 7)),
    **dict.fromkeys((15, 16), range(4, 7)),
    **dict.fromkeys((17, 18), range(3, 7)),
}


def best_move(cards: tuple[int, ...], up_card: int, moves: Collection[str]) -> str:
    points, soft = total(cards)
    up = total((up_card,)).points
    if "split" in moves and up in _SPLIT.get(value(cards[0]), ()):
        return "split"
    if "surrender" in moves and not soft and up in _SURRENDER.get(points, ()):
        return "surrender"
    if "double" in moves and up in (_DOUBLE_SOFT if soft else _DOUBLE_HARD).get(points, ()):
        return "double"
    if soft:
        return "stand" if points >= (18 if up <= 8 else 19) else "hit"
    return "stand" if points >= (13 if up <= 3 else 12 if up <= 6 else 17) else "hit"
