"""Turns what the casino returns into messages."""
