"""The frame that runs every table game: storage, stakes, clocks and what is shown."""
