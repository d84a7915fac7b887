"""Four weeks of a mixed crowd on each preset, through the real engine."""
