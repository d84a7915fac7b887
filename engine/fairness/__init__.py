"""Chance, secrets, seals and proofs."""
