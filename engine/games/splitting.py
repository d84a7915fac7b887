"""Shares chips out when they do not divide evenly."""

from collections.abc import Sequence


def split(chips: int, players: Sequence[int]) -> dict[int, int]:
    """Equal shares. The odd chips go one each to the first players."""
    each, odd = divmod(chips, len(players))
    return {player: each + (place < odd) for place, player in enumerate(players)}
