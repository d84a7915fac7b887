"""A player's batch: one secret that fixes their next solo rounds in advance."""

from data.rows import Player
from engine.fairness.entropy import Entropy


def with_secrets(player: Player, entropy: Entropy, batch_size: int) -> Player:
    """The player with a batch under way, and the next one already chosen."""
    if player.secret:
        return player
    return player._replace(
        secret=entropy.secret(), next_secret=entropy.secret(), counter=0, batch_size=batch_size
    )


def retired(player: Player, entropy: Entropy, batch_size: int) -> Player:
    """The player on their next batch. The old secret decides nothing from here on."""
    return player._replace(
        last_secret=player.secret,
        secret=player.next_secret,
        next_secret=entropy.secret(),
        counter=0,
        batch_size=batch_size,
    )


def after_round(player: Player, entropy: Entropy, batch_size: int) -> Player:
    if player.counter + 1 >= player.batch_size:
        return retired(player, entropy, batch_size)
    return player._replace(counter=player.counter + 1)
