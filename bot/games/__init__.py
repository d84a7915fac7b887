"""Each game's look: its lines, its help page and its picture."""
