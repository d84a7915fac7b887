"""Kills the real bot again and again in mid-play, and checks that nothing is lost or doubled."""
