"""Alarms, durations and the rate limit."""
