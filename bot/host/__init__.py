"""Running the bot: the command line, settings, start-up and monitoring."""
