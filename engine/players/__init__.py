"""What a player can ask for outside a game: their bankroll, boards, proofs and data."""
