"""How an action runs, and the chips."""
