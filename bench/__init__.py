"""Measures and stresses the real process, against a stand-in for Discord on 127.0.0.1."""
