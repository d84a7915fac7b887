"""What a game is made from: a solo round, a solo hand or a shared table."""
