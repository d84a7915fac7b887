"""One module for each game: its commands, its lines and its help page."""
